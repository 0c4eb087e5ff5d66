# The tests of the example take the launcher and the example as arguments, and work in a temporary folder.
set -euo pipefail
launcher=$(realpath "$1")
example=$(realpath "$2")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

fail() {
  echo "$*" >&2
  exit 1
}

# draw NAME SIZE FRAMES [WRAPPER...] writes NAME.ppm, and checks that lanepipe drew it and that it is not blank.
draw() {
  "$launcher" "${@:4}" "$example" "$1.png" "$2" "$3" >"$1.log"
  grep -q '^renderer: lanepipe' "$1.log" || fail "the renderer is not lanepipe: $(cat "$1.log")"
  pngtopnm "$1.png" >"$1.ppm"
  (($(ppmhist -noheader "$1.ppm" | wc -l) > 1000)) || fail "$1.png has too few colours to be the scene"
}
