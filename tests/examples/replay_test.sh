#!/usr/bin/env bash
# Records the example with apitrace and replays it, with and without a display. Each frame must be the example's own.
source "$(dirname "$0")/common.sh"

draw recorded 320x180 2 apitrace trace --api egl --output scene.trace

for platform in surfaceless_egl x11_egl glx; do
  WAFFLE_PLATFORM=$platform "$launcher" eglretrace --snapshot-prefix "$platform-" scene.trace
  frames=("$platform"-*.png)
  ((${#frames[@]} == 2)) || fail "$platform: the replay gave ${frames[*]}, not two frames"
  for frame in "${frames[@]}"; do
    pngtopnm "$frame" | cmp - recorded.ppm || fail "$frame differs from what was recorded"
  done
done
