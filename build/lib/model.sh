# shellcheck shell=bash
# A small open model, for people who have no key and no server.

# The models are tried in this order. Each has a folder in build/models with its Modelfile,
# and with a list named "files" of the SHA-256 and Hugging Face path of each download.
models=(smollm3-3b qwen3-4b smollm2-1.7b)

# start_local_model exports LOCAL_MODEL_BASE_URL and LOCAL_MODEL_NAME, or says why
# it cannot and fails. It downloads only if no model is installed yet.
start_local_model() {
  mkdir -p "$ollama_home" || return
  {
    wait_for_lock 9
    need_ollama && start_ollama && { choose_installed_model || install_best_model; }
  } 9>"$ollama_home/lock" || return

  export LOCAL_MODEL_BASE_URL=http://$ollama_address/v1 LOCAL_MODEL_NAME=$model
  say "Using the model $model on this computer"
}

# wait_for_lock DESCRIPTOR makes runs take turns, since two first runs would write to the same files.
wait_for_lock() {
  if have flock && ! flock --nonblock "$1"; then
    say "Waiting for another run to finish setting up the model"
    attend flock "$1"
  fi
}

choose_installed_model() {
  for model in "${models[@]}"; do
    call_ollama show "$model" >/dev/null 2>&1 && return
  done
  return 1
}

# The next model is tried only if the server refuses this one. A download that breaks
# off fails instead, so that the next run continues it.
install_best_model() {
  local first_file
  need_command curl curl ca-certificates
  for model in "${models[@]}"; do
    read -r _ first_file <"$root/build/models/$model/files"
    if size_on_server "$(hub_url "$first_file")" >/dev/null; then
      install_model "$model"
      return
    fi
    say "The model $model cannot be downloaded from here"
  done
  return 1
}

install_model() {
  local name=$1 recipe=$root/build/models/$1 folder=$cache/downloads/$1 sha256 path quantize=
  say "Setting up the model $name in $cache. This happens once."
  while read -r sha256 path; do
    download "$(hub_url "$path")" "$folder/weights/${path##*/}" "$sha256" || return
    # A GGUF file is quantized already.
    [[ $path == *.safetensors ]] && quantize=q8_0
  done <"$recipe/files"

  say "Importing the model, which takes a few minutes"
  cp "$recipe/Modelfile" "$folder/" || return
  # Ollama refuses weights whose path holds a link, as it does when the cache was moved to another disk.
  folder=$(cd "$folder" && pwd -P) || return
  if ! call_ollama create "$name" --file "$folder/Modelfile" ${quantize:+--quantize "$quantize"} \
    >"$folder/import.log" 2>&1; then
    say "Ollama could not import the model: $(tail -n 1 "$folder/import.log")"
    return 1
  fi
  rm -rf "$folder"
  delete_unused_blobs
}

hub_url() {
  local hub=${HF_ENDPOINT:-https://huggingface.co}
  printf '%s/%s' "${hub%/}" "$1"
}
