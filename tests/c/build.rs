//! Compiles the C halves of the tests.

fn main() {
    #[cfg(feature = "c-api")]
    {
        println!("cargo::rerun-if-changed=c");
        println!("cargo::rerun-if-changed=../../runtime/include");
        let topics = ["conventions", "dealloc", "entries", "methods", "nulls", "runtime", "sends"];
        cc::Build::new()
            .files(topics.map(|topic| format!("c/{topic}.c")))
            .file("c/support.c")
            .include("../../runtime/include")
            .std("c11")
            .opt_level(2)
            .flag("-fexceptions")
            .warnings_into_errors(true)
            .compile("c_halves");
    }
}
