# shellcheck shell=bash
# The files that every package and installation holds.

version=$(sed -n 's/.*"productVersion": "\(.*\)".*/\1/p' "$root/wails.json")
dist=$root/build/dist
winres=github.com/tc-hib/go-winres@v0.3.3

# build_release SYSTEM FOLDER puts the programs and their licences into a folder.
build_release() {
  local system=$1 folder=$2 flags="-s -w -X sqlqueryagent/backend/internal/base/applog.Version=$version"
  local build=(env GOOS="$system" go -C "$root" build)
  need_node
  build_frontend
  mkdir -p "$folder"

  say "Building version $version for $system"
  CGO_ENABLED=0 attend "${build[@]}" -pgo="$profile" -ldflags="$flags" -o "$folder/" ./backend/cmd/sql-agent
  if [[ $system == windows ]]; then
    build_windows_window "$folder/sql-query-agent.exe" "$flags"
  else
    need_window_libraries
    compile_window . "$folder/sql-query-agent" "$flags"
  fi
  if [[ $system == "$os" ]]; then
    CGO_ENABLED=1 attend "${build[@]}" -ldflags="$flags" -o "$folder/" ./backend/cmd/sql-agent-duckdb
  else
    say "The DuckDB worker is left out, because it can be built only on $system itself"
  fi

  cp "$root/LICENSE" "$folder/LICENSE.txt"
  list_licences "$system" >"$folder/THIRD-PARTY-LICENSES.txt"
}

# Go links the icon, version and manifest in from a .syso file beside main.go.
build_windows_window() {
  local program=$1 flags=$2 status=0
  attend go run "$winres" make --in "$root/build/windows/resources.json" --out "$root/rsrc" --arch "$(go env GOARCH)" \
    --product-version "$version" --file-version "$version"
  GOOS=windows CGO_ENABLED=0 attend go -C "$root" build -pgo="$profile" -tags desktop,production \
    -ldflags="$flags -H windowsgui" -o "$program" . || status=$?
  rm "$root"/rsrc_windows_*.syso
  return "$status"
}

# list_licences SYSTEM prints the licences of all the code that is linked or bundled. It fails if a module has none.
list_licences() {
  local module folder file found
  {
    printf 'Go\t%s\n' "$(go env GOROOT)"
    GOOS=$1 CGO_ENABLED=1 go -C "$root" list -deps -tags "$window_tags" \
      -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}{{"\t"}}{{.Dir}}{{end}}{{end}}' \
      . ./backend/cmd/... | sort -u
  } | while IFS=$'\t' read -r module folder; do
    found=
    printf '\n\n## %s\n\n' "$module"
    for file in "$folder"/*{LICEN[SC]E,Licen[sc]e,licen[sc]e,COPYING,NOTICE}*; do
      [[ -f $file && $file != *.go ]] && found=$file && cat "$file"
    done
    # Debian and Homebrew keep Go's own licence elsewhere. It is the same as that of golang.org/x, which is listed.
    [[ $found || $module == Go ]] || die "$module has no licence file."
  done
  printf '\n\n'
  cat "$root/frontend/dist/licenses.md"
}
