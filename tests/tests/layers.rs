//! The runtime's folders import only downwards.

#![forbid(unsafe_code)]

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Lowest first. The modules of the core refer to each other, as an object model's parts must.
const LAYERS: &[&[&str]] = &[
    &["raw", "sync", "types", "object", "class", "send", "support", "root"],
    &["hook"],
    &["reflect"],
    &["saved"],
    &["by_name"],
    &["kit"],
    &["plugin"],
    &["ffi"],
];

/// These only gather what the others define.
const GATHERERS: &[&str] = &["lib", "prelude", "private", "built_in", "attributes"];

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

fn code(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// What follows each `crate::`: one name, or a list of them in braces.
fn names_in_root(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => Vec::from_iter(words(list.split('}').next().unwrap())),
        None => Vec::from_iter(words(rest).next()),
    })
}

#[test]
fn no_folder_names_one_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../runtime/src");
    let lib = code(&root.join("lib.rs"));
    let mut layers: HashMap<&str, usize> = HashMap::new();
    for export in lib.split("pub use crate::").skip(1) {
        let path: Vec<_> = words(export.split(';').next().unwrap()).collect();
        let is_item =
            |word: &&&str| word.starts_with(char::is_uppercase) || Some(*word) == path.last();
        if let Some(layer) = layer_of(path[0]) {
            layers.extend(path.iter().filter(is_item).map(|&item| (item, layer)));
        }
    }
    assert_eq!(layers.get("Value").copied(), layer_of("by_name"));

    let mut upwards = Vec::new();
    for entry in fs::read_dir(&root).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap().to_owned();
        if GATHERERS.contains(&module.as_str()) {
            continue;
        }
        let own = layer_of(&module).unwrap_or_else(|| panic!("`{module}` is in no layer"));
        for file in sources(path) {
            let is_above = |name: &&str| layer_of(name).or(layers.get(name).copied()) > Some(own);
            let (code, file) = (code(&file), file.strip_prefix(&root).unwrap().display());
            upwards.extend(
                names_in_root(&code).filter(is_above).map(|name| format!("{file}: {name}")),
            );
        }
    }
    assert!(upwards.is_empty(), "these name something in a higher layer: {upwards:#?}");
}
