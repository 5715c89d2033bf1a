# shellcheck shell=bash
# Loads the parts that the scripts share.

# shellcheck source=build/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
source "$root/build/lib/packages.sh"
source "$root/build/lib/download.sh"
source "$root/build/lib/toolchain.sh"
source "$root/build/lib/compile.sh"
source "$root/build/lib/ollama.sh"
source "$root/build/lib/model.sh"
source "$root/build/lib/release.sh"
source "$root/build/lib/linux.sh"
source "$root/build/lib/windows.sh"
source "$root/build/lib/darwin.sh"
