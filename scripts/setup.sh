# Installs packages and builds SpWave, for the scripts that source this file.
# shellcheck shell=bash disable=SC2034 # They use the lists of packages.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

build_packages=(cmake ninja-build ccache clang-22 llvm-22-dev llvm-22-tools
  libpolly-22-dev libomp-22-dev libxxhash-dev nlohmann-json3-dev)
test_packages=(gdb libgtest-dev libclang-rt-22-dev lld-22 flang-22 mpich
  libmpich-dev pkg-config make meson automake libtool python3-dev python3-scipy
  python3-setuptools liboffload-22)

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# Installs those of the given Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query > /dev/null; then
    echo "This is not Debian. Assuming that you have the equivalents of: $*" >&2
    return
  fi
  local package missing=() sudo=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2> /dev/null) =~ \
      (^| )installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing missing packages: ${missing[*]}" >&2
  if ((EUID != 0)); then
    command -v sudo > /dev/null ||
      die "there is no sudo; as root, run: apt-get install ${missing[*]}"
    sudo=(sudo)
  fi
  # One unreachable repository fails the update, but need not fail the install.
  "${sudo[@]}" apt-get update -qq >&2 || true
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >&2 ||
    die "cannot install: ${missing[*]}"
}

# Configures build/, with any further arguments for CMake. A build directory
# that exists keeps its generator and compilers.
configure() {
  local defaults=()
  [[ -f $build/CMakeCache.txt ]] || defaults=(-G Ninja
    -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  cmake -S "$root" -B "$build" --log-level=WARNING "${defaults[@]}" "$@" >&2
}

# Builds the given targets.
build_targets() {
  CCACHE_BASEDIR=$root cmake --build "$build" --parallel "$(nproc)" \
    --target "$@"
}
