# shellcheck shell=bash
# What the scripts in this folder share. Source it; it works with the bash 3.2 of macOS.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=$root/.tools
log=$root/benchmarks/target/storm.log
PATH=$PATH:$tools/bin:$tools/conda/bin
scratch=$(mktemp -d "${TMPDIR:-/tmp}/stormtune.XXXXXX")
child=

say() { printf '%s\n' "$*" >&2; }
die() { say "$*"; exit 2; }
has() { command -v "$1" >/dev/null 2>&1; }

# Ends the running child and the JVMs that it forked. Redis servers end with the JVM that owns them.
clean_up() {
  trap '' INT TERM HUP
  if [ -n "$child" ]; then
    kill -TERM -- "-$child" 2>/dev/null || true
    wait "$child" 2>/dev/null || true
    # Its servers take a moment longer.
    for _ in {1..50}; do
      kill -0 -- "-$child" 2>/dev/null || break
      sleep 0.1
    done
  fi
  rm -rf "$scratch"
}
trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

# supervise COMMAND...: runs it in a process group of its own, which a signal to this script ends.
supervise() {
  local status=0
  set -m
  "$@" </dev/null &
  child=$!
  set +m
  wait "$child" || status=$?
  child=
  return "$status"
}

install_with_apt() {
  local sudo=
  has apt-get || return 1
  if [ "$(id -u)" != 0 ]; then
    has sudo || return 1
    sudo=sudo
  fi
  $sudo apt-get update -qq || true
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$1"
}

install_with_brew() { has brew && brew install "$1"; }

install_with_conda() {
  local conda verb=create
  [ ! -d "$tools/conda/conda-meta" ] || verb=install
  for conda in micromamba mamba conda; do
    if has "$conda"; then
      "$conda" "$verb" -q -y -p "$tools/conda" --override-channels -c conda-forge "$1"
      return
    fi
  done
  return 1
}

# install_package DEBIAN_NAME HOMEBREW_NAME [CONDA_FORGE_NAME]: with the first tool that works.
install_package() {
  say "Installing $2..."
  if install_with_brew "$2" || install_with_apt "$1" || { [ $# = 3 ] && install_with_conda "$3"; }
  then return; fi >"$scratch/install.log" 2>&1
  tail -n 20 "$scratch/install.log" >&2
  die "Could not install $2 with Homebrew, apt-get or conda. Install it, and run this again."
}

# require PROGRAM DEBIAN_NAME HOMEBREW_NAME [CONDA_FORGE_NAME]
require() { has "$1" || install_package "${@:2}"; }

require_redis() {
  if [ -n "${STORMTUNE_REDIS_SERVER:-}" ]; then
    has "$STORMTUNE_REDIS_SERVER" ||
      die "STORMTUNE_REDIS_SERVER is $STORMTUNE_REDIS_SERVER, which is not a program."
    return
  fi
  # Debian's redis-server package would start a system service. The program itself is in
  # redis-tools, and acts as a server when it is called by that name.
  require redis-server redis-tools redis redis-server
  if ! has redis-server; then
    mkdir -p "$tools/bin"
    ln -sf "$(command -v redis-check-rdb)" "$tools/bin/redis-server"
  fi
}

require_maven() { has mvn || die "Maven is not on the PATH. Install 3.10 or later, with JDK 25 or later."; }

maven() { supervise mvn -B -f "$root/pom.xml" "$@"; }

# build [MAVEN_ARGUMENT...]: builds the benchmarks and all that they use, in silence. It does
# nothing if the last build had the same arguments and no file has changed since.
build() {
  local target=$root/benchmarks/target
  [ $# -gt 0 ] || set -- compile
  # A build from elsewhere shows as a newer classpath file, which may lack a profile's jars.
  if [ "$(cat "$target/built" 2>/dev/null)" = "$*" ] && [ -z "$(
    find "$root"/pom.xml "$root"/*/pom.xml "$root"/*/src/main "$target/classpath" \
      -newer "$target/built" -print -quit 2>&1
  )" ]; then
    return
  fi
  say "Building (the first time, Maven downloads the dependencies)..."
  require_maven
  rm -f "$target/built"
  if ! maven -q -Dquick -Dmaven.test.skip -pl benchmarks -am "$@" >"$scratch/build.log" 2>&1; then
    cat "$scratch/build.log" >&2
    die "The build failed."
  fi
  echo "$*" >"$target/built"
}

# run_main CLASS [ARGUMENT...]: runs a class that build compiled. JAVA_OPTS holds the JVM's
# options. Storm's log goes to $log.
run_main() {
  local target=$root/benchmarks/target
  # shellcheck disable=SC2086 # JAVA_OPTS is a list of words
  supervise env LC_ALL=C.UTF-8 "${JAVA_HOME:+$JAVA_HOME/bin/}java" ${JAVA_OPTS:-} \
    -Djava.io.tmpdir="$scratch" -Dstormtune.log="$log" -Dstormtune.root="$root" \
    -cp "$target/classes:$(cat "$target/classpath")" "$@"
}
