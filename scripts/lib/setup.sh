# shellcheck shell=bash
# What the scripts share: packages, the optional libraries, and the build. All their own output goes to standard error,
# so that the program's can be piped.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build

say() { echo "gnomon: $*" >&2; }

refuse() {
    say "$*"
    exit 1
}

# Prints the Debian packages of the named groups in scripts/packages.txt.
packages_of() {
    local group
    for group in "$@"; do sed -n "s/^$group: *//p" "$root/scripts/packages.txt"; done | xargs -n 1
}

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "no apt-get here: install this system's equivalents of scripts/packages.txt yourself"
        return
    fi
    local package missing=() as_root=()
    for package in $(packages_of "$@"); do is_installed "$package" || missing+=("$package"); done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]}"
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "that needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}"
            return 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2 || say "could not refresh every package list; trying with what there is"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends \
        "${missing[@]}" >&2
}

# Into node_modules, as package-lock.json lists them. Other builds of Node.js bring their own npm, and conflict with Debian's.
install_node_packages() {
    command -v npm >/dev/null || install_packages node
    [[ $root/node_modules/.package-lock.json -nt $root/package-lock.json ]] && return
    say "installing the packages of package.json into $root/node_modules"
    npm --prefix "$root" ci --ignore-scripts --no-audit --no-fund >&2
}

# Debian has no Open Image Denoise. Only its own files are kept, so it runs on the system's oneTBB and C++ library.
install_denoiser() {
    local prefix=$build/oidn scratch
    [[ -d $prefix || ${GNOMON_OIDN:-1} == 0 ]] && return
    command -v micromamba >/dev/null || return 0
    say "installing openimagedenoise from conda-forge into $prefix (GNOMON_OIDN=0 skips it)"
    mkdir -p "$build"
    scratch=$(mktemp -d "$build/oidn.XXXXXX")
    if micromamba create --quiet --yes --prefix "$scratch/all" --override-channels --channel conda-forge \
        'openimagedenoise=2' >&2; then
        mkdir "$scratch/own"
        (cd "$scratch/all" && cp -a --parents include/OpenImageDenoise lib/libOpenImageDenoise* \
            lib/cmake/OpenImageDenoise* share/doc/OpenImageDenoise/LICENSE.txt ../own)
        mv "$scratch/own" "$prefix"
    else
        say "that failed: building without the oidn denoiser"
    fi
    rm -rf "$scratch"
}

# Prints the address of the Debian archive that this machine's apt uses.
debian_mirror() {
    # shellcheck disable=SC2016
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | sed -n 1p
}

# suite_apt SUITE FOLDER ARGUMENT...: runs apt-get on package lists of its own in FOLDER, so the system's stay as they are.
suite_apt() {
    local suite=$1 state=$2
    shift 2
    mkdir -p "$state"/{lists/partial,empty}
    printf '%s [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s %s main\n' \
        deb "$(debian_mirror)" "$suite" deb-src "$(debian_mirror)" "$suite" >"$state/sources.list"
    apt-get -qq -o "Dir::Etc::sourcelist=$state/sources.list" -o "Dir::Etc::sourceparts=$state/empty" \
        -o "Dir::State::lists=$state/lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$state" \
        -o "APT::Sandbox::User=$(id -un)" "$@" >&2
}

# Basis Universal's transcoder decodes KTX2 textures. Only Debian unstable has it, and only its sources have the library.
install_transcoder() {
    local prefix=$build/basisu scratch
    [[ -d $prefix || ${GNOMON_KTX2:-1} == 0 ]] && return
    command -v apt-get >/dev/null || return 0
    say "fetching Basis Universal's sources (130 MB) for $prefix (GNOMON_KTX2=0 skips it)"
    mkdir -p "$build"
    scratch=$(mktemp -d "$build/basisu.XXXXXX")
    if (cd "$scratch" && suite_apt sid "$scratch/apt" update &&
        suite_apt sid "$scratch/apt" source --download-only --tar-only basis-universal && mkdir own &&
        tar --extract --file ./*.orig.tar.?z --directory own --strip-components=1 --wildcards --no-wildcards-match-slash \
            '*/transcoder' '*/zstd' '*/LICENSE'); then
        mv "$scratch/own" "$prefix"
    else
        say "that failed: building without KTX2 textures"
    fi
    rm -rf "$scratch"
}

# One compiler per core, as far as the memory allows: each may take a gigabyte.
build_jobs() {
    local cores gigabytes
    cores=$(nproc)
    gigabytes=$(awk '/MemAvailable/ { print int($2 / 1e6) }' /proc/meminfo)
    echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((gigabytes < 1 ? 1 : gigabytes < cores ? gigabytes : cores))}"
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
    local folder=$1 options=()
    shift
    if [[ ! -f $folder/CMakeCache.txt ]]; then
        command -v ninja >/dev/null && options+=(-G Ninja)
        command -v ccache >/dev/null && options+=(-DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache)
    fi
    [[ -d $build/oidn ]] && options+=("-DOpenImageDenoise_ROOT=$build/oidn")
    [[ -d $build/basisu ]] && options+=("-Dbasisu_ROOT=$build/basisu")
    cmake -S "$root" -B "$folder" --log-level=NOTICE "${options[@]}" "$@" >&2
}

# compile FOLDER [TARGET]
compile() {
    cmake --build "$1" --parallel "$(build_jobs)" --target "${2:-all}" >&2
}
