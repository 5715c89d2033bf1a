# shellcheck shell=bash
# Each need_ function installs a tool, unless the machine already has a suitable version.

node_release=v22.20.0
golangci_lint_version=2.12.2

need_go() {
  local wanted url
  wanted=$(awk '$1 == "go" { print $2 }' "$root/go.mod")
  use_tool go
  go_will_do && return

  url=https://dl.google.com/go/go$wanted.$os-$(architecture).tar.gz
  conda_install go "go-nocgo=${wanted%.*}" || install_archive go "$url" "$url.sha256" --strip-components=1 || true
  hash -r
  go_will_do || die "Install Go $wanted or later from https://go.dev/dl/, then run this again."
}

# This asks Go rather than compare versions, because an older Go can fetch the one that go.mod asks for.
go_will_do() {
  have go && go -C "$root" list -m >/dev/null 2>&1
}

need_node() {
  local site=https://nodejs.org/dist/$node_release archive
  use_tool node
  node_will_do && return

  archive=node-$node_release-$os-$(architecture | sed 's/amd64/x64/').tar.gz
  conda_install node 'nodejs=22' ||
    install_archive node "$site/$archive" "$site/SHASUMS256.txt" --strip-components=1 || true
  hash -r
  node_will_do || die "Install Node.js 22.13 or later from https://nodejs.org/, then run this again."
}

# This accepts the versions of Node.js that Vite and ESLint both support.
node_will_do() {
  have node && have npm && node -e '
    const [major, minor] = process.versions.node.split(".").map(Number);
    process.exit(major >= 24 || minor >= { 20: 19, 22: 13 }[major] ? 0 : 1);'
}

need_window_libraries() {
  if [[ $os == windows ]]; then
    have g++ || die "Install MSYS2's mingw-w64-ucrt-x86_64-gcc and put it on the PATH, then run this again."
  elif [[ $os == darwin ]]; then
    xcode-select -p >/dev/null 2>&1 || die "Run xcode-select --install, then run this again."
  elif have gcc && have g++ && pkg-config --exists gtk+-3.0 webkit2gtk-4.1 2>/dev/null; then
    return
  elif have apt-get; then
    apt_install build-essential pkg-config libgtk-3-dev libwebkit2gtk-4.1-dev
  else
    die "Install a C compiler, GTK 3 and WebKitGTK 4.1, then run this again.
  Fedora: sudo dnf install gcc gcc-c++ pkgconf-pkg-config gtk3-devel webkit2gtk4.1-devel
  Arch:   sudo pacman -S base-devel gtk3 webkit2gtk-4.1"
  fi
}

need_window_test_tools() {
  if have apt-get; then
    apt_install xvfb xauth xdotool openbox dbus dbus-x11 gnome-keyring fonts-dejavu-core imagemagick libreoffice-calc
    return
  fi
  local name
  for name in Xvfb xauth xdotool openbox dbus-daemon gnome-keyring-daemon import soffice; do
    need_command "$name"
  done
}

# The tests of proxies use GNOME's settings, and GLib's service that runs a proxy's script.
need_proxy_test_tools() {
  have apt-get || return 0
  apt_install dbus libglib2.0-bin gsettings-desktop-schemas glib-networking
  [[ $(dpkg-query -W -f '${Version}' libproxy1v5) != 0.4.* ]] || apt_install libproxy1-plugin-webkit
}

# The tests start the servers themselves, on ports of their own. MariaDB's -core packages start no service.
need_database_servers() {
  if have apt-get; then
    compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || apt_install postgresql
    apt_install mariadb-server-core mariadb-client-core pgbouncer
  elif [[ $os != windows ]]; then
    need_command initdb
    need_command mariadbd
    have pgbouncer || brew_install pgbouncer
  fi
  [[ $os != linux ]] || need_oracle_mysql
}

# Debian has no build of Oracle's MySQL, so its tests run only where there is a conda client.
need_oracle_mysql() {
  if ! have micromamba && ! have mamba && ! have conda; then
    say "SKIPPED: the tests on Oracle's MySQL, which need micromamba to install it"
    return
  fi
  local version
  for version in 8.4 9; do
    [[ -x $cache/tools/mysql-$version/bin/mysqld ]] || conda_install "mysql-$version" "mysql-server=$version" ||
      die "MySQL $version could not be installed from conda-forge."
  done
  export SQL_AGENT_TEST_MYSQL=$cache/tools
}

need_trino() {
  export TRINO_HOME=$cache/tools/trino
  [[ -d $TRINO_HOME/opt/trino-server ]] || conda_install trino trino-server ||
    die "Install micromamba, which fetches Trino (750 MB), then run this again."
}

# The app runs its built-in model with llama-server. This fails where that cannot be installed.
need_llama_server() {
  use_tool llama.cpp
  have llama-server || conda_install llama.cpp 'llama.cpp=*=cpu*' || { have brew && brew_install llama.cpp; }
}

need_duckdb_shell() {
  use_tool duckdb
  have duckdb || conda_install duckdb duckdb-cli || die "Install DuckDB's command-line program, then run this again."
  hash -r
}

# need_browser exports SQL_AGENT_BROWSER, the path of a Chromium or Chrome, unless that is set.
need_browser() {
  [[ -n ${SQL_AGENT_BROWSER:-} ]] && return
  local on_macos='/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'
  SQL_AGENT_BROWSER=$(command -v google-chrome || command -v "$on_macos") ||
    { need_command chromium && SQL_AGENT_BROWSER=$(command -v chromium); }
  export SQL_AGENT_BROWSER
}

need_actionlint() {
  use_tool actionlint
  have actionlint || conda_install actionlint actionlint ||
    GOBIN=$cache/tools/actionlint/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
  hash -r
}

# The version is fixed, because each release finds new things to report.
need_golangci_lint() {
  use_tool golangci-lint
  [[ $(golangci-lint version --short 2>/dev/null) == "$golangci_lint_version" ]] && return
  # conda-forge's build does not know its own version.
  compgen -G "$cache/tools/golangci-lint/conda-meta/golangci-lint-$golangci_lint_version-*" >/dev/null && return

  if ! conda_install golangci-lint "golangci-lint=$golangci_lint_version"; then
    say "Compiling golangci-lint, which takes several minutes"
    GOBIN=$cache/tools/golangci-lint/bin \
      go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_lint_version"
  fi
  hash -r
}
