#!/usr/bin/env bash
# Installs into a temporary folder, and builds the C example of docs/compiler.md against that copy.
# Arguments: the build folder and the page.
set -euo pipefail
page=$(realpath "$2")
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
meson install -C "$1" --no-rebuild --quiet --destdir "$root"
cd "$root"

block() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{//!p}" "$page"; }
installed() { find "$root" -name "$1" -print -quit | grep .; }

block c >example.c
export PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_PATH
PKG_CONFIG_PATH=$(dirname "$(installed lanepipe.pc)")
library=$(installed liblanepipe-compiler.so)
read -ra flags <<<"$(pkg-config --cflags --libs lanepipe)"
cc -std=c99 -pedantic -Wall -Wextra -Werror example.c -o example "${flags[@]}"
LD_LIBRARY_PATH=$(dirname "$library") ./example | diff <(block text) -

installed lanepipe-glslc.1
echo 'void main() {}' | "$(installed lanepipe-glslc)" --stage fragment
nm --dynamic --defined-only "$library" | awk '$3 !~ /^(lanepipe_|LANEPIPE_)/ { print "exports " $3; exit 1 }'
objdump -p "$library" | awk '$1 == "NEEDED" && $2 !~ /^(libc|libm|ld-linux.*)\.so/ { print "needs " $2; exit 1 }'
