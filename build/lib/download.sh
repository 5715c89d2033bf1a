# shellcheck shell=bash
# Downloads that can be resumed, and are checked against a SHA-256.

curl_cannot_resume=33

# size_on_server URL prints a file's size in bytes, and fails if the server does not offer the file.
size_on_server() {
  curl --fail --silent --location --head --max-time 60 "$1" </dev/null |
    awk 'tolower($1) == "content-length:" { size = $2 } END { printf "%.0f", size }'
}

# download URL FILE SHA256 continues an earlier, unfinished download if there is
# one. FILE exists only once it is whole and matches.
download() {
  local url=$1 file=$2 sha256=$3 partial=$2.partial size display=--silent status=0
  [[ -f $file ]] && return
  mkdir -p "$(dirname "$file")"

  if size=$(size_on_server "$url") && ((size >= 10000000)); then
    say "Downloading ${url##*/} ($((size / 1000000)) MB)"
    if on_terminal; then display=--progress-bar; fi
  else
    say "Downloading ${url##*/}"
  fi
  # A stalled transfer counts as a failure after a minute.
  attend curl --fail --location --show-error "$display" --connect-timeout 30 --speed-limit 1 --speed-time 60 \
    --continue-at - --output "$partial" "$url" </dev/null || status=$?
  if ((status == curl_cannot_resume)); then
    rm "$partial" && download "$@"
    return
  elif ((status != 0)); then
    say "The download of ${url##*/} stopped. The next run will continue it."
    return 1
  fi

  if [[ $(sha256_of "$partial") != "$sha256" ]]; then
    rm "$partial"
    say "${url##*/} does not match its SHA-256 and was deleted."
    return 1
  fi
  mv "$partial" "$file"
}

sha256_of() {
  if have sha256sum; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

# install_archive TOOL URL CHECKSUMS_URL [TAR_OPTION...] unpacks a maker's release
# into the tool's own folder. The checksum file holds a bare SHA-256, or a list of
# sums and names.
install_archive() {
  local folder=$cache/tools/$1 url=$2 checksums_url=$3
  shift 3
  local name=${url##*/} sha256
  local archive=$cache/downloads/$name
  need_command curl curl ca-certificates

  sha256=$(curl --fail --silent --show-error --location --max-time 60 "$checksums_url" </dev/null |
    awk -v name="$name" 'NF == 1 || $2 == name || $2 == "./" name { print $1 }') || return
  download "$url" "$archive" "$sha256" || return

  rm -rf "$folder" "$folder.partial"
  mkdir -p "$folder.partial"
  tar -xf "$archive" -C "$folder.partial" "$@" && mv "$folder.partial" "$folder" && rm "$archive"
}

# architecture prints amd64 or arm64, as release archives name them.
architecture() {
  uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/'
}
