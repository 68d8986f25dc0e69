//! A meadow whose creatures come from plugins, and change as those are rebuilt.

mod meadow;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::error::Error;
use std::io::{self, IsTerminal, Write};
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use objrt::prelude::*;
use world::Species;

use crate::meadow::Meadow;

const HELP: &str =
    "Edit creatures/src/lib.rs, and run `cargo build` in another terminal. Ctrl-C quits.";

fn main() -> Result<(), Box<dyn Error>> {
    build_plugins()?;
    let (tell, told) = mpsc::channel();
    let (mut meadow, mut plugins) = (Meadow::default(), Vec::new());
    for name in ["creatures", "fossils"] {
        let path = env::current_exe()?.with_file_name(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}"));
        // SAFETY: one workspace builds the meadow and its plugins, whose types are all classes.
        let plugin = unsafe { Plugin::load(path)? };
        meadow.stock(&plugin);

        // Only the plugin's code is guarded: a mistake in the meadow should still stop it.
        let tell = tell.clone();
        let guard = CrashGuard::new()
            .matching(plugin.pointcut())
            .catching_panics(plugin.pointcut())
            .with_fallback(method!(<dyn Species>::glyph), |_| '?')
            .on_report(move |report| {
                if report.count() == 1 {
                    _ = tell.send(report.to_string());
                }
            });
        plugins.push((plugin.watch()?, plugin, guard.install()));
    }

    let (mut news, mut out) = (Vec::new(), io::stdout());
    let clear = if out.is_terminal() { "\x1b[H\x1b[J" } else { "" };
    loop {
        // Between turns, no creature is in the middle of a method.
        for (watcher, plugin, _guard) in &mut plugins {
            // SAFETY: as above.
            match unsafe { watcher.reload_if_rebuilt(plugin) } {
                Ok(false) => {}
                Ok(true) => {
                    meadow.stock(plugin);
                    news.push(format!("reloaded {}", plugin.name()));
                }
                Err(refusal) => news.push(format!("refused: {refusal}")),
            }
        }
        meadow.turn();
        news.extend(told.try_iter());
        news.drain(..news.len().saturating_sub(4));
        let frame = format!("{clear}{meadow}\n{HELP}\n\n{}\n", news.join("\n"));
        out.write_all(frame.as_bytes())?;
        thread::sleep(Duration::from_millis(150));
    }
}

/// `cargo run` builds only the program, so under Cargo this builds the rest of the workspace.
fn build_plugins() -> Result<(), Box<dyn Error>> {
    let Some(cargo) = env::var_os("CARGO") else { return Ok(()) };
    let profile = (!cfg!(debug_assertions)).then_some("--release");
    let built = Command::new(cargo).arg("build").args(profile).status()?.success();
    if built { Ok(()) } else { Err("the plugins do not build".into()) }
}
