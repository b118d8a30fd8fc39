# shellcheck shell=bash
# What the scripts in tools/ share: installing what is missing, and building. All that it says goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
jobs=$(getconf _NPROCESSORS_ONLN)

build_packages=(g++ cmake ninja-build libboost-dev nlohmann-json3-dev libfmt-dev libcli11-dev libutf8proc-dev libfast-float-dev
                libcpp-httplib-dev pkgconf)
# shellcheck disable=SC2034  # For the scripts that source this.
test_packages=("${build_packages[@]}" catch2 librapidcheck-dev libsdl2-dev libenet-dev python3-jsonschema
               python3-selenium git liblua5.4-dev)
# shellcheck disable=SC2034
test_programs=(chromium chromium-driver love parallel valgrind)

# need PACKAGE...: installs those of these Debian packages that are missing. Elsewhere, `build` names them if it fails.
need() {
  needed="$*"
  command -v dpkg-query >/dev/null && command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | sort | tail -n 1) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Some packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      exit 2
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 </dev/null || true # An unrelated source that fails must not stop us.
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" \
    >&2 </dev/null || exit 2
}

# from_conda FOLDER PACKAGE...: puts conda-forge's newest in build/FOLDER, unless that is there. Fails without micromamba.
from_conda() {
  [[ ! -d $root/build/$1/conda-meta ]] || return 0
  command -v micromamba >/dev/null || return 1
  echo "Installing ${*:2} from conda-forge, in build/$1" >&2
  micromamba create --yes --quiet --prefix "$root/build/$1" --channel conda-forge "${@:2}" >&2 </dev/null
}

# EnTT is for the benchmark alone, and Debian 12 has none.
need_entt() { from_conda entt entt --no-deps || echo "Going on without EnTT, which needs micromamba." >&2; }

# from_npm FOLDER PACKAGE@VERSION...: puts just these in build/FOLDER/node_modules, and lets Node find them.
from_npm() {
  local folder=$root/build/$1
  command -v npm >/dev/null || need npm
  export NODE_PATH=$folder/node_modules
  [[ ! -f $folder/installed || $(<"$folder/installed") != "${*:2}" ]] || return 0
  npm install --silent --prefix "$folder" --no-save --no-audit --no-fund --ignore-scripts "${@:2}" >&2 </dev/null &&
    echo "${*:2}" >"$folder/installed"
}

need_simulator() { from_npm pokemon @pkmn/sim@0.10.11; }

# copy_notices FOLDER [PACKAGE...]: what is linked in asks that its notice goes with it.
copy_notices() {
  local package
  for package in libboost-dev nlohmann-json3-dev libfmt-dev libcli11-dev libutf8proc-dev libfast-float-dev libcpp-httplib-dev "${@:2}"; do
    install -D -m 644 "/usr/share/doc/$package/copyright" "$1/$package.txt"
  done
}

# configure PRESET [OPTION...]
configure() {
  local log
  if ! log=$(cd "$root" && cmake --preset "$@" 2>&1); then
    echo "$log" >&2
    echo "Rondel needs a C++20 compiler, CMake 3.25 and what Debian calls: $needed" >&2
    exit 2
  fi
}

# build PRESET [TARGET...]: says nothing if there is nothing to do.
build() {
  local folder=$root/build/$1
  [[ -f $folder/build.ninja ]] || configure "$1"
  ninja -C "$folder" -j "$jobs" "${@:2}" </dev/null | sed '/^ninja: \(Entering\|no work\)/d; /Re-checking globbed/d' >&2 || exit 2
}
