# shellcheck shell=bash
# The macOS app and its disk image.

# make_app FOLDER makes the bundle, and signs it as MACOS_SIGNING_IDENTITY or else for this computer alone.
make_app() {
  local app=$1 contents=$1/Contents icons size file
  MACOSX_DEPLOYMENT_TARGET=12.0 build_release darwin "$contents/MacOS"
  add_llama_server "$contents/MacOS" || go_on_without_llama_server
  mkdir -p "$contents/Resources"
  # codesign allows nothing but code in the programs' folder, so the licences move out.
  mv "$contents/MacOS"/*.txt "$contents/Resources/"
  sed "s/{{.Info.ProductVersion}}/$version/" "$root/build/darwin/Info.plist" >"$contents/Info.plist"

  icons=$contents/Resources/iconfile.iconset
  mkdir "$icons"
  for size in 16 32 128 256 512; do
    sips -z "$size" "$size" "$root/build/appicon.png" --out "$icons/icon_${size}x$size.png" >/dev/null
    sips -z $((2 * size)) $((2 * size)) "$root/build/appicon.png" --out "$icons/icon_${size}x$size@2x.png" >/dev/null
  done
  iconutil --convert icns "$icons"
  rm -r "$icons"

  for file in "$contents/MacOS"/*; do
    [[ -L $file || $file == */sql-query-agent ]] || sign_for_macos "$file"
  done
  sign_for_macos "$app"
}

sign_for_macos() {
  if [[ -n ${MACOS_SIGNING_IDENTITY:-} ]]; then
    codesign --force --timestamp --options runtime --sign "$MACOS_SIGNING_IDENTITY" "$1"
  else
    codesign --force --sign - "$1"
  fi
}

package_darwin() {
  local work=$1 image
  image=$dist/sql-query-agent-$version-macos-$(architecture).dmg
  make_app "$work/SQL Query Agent.app"
  ln -s /Applications "$work/Applications"
  attend hdiutil create -quiet -ov -volname "SQL Query Agent" -srcfolder "$work" -format UDZO "$image"

  [[ -n ${MACOS_SIGNING_IDENTITY:-} ]] || return 0
  sign_for_macos "$image"
  if [[ -n ${MACOS_NOTARY_PROFILE:-} ]]; then
    attend xcrun notarytool submit "$image" --keychain-profile "$MACOS_NOTARY_PROFILE" --wait
    xcrun stapler staple "$image"
  fi
}
