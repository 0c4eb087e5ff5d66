#!/usr/bin/env bash
# The example's picture must depend on neither the back end nor the number of threads.
source "$(dirname "$0")/common.sh"

draw default 200x120 1
for setting in LANEPIPE_ISA=avx2 LANEPIPE_ISA=portable LANEPIPE_THREADS=1 LANEPIPE_THREADS=5; do
  draw other 200x120 1 env "$setting"
  cmp default.ppm other.ppm || fail "$setting changes the picture"
done
