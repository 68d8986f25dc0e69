use objrt::prelude::*;

#[derive(Encode)]
#[encode(nmae = "CGPoint")] //~
#[encode(bound = T)] //~
#[encode] //~
#[repr(C)]
struct Point {
    #[encode(name = "X")] //~
    x: f64,
}

#[derive(Encode)]
#[encode(name = "a=b")] //~
#[repr(C)]
struct Size { width: f64 }

#[derive(Encode)]
#[encode(name = "Mood")] //~
#[repr(u8)]
enum Mood { Happy }

fn main() {}
