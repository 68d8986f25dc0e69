#!/usr/bin/env bash
# Times `cargo check` and a debug build of 100 classes with 20 two-argument methods each.
#
#     macros/build-time.sh [plain] [objrt] [objc2] [pyo3]
#
# Each figure is the CPU time (user and system) of rustc on that one crate, with incremental
# compilation off: the best of $RUNS runs. The crates are generated in target/build-time.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$root/target/build-time
runs=${RUNS:-3}
subjects=("$@")
(($#)) || subjects=(plain objrt objc2 pyo3)

# Types that all three libraries can pass.
types=(i64 f64 u32 i16)

# methods CLASS [ATTRIBUTE]: an `@` in the attribute stands for the method's name.
methods() {
    local attribute=${2:-}
    for m in {1..20}; do
        local name=c$1_m$m type=${types[m % 4]}
        echo "${attribute//@/$name} pub fn $name(&self, a: $type, b: $type) -> $type {"
        echo "    a * b + $m as $type"
        echo "}"
    done
}

plain_dependency=''
plain_class() {
    echo "pub struct C$1 { pub n: i64 }"
    echo "impl C$1 { $(methods "$1") }"
}

objrt_dependency="objrt = { path = '$root/runtime' }"
objrt_class() {
    echo "#[objrt::objc_class] pub struct C$1 { pub n: i64 }"
    echo "#[objrt::objc_class] impl C$1 { $(methods "$1") }"
}

# This declares the methods only: calling them from Rust would take an `extern_methods!` too.
objc2_dependency='objc2 = { version = "0.6", features = ["gnustep-1-7"] }'
objc2_class() {
    echo "objc2::define_class!("
    echo "#[unsafe(super(objc2::runtime::NSObject))] #[ivars = i64] pub struct C$1;"
    echo "impl C$1 { $(methods "$1" '#[unsafe(method(@:b:))]' | sed 's/ pub / /') }"
    echo ");"
    # Until something asks for a class, none of its code is generated.
    echo "pub fn c$1() -> &'static objc2::runtime::AnyClass { <C$1 as objc2::ClassType>::class() }"
}

pyo3_dependency='pyo3 = "0.30"'
pyo3_class() {
    echo "#[pyo3::pyclass] pub struct C$1 { pub n: i64 }"
    echo "#[pyo3::pymethods] impl C$1 { $(methods "$1") }"
}

generate() {
    local dependency=$1_dependency
    mkdir -p "$work/$1/src"
    printf '%s\n' '[workspace]' '[package]' "name = 'with-$1'" "edition = '2024'" \
        '[dependencies]' "${!dependency}" >"$work/$1/Cargo.toml"
    for class in {1..100}; do "$1_class" "$class"; done >"$work/$1/src/lib.rs"
}

# measure SUBJECT COMMAND
measure() {
    : >"$work/times"
    for ((run = 0; run < runs; run++)); do
        touch "$work/$1/src/lib.rs"
        cargo "$2" --quiet --manifest-path "$work/$1/Cargo.toml" || return
    done
    awk '{ printf "%.2f s\n", $1 + $2 }' "$work/times" | sort -n | sed -n 1p
}

mkdir -p "$work"
cat >"$work/timed" <<'WRAPPER'
#!/usr/bin/env bash
[[ ${CARGO_PKG_NAME:-} == with-* ]] || exec "$@"
TIMEFORMAT='%U %S'
{ time "$@" 2>&3; } 3>&2 2>>"$(dirname "$0")/times"
WRAPPER
chmod +x "$work/timed"
export RUSTC_WORKSPACE_WRAPPER=$work/timed CARGO_TARGET_DIR=$work/target
export CARGO_INCREMENTAL=0 LC_ALL=C
unset CARGO_PROFILE_DEV_DEBUG

printf '%-8s %10s %10s\n' '' check build
for subject in "${subjects[@]}"; do
    generate "$subject"
    printf '%-8s %10s %10s\n' "$subject" \
        "$(measure "$subject" check || echo failed)" "$(measure "$subject" build || echo failed)"
done
