use objrt::prelude::*;

#[derive(Encode)]
struct Point { x: f64, y: f64 } //~

#[derive(Encode)]
struct Meters(f64); //~

#[derive(Encode)]
enum Mood { Happy, Sad } //~

#[derive(Encode)]
#[repr(C)]
enum Shape { Circle(f64) } //~

#[derive(Encode)]
#[repr(u8, align(4))] //~
enum Wide { One }

fn main() {}
