//! The first send in a program that declares 10 more classes.

objrt_bench_subjects::bystanders!(*);

fn main() {
    objrt_bench_subjects::startup::time_first_send();
}
