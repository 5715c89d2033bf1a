# shellcheck shell=bash source-path=build/lib
# Loads the parts that the scripts share.

lib=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source "$lib/common.sh"
source "$lib/packages.sh"
source "$lib/download.sh"
source "$lib/toolchain.sh"
source "$lib/compile.sh"
source "$lib/ollama.sh"
source "$lib/model.sh"
source "$lib/release.sh"
source "$lib/llama.sh"
source "$lib/linux.sh"
source "$lib/windows.sh"
source "$lib/darwin.sh"
