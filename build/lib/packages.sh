# shellcheck shell=bash
# Installs from package managers: apt for the system, conda-forge and Homebrew for single tools.

# apt_install PACKAGE... installs those of the Debian packages that are missing.
apt_install() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # apt runs dpkg on a terminal of its own, where dpkg would count its progress even into a log.
  on_terminal || apt+=(-o Dpkg::Use-Pty=0)
  if ((EUID != 0)); then
    have sudo || die "As root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  say "Installing ${missing[*]}"
  # One unreachable package source fails the update, but need not stop the install.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null ||
    die "These packages could not be installed: ${missing[*]}"
}

# need_command NAME [PACKAGE...] installs a command, by default from the package of its name.
need_command() {
  local name=$1
  shift
  have "$name" && return
  have apt-get || die "Install $name with your system's package manager, then run this again."
  apt_install "${@:-$name}"
}

# conda_install TOOL SPEC installs a conda-forge package into the tool's own
# folder. It fails where no conda client is present, so that the caller can try
# another way.
conda_install() {
  local folder=$cache/tools/$1 spec=$2 client
  for client in micromamba mamba conda; do
    have "$client" || continue
    say "Installing $spec from conda-forge into $folder"
    rm -rf "$folder"
    attend "$client" create --yes --quiet --prefix "$folder" \
      --override-channels --channel conda-forge "$spec" >&2 </dev/null
    return
  done
  return 1
}

# brew_install FORMULA installs a Homebrew package.
brew_install() {
  local quiet=
  on_terminal || quiet=--quiet
  say "Installing $1 with Homebrew"
  attend brew install ${quiet:+"$quiet"} "$1" >&2 </dev/null
}

# use_tool TOOL puts a tool's own folder first on the PATH, whether or not the tool is installed yet.
use_tool() {
  PATH=$cache/tools/$1/bin:$PATH
}
