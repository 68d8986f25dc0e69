//! A host, and what it sees of the libraries that `tests/plugins/run` builds.

mod hooks;
mod load;
mod refuse;
mod reload;
mod scale;
mod unload;
mod watch;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use api::Creature;
use copied as _;
use objrt::PluginError;
use objrt::prelude::*;
use tempfile::TempDir;

type Callback = Box<dyn Fn() -> String + Send + Sync>;

/// Runs `test` in a process of its own, because a plugin's classes are permanent.
fn alone(test: impl FnOnce(&Slot)) {
    if env::var_os("IS_ALONE").is_some() {
        return test(&Slot::new());
    }
    let name = thread::current().name().unwrap().to_owned();
    let mut command = Command::new(env::current_exe().unwrap());
    let output = command.args([&name, "--exact", "--nocapture"]).env("IS_ALONE", "").output();
    let output = output.unwrap();
    let [out, err] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success() && out.contains("1 passed"), "{}\n{out}{err}", output.status);
    print!("{err}");
}

/// The path from which a test loads its plugin, and to which it writes each build.
struct Slot {
    folder: TempDir,
    path: PathBuf,
}

fn variant(name: &str) -> PathBuf {
    Path::new(&env::var_os("PLUGINS").expect("`tests/plugins/run` sets it")).join(name)
}

impl Slot {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { path: folder.path().join("plugin"), folder }
    }

    /// Overwrites the file in place, which would crash a program that had it mapped.
    fn put(&self, name: &str) {
        fs::write(&self.path, fs::read(variant(name)).unwrap()).unwrap();
    }

    fn try_load(&self) -> Result<Plugin, PluginError> {
        // SAFETY: the variants differ only in ways that the loader checks.
        unsafe { Plugin::load(&self.path) }
    }

    fn load(&self, name: &str) -> Plugin {
        self.put(name);
        self.try_load().unwrap()
    }

    fn reload(&self, plugin: &mut Plugin, name: &str) -> Result<(), PluginError> {
        self.put(name);
        // SAFETY: as above.
        unsafe { plugin.reload() }
    }
}

fn make(class: &str) -> Id<Object> {
    Class::named(class).unwrap().instantiate([]).unwrap()
}

fn creature(class: &str) -> Id<Creature> {
    make(class).downcast().unwrap()
}

fn names<T: ToString>(all: impl IntoIterator<Item = T>) -> Vec<String> {
    all.into_iter().map(|own| own.to_string()).collect()
}

#[track_caller]
fn assert_says(error: impl ToString, parts: &[&str]) {
    let text = error.to_string();
    eprintln!("{text}");
    assert!(parts.iter().all(|part| text.contains(part)), "{text:?} lacks one of {parts:?}");
}
