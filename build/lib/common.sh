# shellcheck shell=bash
# Folders and messages that every script needs. All of build/lib keeps to
# bash 3.2, which is what macOS has.

root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
bin=$root/build/bin
os=$(uname -s | tr '[:upper:]' '[:lower:]' | sed -E 's/^(mingw|msys).*/windows/')

# Downloads live outside the clone, so that every clone shares them.
if [[ -n ${SQL_AGENT_HOME:-} ]]; then
  cache=$SQL_AGENT_HOME/cache
  [[ $cache == /* ]] || cache=$PWD/$cache
elif [[ $os == darwin ]]; then
  cache=$HOME/Library/Caches/sql-query-agent
else
  cache=${XDG_CACHE_HOME:-$HOME/.cache}/sql-query-agent
fi

# Progress goes to standard error, which leaves standard output to the program.
say() {
  printf '==> %s\n' "$*" >&2
}

die() {
  printf 'Error: %s\n' "$*" >&2
  exit 1
}

# on_terminal succeeds if progress is shown on a terminal. Anywhere else, each
# redraw of a progress bar would become another line of the log.
on_terminal() {
  [[ -t 2 ]]
}

have() {
  command -v "$1" >/dev/null
}

# attend COMMAND... runs a command that may take long. A signal to the script is
# passed on to it, and the script exits once it has ended. Left to itself,
# bash would die and leave the command running.
attend() {
  local child status=0
  (
    trap - INT
    exec "$@"
  ) <&0 &
  child=$!
  trap 'exit_after INT "$child"' INT
  trap 'exit_after TERM "$child"' TERM HUP
  wait "$child" || status=$?
  trap - INT TERM HUP
  return "$status"
}

# exit_after SIGNAL CHILD passes the signal on, and exits once the child has ended.
# It polls, because wait can hang on a child that ended just as the signal came.
exit_after() {
  local signal=$1 child=$2
  kill -s "$signal" "$child" 2>/dev/null || true
  while kill -0 "$child" 2>/dev/null; do sleep 0.05 || true; done
  exit $((128 + $(kill -l "$signal")))
}

[[ $os == linux || $os == darwin || $os == windows ]] ||
  die "These scripts run on Linux, on macOS, and in Git Bash on Windows."
