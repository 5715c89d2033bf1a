# shellcheck shell=bash
# The Windows installer, made on Windows or on Linux.

jsign_url=https://github.com/ebourg/jsign/releases/download/7.4/jsign-7.4.jar
jsign_sha256=2abf2ade9ea322acc2d60c24794eadc465ff9380938fca4c932d09e0b25f1c28

package_windows() {
  local work=$1 installer=$dist/sql-query-agent-$version-windows-amd64-setup.exe file signed=()
  need_command makensis nsis
  GOARCH=amd64 build_release windows "$work/files"
  { [[ $os == windows ]] && add_llama_server "$work/files"; } || go_on_without_llama_server
  for file in "$work/files"/*.{exe,dll}; do
    [[ ! -f $file ]] || signed+=("$file")
  done
  sign_for_windows "${signed[@]}"
  # These come after the signing, so that they keep Microsoft's signature alone.
  [[ ! -f $work/files/llama-server.exe ]] || add_visual_cpp_runtime "$work/files"

  for file in "$work/files"/*; do
    printf '%s\n' "Delete \"\$INSTDIR\\${file##*/}\""
  done >"$work/removals.nsh"
  say "Compressing the installer"
  attend makensis -V2 -WX -DVERSION="$version" -DFILES="$(native_path "$work/files")" \
    -DREMOVALS="$(native_path "$work/removals.nsh")" \
    -DOUTPUT="$(native_path "$installer")" "$(native_path "$root/build/windows/installer.nsi")"
  sign_for_windows "$installer"
}

native_path() {
  if [[ $os == windows ]]; then cygpath -w "$1"; else printf '%s' "$1"; fi
}

# add_visual_cpp_runtime FOLDER copies the libraries that llama-server needs and a new Windows lacks, from the
# folder of Visual Studio whose files may be passed on.
add_visual_cpp_runtime() {
  local vswhere library
  vswhere="$(cygpath --folder 42)/Microsoft Visual Studio/Installer/vswhere.exe"
  library=$("$vswhere" -latest -products '*' -find 'VC\Redist\MSVC\*\x64\Microsoft.VC*.CRT\vcruntime140.dll' |
    tr -d '\r' | sort -V | tail -n 1) || true
  [[ -n $library ]] || die "Install Visual Studio's C++ build tools, which have the libraries that llama-server needs."
  cp "$(dirname "$(cygpath -u "$library")")"/*.dll "$1/"
}

# sign_for_windows FILE... signs them in place, through the service in WINDOWS_SIGNING_SERVICE or else with the
# PKCS #12 file in WINDOWS_CERTIFICATE. Jsign reads the secrets from variables, so they stay off the command line.
sign_for_windows() {
  local jsign=$cache/downloads/${jsign_url##*/} options file
  if [[ -n ${WINDOWS_SIGNING_SERVICE:-} ]]; then
    options=(--storetype "$WINDOWS_SIGNING_SERVICE" --storepass env:WINDOWS_SIGNING_SECRET
      ${WINDOWS_SIGNING_KEYSTORE:+--keystore "$WINDOWS_SIGNING_KEYSTORE"}
      ${WINDOWS_SIGNING_ALIAS:+--alias "$WINDOWS_SIGNING_ALIAS"}
      ${WINDOWS_SIGNING_KEY_SECRET:+--keypass env:WINDOWS_SIGNING_KEY_SECRET}
      ${WINDOWS_SIGNING_CHAIN:+--certfile "$(native_path "$WINDOWS_SIGNING_CHAIN")"})
  elif [[ -n ${WINDOWS_CERTIFICATE:-} ]]; then
    options=(--storetype PKCS12 --keystore "$(native_path "$WINDOWS_CERTIFICATE")"
      --storepass "${WINDOWS_CERTIFICATE_PASSWORD:+env:WINDOWS_CERTIFICATE_PASSWORD}")
  else
    return 0
  fi
  options+=(${WINDOWS_TIMESTAMP_URL:+--tsmode RFC3161 --tsaurl "$WINDOWS_TIMESTAMP_URL"})
  for file; do options+=("$(native_path "$file")"); done

  need_command java default-jre-headless
  download "$jsign_url" "$jsign" "$jsign_sha256" || die "Jsign, which signs for Windows, could not be fetched."
  attend java -jar "$(native_path "$jsign")" --name "SQL Query Agent" --alg SHA-256 "${options[@]}" >&2 ||
    die "The files could not be signed. Check the variables that docs/building.md lists under Signing."
}
