# shellcheck shell=bash
# A private Ollama server that lasts as long as the script.

ollama_release=v0.24.0
ollama_home=$cache/ollama

need_ollama() {
  use_tool ollama
  have ollama && return

  local spec='ollama=*=cpu*' site=https://github.com/ollama/ollama/releases/download/$ollama_release
  have nvidia-smi && spec=ollama
  conda_install ollama "$spec" && return
  if have brew; then
    brew_install ollama && return
  elif [[ $os == linux ]]; then
    need_command zstd
    install_archive ollama "$site/ollama-linux-$(architecture).tar.zst" "$site/sha256sum.txt" && return
  fi
  say "Ollama could not be installed. It is available from https://ollama.com/download."
  return 1
}

# start_ollama serves on a free loopback port, and sets ollama_address. It takes
# over the script's EXIT trap.
start_ollama() {
  ollama_log=$(mktemp "$ollama_home/log.XXXXXX") || return
  trap stop_ollama EXIT
  # Job control gives the server and its model runners a process group of their own.
  set -m
  serve_while_script_lives </dev/null >"$ollama_log" 2>&1 9>&- &
  ollama_group=$!
  set +m
  disown

  local deadline=$((SECONDS + 60))
  while ((SECONDS < deadline)) && kill -0 "$ollama_group" 2>/dev/null; do
    ollama_address=$(sed -n 's/.*Listening on \(127\.0\.0\.1:[0-9]*\).*/\1/p' "$ollama_log")
    [[ -n $ollama_address ]] && return
    sleep 0.1
  done
  say "Ollama did not start: $(tail -n 3 "$ollama_log")"
  return 1
}

# The loop ends the server even if the script is killed too abruptly to run its trap.
serve_while_script_lives() {
  HOME=$ollama_home OLLAMA_MODELS=$ollama_home/models OLLAMA_HOST=127.0.0.1:0 \
    OLLAMA_CONTEXT_LENGTH=8192 OLLAMA_KEEP_ALIVE=30m OLLAMA_NO_CLOUD=1 ollama serve &
  while kill -0 $$ && kill -0 $!; do sleep 1; done 2>/dev/null
  kill -0 $$ 2>/dev/null || rm -f "$ollama_log"
  kill -KILL 0
}

# Ollama has nothing to save, so it is killed outright.
stop_ollama() {
  kill -KILL -- "-$ollama_group" 2>/dev/null || true
  rm -f "$ollama_log"
}

call_ollama() {
  attend env HOME="$ollama_home" OLLAMA_HOST="$ollama_address" ollama "$@" </dev/null
}

# An import leaves two unquantized copies of the weights in Ollama's store, which no model uses.
delete_unused_blobs() {
  local blob store=$ollama_home/models
  [[ -d $store/manifests ]] || return 0
  for blob in "$store"/blobs/sha256-*; do
    grep -rqF "${blob##*sha256-}" "$store/manifests" || rm -f "$blob"
  done
}
