# Sourced by the scripts that need more than the host's toolchain. Each function installs only
# what is missing.

build=${CARGO_TARGET_DIR:-$PWD/target}

# Waits until no other check is installing anything, and holds that turn until the subshell ends.
take_turn() {
    mkdir -p "$build"
    exec 9>"$build/installing"
    flock 9
}

# Installs Debian packages.
install() (
    take_turn
    local missing=() sudo=
    for package; do
        dpkg -s "$package" >/dev/null 2>&1 || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || sudo=sudo
    $sudo apt-get update -qq
    $sudo apt-get install -y -qq --no-install-recommends "${missing[@]}"
)

# Makes Cargo use conda-forge's rustc of a version, with the parts that `use_rust` takes.
use_conda_rust() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/objrt/rust-$1
    install_conda_rust "$prefix" "$@"
    export RUSTC=$prefix/bin/rustc
}

install_conda_rust() (
    take_turn
    local prefix=$1 version=$2 action=install missing=() part
    shift 2
    [[ -d $prefix/conda-meta ]] || action=create
    [[ -x $prefix/bin/rustc ]] || missing+=("rust=$version")
    # Build scripts and macros need the host's library too.
    for part in "$(rustc --print host-tuple)" "$@"; do
        [[ -d $prefix/lib/rustlib/$part ]] && continue
        [[ $part == src ]] && missing+=("rust-src=$version") || missing+=("rust-std-$part=$version")
    done
    if ((${#missing[@]})); then
        micromamba $action -y -q --no-deps -p "$prefix" -c conda-forge "${missing[@]}"
    fi
)

# Makes Cargo use a rustc that has the standard library for each of the given targets, or its
# source for `src`. That is conda-forge's if micromamba is there, and otherwise rustup's.
use_rust() {
    local part
    if command -v micromamba >/dev/null; then
        use_conda_rust 1.94.0 "$@"
    else
        for part; do (
            take_turn
            [[ $part == src ]] && rustup component add rust-src || rustup target add "$part"
        ); done
    fi
}

# Makes Cargo use the oldest rustc that the crates claim to support, found in the same way.
use_oldest_rust() {
    local version
    version=$(grep -oP '^rust-version = "\K[^"]+' Cargo.toml).0
    if command -v micromamba >/dev/null; then
        use_conda_rust "$version"
    else
        (take_turn && rustup toolchain install --profile minimal "$version")
        RUSTC=$(rustup which --toolchain "$version" rustc)
        export RUSTC
    fi
}

readonly ARM=aarch64-unknown-linux-gnu

# Makes `cargo test --target $ARM` run under QEMU, with a build directory of its own.
use_arm() {
    install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    use_rust $ARM
    export CARGO_TARGET_DIR=$build/cross
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export OBJRT_TEST_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=$OBJRT_TEST_RUNNER
}

# Cargo's options for the tests of behaviour, less the long loops that watch memory and size.
short_tests() {
    local test
    for test in tests/tests/*; do
        test=$(basename "$test" .rs)
        [[ $test =~ ^(capacity|coroutines|tracing|.*_memory)$ ]] || echo "--test=$test"
    done
}

# Cargo's options for the tests of dispatch, hooks and threads.
readonly CORE_TESTS=(--test={asynchronous,intercept,model,robustness,runtime,soundness})
