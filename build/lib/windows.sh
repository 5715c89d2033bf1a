# shellcheck shell=bash
# The Windows installer, made on Windows or on Linux.

package_windows() {
  local work=$1 installer=$dist/sql-query-agent-$version-windows-amd64-setup.exe file
  need_command makensis nsis
  GOARCH=amd64 build_release windows "$work/files"
  if [[ $os == windows ]]; then add_llama_server "$work/files"; fi

  for file in "$work/files"/*; do
    [[ $file == *.exe || $file == *.dll ]] && sign_for_windows "$file"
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

# sign_for_windows FILE signs it in place, if WINDOWS_CERTIFICATE names a PKCS #12 file.
# The password goes through a pipe, so that it stays off the command line.
sign_for_windows() {
  [[ -n ${WINDOWS_CERTIFICATE:-} ]] || return 0
  need_command osslsigncode
  printf '%s' "${WINDOWS_CERTIFICATE_PASSWORD:-}" |
    osslsigncode sign -pkcs12 "$WINDOWS_CERTIFICATE" -readpass - -n "SQL Query Agent" -h sha256 \
      ${WINDOWS_TIMESTAMP_URL:+-ts "$WINDOWS_TIMESTAMP_URL"} -in "$1" -out "$1.signed" >&2 ||
    die "${1##*/} could not be signed."
  mv "$1.signed" "$1"
}
