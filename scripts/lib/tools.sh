# shellcheck shell=bash
# Sourced by the scripts. Each need_* function puts a tool on PATH, installing it into the user's cache folder if it
# is missing, or stops and names the one thing to install.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
cache=${XDG_CACHE_HOME:-$HOME/.cache}/jobsmith
[[ -d $HOME/.cargo/bin ]] && PATH=$PATH:$HOME/.cargo/bin

step() { printf '\n==> [%d:%02d] %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*" >&2; }
have() { command -v "$1" >/dev/null; }
stop() {
  echo "$*" >&2
  exit 1
}

# from_conda NAME PACKAGE...: installs the packages once, in a folder of their own. Fails without a conda client.
from_conda() {
  local folder=$cache/$1 client
  shift
  if [[ ! -e $folder/.complete ]]; then
    client=$(command -v micromamba || command -v mamba || command -v conda) || return 1
    step "Installing $* from conda-forge"
    rm -rf "$folder"
    "$client" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2 || return 1
    touch "$folder/.complete"
  fi
  PATH=$folder/bin:$PATH
}

# from_cargo CRATE VERSION [ARG...]: a debug build, which takes a third of the time and is quick enough.
from_cargo() {
  local folder=$cache/$1-$2
  if [[ ! -d $folder/bin ]]; then
    step "Building $1 $2"
    CARGO_PROFILE_DEV_DEBUG=false cargo install "$1" --version "$2" --locked --debug --root "$folder" "${@:3}"
  fi
  PATH=$folder/bin:$PATH
}

# from_debian PACKAGE...: only as root, as in CI. Nothing here asks for a password.
from_debian() {
  [[ $EUID == 0 ]] && have apt-get || return 1
  step "Installing $*"
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}

# need PROGRAM PACKAGE: a program that conda-forge has.
need() {
  have "$1" || from_conda "$1" "$2" || stop "Install $1, or micromamba (https://mamba.readthedocs.io) to fetch it."
}

rust_is_ready() {
  local least
  least=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  have rustc && [[ -d $(rustc --print target-libdir --target wasm32-unknown-unknown 2>/dev/null) ]] &&
    printf '%s\n' "$least" "$(rustc --version | cut -d' ' -f2)" | sort --check=quiet --version-sort
}

need_rust() {
  rust_is_ready && return
  local conda=(rust-1.96 rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0)
  if [[ ! -e $cache/${conda[0]}/.complete ]] && have rustup; then
    rustup target add wasm32-unknown-unknown 2>/dev/null && rust_is_ready && return
  fi
  from_conda "${conda[@]}" || stop "Install the current stable Rust with rustup (https://rustup.rs)."
}

# Everything that Trunk calls. It runs with --offline, so it uses these and downloads nothing itself.
need_trunk() {
  need_rust
  have trunk || from_conda trunk trunk=0.21.14 || from_cargo trunk 0.21.14
  local locked
  locked=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $locked" ]] ||
    from_cargo wasm-bindgen-cli "$locked" --no-default-features
  have wasm-opt || from_conda wasm-opt binaryen=121 || from_cargo wasm-opt 0.116.1
  cargo fetch --locked --quiet
}

need_node() {
  node -e 'process.exit(+!process.getBuiltinModule)' 2>/dev/null || from_conda node nodejs=22 ||
    stop "Install Node.js 20.19 or later (https://nodejs.org)."
}

need_node_packages() {
  need_node
  [[ tests/browser/node_modules/.package-lock.json -nt tests/browser/package-lock.json ]] ||
    npm ci --prefix tests/browser --silent --ignore-scripts
  PATH=$PWD/tests/browser/node_modules/.bin:$PATH
}

need_chromium() {
  have chromedriver && { have chromium || have chromium-browser || have google-chrome; } && return
  from_debian chromium chromium-driver chromium-headless-shell || stop "Install Chromium with its driver: apt install chromium-driver"
}

need_firefox() {
  have firefox || have firefox-esr || from_debian firefox-esr || need firefox firefox
}

need_python_linters() {
  local folder=$cache/ruff-0.17.8-mypy-2.5.0
  if [[ ! -x $folder/bin/mypy ]]; then
    step "Installing ruff and mypy"
    { python3 -m venv --clear "$folder" && "$folder/bin/pip" install --quiet ruff==0.17.8 mypy==2.5.0; } ||
      stop "Install Python 3.11 or later with its venv module: apt install python3-venv"
  fi
  PATH=$folder/bin:$PATH
}
