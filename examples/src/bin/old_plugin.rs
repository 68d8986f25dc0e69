//! A crash guard keeps an app running when a plugin is older than its host.

#![forbid(unsafe_code)]

use std::sync::mpsc;

use objrt::prelude::*;

/// Version 2 of what the host asks of a plugin.
#[objc_protocol]
trait Filter {
    fn apply(&self, text: &str) -> Option<String>;
    /// Took a `u8` in version 1.
    fn configure(&self, strength: f32) -> bool;
    /// New in version 2.
    fn shortcuts(&self) -> Vec<String>;
    /// New in version 2.
    fn save_state(&self, key: &str) -> Result<Vec<u8>, SendError>;
}

/// The superclass of every plugin, in both versions.
#[objc_class]
#[derive(Default)]
struct Plugin;

/// Written for version 1. The host knows it only by name.
mod shouter {
    use objrt::prelude::*;

    #[objc_class(extends = crate::Plugin)]
    #[derive(Default)]
    struct Shouter;

    #[objc_class]
    impl Shouter {
        fn apply(&self, text: &str) -> Option<String> {
            let (first, rest) = text.split_at_checked(1).expect("there is always some text");
            Some(first.to_uppercase() + rest + "!")
        }

        fn configure(&self, _strength: u8) -> bool {
            true
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Only plugins are guarded: a mistake in the host should still stop it.
    let plugins = Pointcut::tree(Plugin::class());
    let (keep, reports) = mpsc::channel();
    let _guard = CrashGuard::new()
        .matching(plugins.clone())
        .catching_panics(plugins)
        // Where the result cannot say that nothing happened, the host says what it can live with.
        .with_fallback(method!(<dyn Filter>::configure), |_| false)
        .with_fallback(method!(<dyn Filter>::shortcuts), |_| Vec::new())
        .on_report(move |report| _ = keep.send(report.clone()))
        .install();

    let class = Class::named("Shouter")?;
    let filter = class.instantiate(vec![])?.assume_protocol::<dyn Filter>();
    println!("version: {:?}", msg_send![class, version => Option<u32>]);
    println!("configured: {}", filter.configure(0.5));
    for text in ["hello", ""] {
        println!("{text:?} becomes {:?}; shortcuts: {:?}", filter.apply(text), filter.shortcuts());
    }
    println!("state saved: {}", filter.save_state("account-42").is_ok());
    println!("the host is still running");

    for report in reports.try_iter() {
        println!("{report}");
    }
    Ok(())
}
