//! A call from Lua through the bridge, beside the same call to a hand-written `UserData` method.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use mlua::prelude::*;
use objrt::prelude::*;

const CALLS: u32 = 100_000;
const ROUNDS: usize = 25;

#[objc_class]
#[derive(Default)]
struct Counter {
    count: AtomicU64,
}

#[objc_class]
impl Counter {
    fn count(&self) -> u64 {
        self.count.load(Relaxed)
    }

    fn add(&self, step: u32) -> u64 {
        self.count.store(self.count() + u64::from(step), Relaxed);
        self.count()
    }

    fn label(&self, text: &str, scale: f32) -> String {
        text.repeat(scale as usize)
    }

    fn sum(&self, steps: Vec<u32>) -> u32 {
        steps.iter().sum()
    }
}

struct ByHand(Id<Counter>);

impl LuaUserData for ByHand {
    fn add_methods<M: LuaUserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("count", |_, this, ()| Ok(this.0.count()));
        methods.add_method("add", |_, this, step: u32| Ok(this.0.add(step)));
        methods.add_method("label", |_, this, (text, scale): (LuaBorrowedStr, f32)| {
            Ok(this.0.label(&text, scale))
        });
        methods.add_method("sum", |_, this, steps: Vec<u32>| Ok(this.0.sum(steps)));
    }
}

fn main() -> LuaResult<()> {
    let lua = objrt_lua::start(vec![(Counter::class(), &["add", "count", "label", "sum"])])?;
    let subjects = [ByHand(Id::default()).into_lua(&lua)?, lua.load("Counter:new()").eval()?];
    println!("{:28} {:>10} {:>10} {:>6}", "ns a call", "by hand", "bridge", "ratio");
    let filter = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    let calls = ["count()", "add(1)", "label('ab', 2.5)", "sum(steps)"];
    for call in calls.into_iter().filter(|call| call.contains(&filter)) {
        let source = format!(
            "local it, steps = ..., {{1, 2, 3, 4, 5, 6, 7, 8}} for _ = 1, {CALLS} do it:{call} end"
        );
        let (run, mut best) = (lua.load(source).into_function()?, [f64::INFINITY; 2]);
        for _ in 0..ROUNDS {
            for (best, subject) in best.iter_mut().zip(&subjects) {
                let start = Instant::now();
                run.call::<()>(subject)?;
                *best = best.min(start.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS));
            }
        }
        println!("{call:28} {:10.1} {:10.1} {:6.2}", best[0], best[1], best[1] / best[0]);
    }
    Ok(())
}
