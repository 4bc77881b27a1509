# shellcheck shell=bash
# What the scripts in this folder share.

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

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
