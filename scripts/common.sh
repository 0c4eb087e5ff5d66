# What the shell scripts share. It prints only to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

build_packages=(
  g++ meson ninja-build ccache pkgconf python3 flex bison khronos-api
  libcli11-dev libfmt-dev libxbyak-dev libxxhash-dev spirv-headers
  libglvnd-dev libglvnd-core-dev libx11-xcb-dev libxcb-shm0-dev
  libwayland-dev libwayland-egl-backend-dev libdrm-dev libgbm-dev libosmesa6-dev
  libglm-dev libpng-dev
)
test_packages=(
  libgtest-dev libbenchmark-dev xvfb xauth weston wayland-protocols apitrace netpbm piglit
  waffle-utils procps glslang-tools spirv-tools
)

# Lets ccache share its results between checkouts, even those whose files are brand new.
export CCACHE_BASEDIR=$root CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime

say() { printf 'lanepipe: %s\n' "$*" >&2; }

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "there is no apt-get here, so the equivalents of these Debian packages must be installed already: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  say "installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get -qq update >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# Takes Meson options. A new build folder is optimised; an existing one keeps the options that are not named.
configure() {
  if [[ ! -f $build/build.ninja ]]; then
    say "configuring $build"
    rm -rf "$build/meson-private" # What a failed attempt left.
    quietly meson setup "$build" "$root" "${@:--Dtests=false}"
  elif (($#)); then
    quietly meson configure "$build" "$@"
  fi
}

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || { printf '%s\n' "$output" >&2 && return 1; }
}

# Takes Ninja targets.
compile() {
  [[ $(ninja -C "$build" -n "$@") != *'no work to do'* ]] || return 0
  say "building"
  local progress=(--quiet)
  [[ ! -t 2 ]] || progress=()
  ninja -C "$build" -j "$(nproc)" "${progress[@]}" "$@" >&2 </dev/null
}
