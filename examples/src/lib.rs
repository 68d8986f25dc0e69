//! The programs are in `src/bin`. Cargo needs a library here for the package to depend on itself.
