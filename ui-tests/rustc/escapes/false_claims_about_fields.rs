#![forbid(unsafe_code)]

use objrt::__private::prove_struct;
use objrt::encoding::Proof;

struct Pair(u64, Box<u8>);

impl Pair {
    const ONE_LEFT_OUT: Proof<Self> = prove_struct!(None, 0: u64); //~
    const ANOTHER_TYPE: Proof<Self> = prove_struct!(None, 0: u64, 1: usize); //~
}

union Either {
    whole: u64,
    real: f64,
}

impl Either {
    const NO_STRUCT: Proof<Self> = prove_struct!(None, whole: u64); //~ //~
}

fn main() {}
