//! Many reloads, and many methods.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use objrt::prelude::*;

use crate::{Callback, alone, creature, make};

/// The bytes that `malloc` has given out, which leaves out the libraries' own pages.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn heap() -> usize {
    #[repr(C)]
    struct Info([usize; 10]);
    unsafe extern "C" {
        safe fn mallinfo2() -> Info;
    }
    let Info([_, _, _, _, mapped, _, _, allocated, _, _]) = mallinfo2();
    mapped + allocated
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn two_hundred_reloads_lose_no_call_and_keep_little() {
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let (fox, is_done) = (creature("Fox"), AtomicBool::new(false));
        let old_code = msg_send![fox, callback => Callback];
        let send = || {
            let mut seen = [0; 2];
            while !is_done.load(Ordering::Relaxed) {
                seen[msg_send![fox, version => u32] as usize - 1] += 1;
                assert!(["... yip1", "... yip2"].contains(&&*fox.speak()));
                // Each of its three calls may find either build.
                assert!((101..=212).contains(&msg_send![fox, sum => u32]));
                assert!(old_code().ends_with("true"));
                assert!([1020, 2020].contains(&api::weather().degrees()));
                assert!([1, 2].contains(&msg_send![api::weather(), season => u32]));
                assert!(creature("Cub").sleep().starts_with("snore"));
                api::take_notes();
                thread::yield_now();
            }
            assert!(seen.iter().all(|&count| count > 0), "{seen:?}");
        };
        let mut heaps = Vec::with_capacity(201);
        thread::scope(|scope| {
            let senders = [scope.spawn(send), scope.spawn(send)];
            heaps.push(heap());
            for round in 0..200 {
                if slot.reload(&mut plugin, ["animals-v2", "animals"][round % 2]).is_err() {
                    break;
                }
                heaps.push(heap());
            }
            is_done.store(true, Ordering::Relaxed);
            senders.into_iter().for_each(|sender| sender.join().unwrap());
        });
        // What stays is a record of each of the build's fifty methods, and the system loader's own.
        let [early, late] =
            [0, 100].map(|from| heaps[from + 100].saturating_sub(heaps[from]) / 100);
        eprintln!("bytes of heap for each reload: {early}, and later {late}");
        assert!(early.max(late) < 32 << 10, "{early}, {late}");
    });
}

#[test]
fn a_thousand_methods_are_loaded_and_replaced() {
    alone(|slot| {
        let mut plugin = slot.load("large");
        let last = make("E9");
        let before = last.class().instance_method(sel!(t:)).unwrap();
        slot.reload(&mut plugin, "large").unwrap();
        let methods = plugin.classes().into_iter().flat_map(Class::methods);
        assert_eq!(methods.count(), 1001);
        assert_ne!(last.class().instance_method(sel!(t:)).unwrap(), before);
        assert_eq!(msg_send![last, t: 1_u64 => u64], 2);
    });
}
