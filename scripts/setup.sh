#!/usr/bin/env bash
# Installs whatever is missing for one job into a per-user cache, and says what it does.
#
#   setup.sh site     Rust with the wasm32 library, Trunk and wasm-bindgen
#   setup.sh browser  the npm packages, Chromium and mdBook
#   setup.sh python   the Python tools: linters, NumPy and SciPy
#
# The Makefile runs it, with TOOLS naming the cache and the cache's folders on PATH.
set -euo pipefail
cd "$(dirname "$0")/.."

RUST_VERSION=1.96.0
WASM_TARGET=wasm32-unknown-unknown

say() { echo "setup: $*" >&2; }
has() { command -v "$1" >/dev/null; }
fail() { say "$*" && exit 1; }

has_wasm_library() {
  has rustc && [ -d "$(rustc --print target-libdir --target "$WASM_TARGET")" ]
}

install_rust() {
  has_wasm_library && return
  if has micromamba; then
    say "installing Rust $RUST_VERSION for wasm32, Trunk and Binaryen into $TOOLS/conda"
    micromamba create --yes --quiet --prefix "$TOOLS/conda" --channel conda-forge \
      "rust=$RUST_VERSION" "rust-std-$WASM_TARGET=$RUST_VERSION" trunk binaryen
    hash -r
  elif has rustup; then
    say "adding $WASM_TARGET to your Rust toolchain"
    rustup target add "$WASM_TARGET"
  else
    fail "Rust is missing. Install rustup or micromamba, then try again."
  fi
}

install_trunk() {
  has trunk && return
  say "building Trunk into $TOOLS (a few minutes, once)"
  cargo install --quiet --locked --root "$TOOLS" trunk
}

# The command must be of the very version of the library.
install_wasm_bindgen() {
  local version
  version=$(cargo pkgid wasm-bindgen | sed 's/.*@//')
  has wasm-bindgen && [ "$(wasm-bindgen --version)" = "wasm-bindgen $version" ] && return
  say "building wasm-bindgen $version into $TOOLS (a few minutes, once)"
  CARGO_PROFILE_RELEASE_OPT_LEVEL=1 cargo install --quiet --locked --force --root "$TOOLS" \
    wasm-bindgen-cli --version "$version" --bin wasm-bindgen
}

install_packages() {
  has npm || fail "Node.js is missing. Install version 20 or later, then try again."
  [ node_modules/.package-lock.json -nt package-lock.json ] && return
  say "installing the npm packages"
  npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
}

install_chromium() {
  has chromium && return
  if [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
    say "installing Debian's Chromium"
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium >/dev/null
  else
    say "checking for Playwright's Chromium"
    npx playwright install chromium
  fi
}

# The browser tests put a figure in a real book.
install_mdbook() {
  has mdbook && return
  if has micromamba; then
    say "installing mdBook into $TOOLS/mdbook"
    micromamba create --yes --quiet --prefix "$TOOLS/mdbook" --channel conda-forge mdbook
    mkdir -p "$TOOLS/bin"
    ln -sf ../mdbook/bin/mdbook "$TOOLS/bin/mdbook"
  else
    say "building mdBook into $TOOLS (a few minutes, once)"
    cargo install --quiet --locked --root "$TOOLS" mdbook
  fi
}

install_python_tools() {
  local wanted=scripts/requirements.txt installed="$TOOLS/python/requirements.txt"
  cmp -s "$wanted" "$installed" && return
  has python3 || fail "Python is missing. Install version 3.11 or later, then try again."
  say "installing the Python tools into $TOOLS/python"
  python3 -m venv "$TOOLS/python"
  "$TOOLS/python/bin/pip" install --quiet --disable-pip-version-check --requirement "$wanted"
  cp "$wanted" "$installed"
}

mkdir -p "$TOOLS"
case "${1:-}" in
  site)
    install_rust
    cargo fetch --quiet --locked
    install_trunk
    install_wasm_bindgen
    ;;
  browser)
    install_packages
    install_chromium
    install_mdbook
    ;;
  python) install_python_tools ;;
  *) fail "name a job: site, browser or python" ;;
esac
