#!/usr/bin/env bash
# Runs the example on emulated CPUs. Each must get a back end that it can run, and draw this CPU's picture.
# It needs Debian's qemu-user, and takes minutes unless the build is optimised.
build=$(dirname "$0")/../../build
(($#)) || set -- "$build/lanepipe-run" "$build/examples/lanepipe-scene"
source "$(dirname "$0")/common.sh"

# check CPU BACK_END
check() {
  draw emulated 64x48 1 qemu-x86_64 -cpu "$1"
  grep -q "^renderer: .*$2" emulated.log || fail "$1 does not get the back end $2: $(cat emulated.log)"
  cmp native.ppm emulated.ppm || fail "$1 draws another picture"
  echo "$1: the same picture from $(grep '^renderer' emulated.log)"
}

# expect_portable CPU is quicker, since it draws nothing.
expect_portable() {
  "$launcher" qemu-x86_64 -cpu "$1" "$(command -v wflinfo)" -p surfaceless_egl -a gl |
    grep 'renderer string: lanepipe.*portable' >/dev/null || fail "$1 does not get the portable back end"
  echo "$1: portable"
}

draw native 64x48 1
check max,-avx512f AVX2
check qemu64 portable
# Without xsave, no system can have enabled the vector registers. Under QEMU, the C library fails with BMI2 alone.
for feature in xsave avx2 fma f16c bmi1,-bmi2 bmi2 popcnt; do expect_portable "max,-$feature"; done
