# shellcheck shell=bash
# What the scripts in this folder share. They source it from the repository's root.

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

target=$(realpath "${CARGO_TARGET_DIR:-target}")
# Where .ci/tools puts what is not Debian's.
export OCAML5_PREFIX=$target/ocaml5 EDITOR_TOOLS=$target/editor-tools PYTHON_TOOLS=$target/python-tools

# Given pairs PROGRAM:PACKAGE, installs Debian's package for each program that is not on the PATH.
install_missing() {
  local pair packages=() as_root=()
  for pair; do
    command -v "${pair%:*}" >/dev/null || packages+=("${pair#*:}")
  done
  ((${#packages[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${packages[@]}" >/dev/null
}
