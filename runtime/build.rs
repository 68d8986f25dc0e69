//! With the feature `plugins`, describes this build of the runtime, which a plugin's must match.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_PLUGINS").is_none() {
        return Ok(());
    }
    let compiler = Command::new(env::var("RUSTC")?).arg("--version").output()?.stdout;
    let (compiler, target) = (String::from_utf8(compiler)?, env::var("TARGET")?);
    println!("cargo::rustc-env=OBJRT_COMPILER={} for {target}", compiler.trim());

    // Two checkouts can have one version number.
    println!("cargo::rerun-if-changed=src");
    let mut sources = DefaultHasher::new();
    hash_sources(Path::new("src"), &mut sources)?;
    println!(
        "cargo::rustc-env=OBJRT_BUILD=objrt {} ({}, features {}, sources {:016x})",
        env::var("CARGO_PKG_VERSION")?,
        env::var("PROFILE")?,
        env::var("CARGO_CFG_FEATURE")?,
        sources.finish()
    );
    Ok(())
}

fn hash_sources(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        let entries = path.read_dir()?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        return paths.iter().try_for_each(|path| hash_sources(path, hasher));
    }
    if path.extension().is_some_and(|extension| extension == "rs") {
        fs::read_to_string(path)?.lines().for_each(|line| line.hash(hasher));
    }
    Ok(())
}
