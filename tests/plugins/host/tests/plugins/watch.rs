//! Reloading when a build has finished.

use std::time::Duration;
use std::{fs, thread};

use objrt::PluginError;

use crate::{alone, creature, variant};

const LONG: Duration = Duration::from_secs(60);

#[test]
fn a_watcher_reloads_each_finished_build_once_when_it_is_asked_to() {
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let (fox, mut watcher) = (creature("Fox"), plugin.watch().unwrap());
        let mut next = |timeout| {
            watcher.wait(timeout);
            let before = fox.speak();
            // SAFETY: the variants differ only in ways that the loader checks.
            (before, unsafe { watcher.reload_if_rebuilt(&mut plugin) })
        };
        assert!(matches!(next(Duration::from_millis(200)).1, Ok(false)));

        let whole = fs::read(variant("animals-v2")).unwrap();
        fs::write(&slot.path, &whole[..whole.len() / 2]).unwrap();
        assert!(matches!(next(LONG).1, Ok(false)));

        thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(Duration::from_millis(50));
                // As Cargo does it.
                fs::remove_file(&slot.path).unwrap();
                fs::write(slot.path.with_extension("new"), &whole).unwrap();
                fs::rename(slot.path.with_extension("new"), &slot.path).unwrap();
            });
            assert!(matches!(next(LONG), (before, Ok(true)) if before == "... yip1"));
        });
        assert_eq!(fox.speak(), "... yip2");
        assert!(matches!(next(Duration::ZERO).1, Ok(false)));

        slot.put("animals-v2+field_added");
        assert!(matches!(next(LONG).1, Err(PluginError::FieldChanged { .. })));
        assert!(matches!(next(Duration::ZERO).1, Ok(false)));

        fs::remove_dir_all(slot.folder.path()).unwrap();
        fs::create_dir(slot.folder.path()).unwrap();
        slot.put("animals");
        assert!(matches!(next(LONG).1, Ok(true)));
        assert_eq!(fox.speak(), "... yip1");
    });
}
