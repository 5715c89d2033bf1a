# shellcheck shell=bash
# llama.cpp's server, which runs the built-in model, as it goes into packages and installations.

# This is the build of llama.cpp's release 0.5.0. Another must still open paths that are not ASCII on Windows,
# carry LLVM's libomp and not Microsoft's, and start on macOS 13.3 and Ubuntu 22.04.
llama_release=b11146
llama_licence_sha256=94f29bbed6a22c35b992c5c6ebf0e7c92f13b836b90f36f461c9cf2f0f1d010d

# llama_archive prints the end of the name of this system's archive, and its SHA-256.
llama_archive() {
  case $os-$(architecture) in
  linux-amd64) echo ubuntu-x64.tar.gz c150306eb16b5ab696f76a8bdf810c35fd98a24e82158742e6fa28f420ff8410 ;;
  linux-arm64) echo ubuntu-arm64.tar.gz 4aeda6fe68831547e49b7fa87607383ca5352b3d72ca5f70d52ed265f58c131f ;;
  darwin-amd64) echo macos-x64.tar.gz 305f0e3a17d2c01eb205cd0a62128357f1ec3b55329cb084d94e5ec0115d7a3b ;;
  darwin-arm64) echo macos-arm64.tar.gz 1ad3f9eff80edb9dbef4259ad564d1720612ef7eea48fa4afed0e54f5f3d5711 ;;
  windows-amd64) echo win-cpu-x64.zip 14cf1303ca9ac3abd94816850532f9f9a69ac66fbaca3776fc6f9061c2fac1d1 ;;
  esac
}

# need_llama_release sets LLAMA_CPP_DIR to the pinned release, unless it is set already. It fails if that
# release cannot be fetched, or does not start on this computer.
need_llama_release() {
  [[ -z ${LLAMA_CPP_DIR:-} ]] || return 0
  local folder=$cache/tools/llama.cpp-$llama_release
  [[ -d $folder ]] || fetch_llama_release "$folder" || return
  llama_starts "$folder" && LLAMA_CPP_DIR=$folder
}

fetch_llama_release() {
  local folder=$1 project=${LLAMA_CPP_MIRROR:-https://github.com/ggml-org/llama.cpp} ending sha256 archive
  read -r ending sha256 < <(llama_archive) || return
  archive=$cache/downloads/llama-$llama_release-bin-$ending
  need_command curl curl ca-certificates
  download "$project/releases/download/$llama_release/${archive##*/}" "$archive" "$sha256" || return

  rm -rf "$folder.partial"
  mkdir -p "$folder.partial"
  if [[ $archive == *.zip ]]; then
    # The archive for Windows lacks llama.cpp's own licence.
    unzip -q "$archive" -d "$folder.partial" &&
      download "$project/raw/$llama_release/LICENSE" "$folder.partial/LICENSE" "$llama_licence_sha256"
  else
    tar -xzf "$archive" -C "$folder.partial" --strip-components=1
  fi && mv "$folder.partial" "$folder" && rm "$archive"
}

llama_starts() {
  local output
  output=$("$1/llama-server" --version 2>&1) && return
  say "The llama-server in $1 does not start: $output"
  return 1
}

# add_llama_server FOLDER copies llama.cpp's server, its libraries and their licences into a release. It fails
# if there is no release of llama.cpp to be had.
add_llama_server() {
  local folder=$1
  need_llama_release || return
  compgen -G "$LLAMA_CPP_DIR/llama-server*" >/dev/null || die "There is no llama-server in $LLAMA_CPP_DIR."
  if compgen -G "$LLAMA_CPP_DIR/libomp140*" >/dev/null; then
    die "$LLAMA_CPP_DIR holds Microsoft's libomp140, which may not be passed on. Use llama.cpp $llama_release or later."
  fi
  # Each of llama.cpp's other programs has a library whose name ends in -impl.
  find "$LLAMA_CPP_DIR/" -maxdepth 1 \
    \( -name llama-server -o -name llama-server.exe -o -name '*.so*' -o -name '*.dylib' -o -name '*.dll' \) \
    \( ! -name '*-impl.*' -o -name '*llama-server-impl.*' \) -exec cp -P {} "$folder/" \;
  llama_starts "$folder" || die "Check that $LLAMA_CPP_DIR holds a whole release of llama.cpp for this system."
  { printf '\n\n## llama.cpp\n\n' && cat "$LLAMA_CPP_DIR"/LICENSE*; } >>"$folder/THIRD-PARTY-LICENSES.txt" ||
    die "Put llama.cpp's LICENSE into $LLAMA_CPP_DIR."
}

go_on_without_llama_server() {
  [[ -z ${SQL_AGENT_PACKAGE_NEEDS_LLAMA:-} ]] || die "llama.cpp $llama_release could not be added."
  say "llama-server is left out. The choice \"On this computer\" will look for it on the PATH."
}
