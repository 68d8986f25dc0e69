#!/usr/bin/env bash
# What objrt costs a program with one class, beside one with a struct that derives serde's traits.
#
#     macros/footprint.sh [time] [size]
#
# `time` is a clean debug build with all dependencies, in seconds: the best of $RUNS runs. `size` is
# the stripped release binary. The programs are generated in target/footprint.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$root/target/footprint
runs=${RUNS:-3}
measures=("$@")
(($#)) || measures=(time size)

# generate SUBJECT DEPENDENCY, with the program on standard input
generate() {
    mkdir -p "$work/$1/src"
    printf '%s\n' '[workspace]' '[package]' "name = 'with-$1'" "edition = '2024'" \
        '[dependencies]' "$2" >"$work/$1/Cargo.toml"
    cat >"$work/$1/src/main.rs"
    cargo fetch --quiet --manifest-path "$work/$1/Cargo.toml"
}

generate plain '' <<'RUST'
fn main() { println!("hello"); }
RUST

generate serde 'serde = { version = "1", features = ["derive"] }' <<'RUST'
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Person { name: String }

fn main() { println!("hello {}", Person::default().name); }
RUST

generate objrt "objrt = { path = '$root/runtime' }" <<'RUST'
use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person { name: String }

#[objc_class]
impl Person {
    fn greet(&self, other: &str) -> String { format!("{} greets {other}", self.name) }
}

fn main() { println!("{}", Id::new(Person::default()).greet("Ann")); }
RUST

build() {
    cargo build --quiet --offline --manifest-path "$work/$1/Cargo.toml" "${@:2}"
}

measure_time() {
    local TIMEFORMAT='%U %S %R'
    printf '%-8s %10s %10s\n' '' CPU elapsed
    for subject in serde objrt; do
        for ((run = 0; run < runs; run++)); do
            rm -rf "$CARGO_TARGET_DIR/debug"
            { time build "$subject" 2>&3; } 2>&1
        done 3>&2 | awk -v subject="$subject" '
            NR == 1 || $1 + $2 < cpu { cpu = $1 + $2 }
            NR == 1 || $3 < elapsed { elapsed = $3 }
            END { printf "%-8s %8.1f s %8.1f s\n", subject, cpu, elapsed }'
    done
}

measure_size() {
    for subject in plain objrt; do
        build "$subject" --release
        printf '%-8s %7d KB\n' "$subject" $(($(wc -c <"$CARGO_TARGET_DIR/release/with-$subject") / 1000))
    done
}

export CARGO_TARGET_DIR=$work/target LC_ALL=C
export CARGO_PROFILE_DEV_DEBUG=true CARGO_PROFILE_RELEASE_STRIP=true
# Cargo compiles a dependency incrementally if it is named by a path, and not if it comes from a
# registry. With that off, both subjects are built alike.
export CARGO_INCREMENTAL=${CARGO_INCREMENTAL:-0}

for measure in "${measures[@]}"; do "measure_$measure"; done
