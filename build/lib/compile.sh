# shellcheck shell=bash
# Builds into build/bin. Whatever is up to date is left alone.

# The compiler optimises what this profile shows to be hot, which speeds up SQLite.
profile=$root/build/sqlite.pgo

# build_go_program PACKAGE builds a pure Go program, named after its folder.
build_go_program() {
  local package=$1
  [[ -x $bin/${package##*/} ]] || say "Building ${package##*/}"
  CGO_ENABLED=0 attend go -C "$root" build -pgo="$profile" -o "$bin/" "$package"
}

# DuckDB needs a C++ compiler. Without one this fails, and the rest of the app works.
build_duckdb_worker() {
  have "$(go env CC)" && have "$(go env CXX)" || return
  [[ -x $bin/sql-agent-duckdb ]] || say "Building the DuckDB worker"
  CGO_ENABLED=1 attend go -C "$root" build -ldflags=-s -o "$bin/" ./backend/cmd/sql-agent-duckdb
}

install_frontend_packages() {
  local lock=$root/frontend/package-lock.json installed=$root/frontend/node_modules/.installed-lock.json
  cmp -s "$lock" "$installed" && return
  say "Installing the frontend's packages"
  attend npm --prefix "$root/frontend" ci --include=dev --prefer-offline --no-audit --no-fund >&2 </dev/null
  cp "$lock" "$installed"
}

build_frontend() {
  local page=$root/frontend/dist/index.html
  local sources=("$root/frontend" -mindepth 1 \( -name node_modules -o -name dist \) -prune -o)
  install_frontend_packages
  if [[ -f $page && -z $(find "${sources[@]}" -newer "$page" -print) ]]; then
    return
  fi
  say "Building the frontend"
  attend npm --prefix "$root/frontend" run --silent build >&2 </dev/null
}

window_tags=desktop,production,webkit2_41

# compile_window PACKAGE PROGRAM [LINKER_FLAGS] builds a Wails app.
compile_window() {
  local libraries=${CGO_LDFLAGS:-}
  # The wails command links this framework by itself, but a plain go build does not.
  [[ $os == darwin ]] && libraries+=" -framework UniformTypeIdentifiers"
  CGO_ENABLED=1 CGO_LDFLAGS=$libraries attend go -C "$root" build -pgo="$profile" -tags "$window_tags" \
    -ldflags="${3:-}" -o "$2$(go env GOEXE)" "$1"
}

build_window() {
  build_frontend
  [[ -x $bin/sql-query-agent ]] || say "Building the window; the first time takes a few minutes"
  compile_window . "$bin/sql-query-agent"
}
