# Shows webgl.html in a headless Chromium that uses the system's OpenGL and no network, and saves it as $1.
profile=$(mktemp -d)
trap 'rm -rf "$profile"' EXIT
chromium --headless --no-sandbox --user-data-dir="$profile" --enable-logging=stderr \
  --enable-gpu --ignore-gpu-blocklist --use-gl=angle --use-angle=gl \
  --no-first-run --disable-background-networking --disable-component-update --disable-sync --disable-quic \
  --host-resolver-rules='MAP * ~NOTFOUND' --no-proxy-server \
  --window-size=640,480 --virtual-time-budget=5000 --screenshot="$1" "file://$PWD/webgl.html"
