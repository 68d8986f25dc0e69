//! Compiles the C halves of the tests.

fn main() {
    #[cfg(feature = "c-api")]
    {
        println!("cargo::rerun-if-changed=c");
        println!("cargo::rerun-if-changed=../runtime/include");
        cc::Build::new()
            .files(["c/conventions.c", "c/methods.c", "c/runtime.c", "c/sends.c", "c/support.c"])
            .include("../runtime/include")
            .std("c11")
            .opt_level(2)
            .flag("-fexceptions")
            .warnings_into_errors(true)
            .compile("c_halves");
    }
}
