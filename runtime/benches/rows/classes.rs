//! Questions about classes, and changes to them.

use std::ops::Deref;

use objrt::prelude::*;
use objrt_bench_subjects::*;

use crate::harness::Table;

pub fn subclass(superclass: Class) -> ClassBuilder {
    use std::sync::atomic::{AtomicUsize, Ordering};
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    ClassBuilder::new(format!("Built{}", COUNT.fetch_add(1, Ordering::Relaxed)), superclass)
}

pub fn register(builder: ClassBuilder) -> Class {
    builder.register().expect("the name is new and the methods fit")
}

pub fn instance(class: Class) -> Id<Object> {
    class.instantiate(vec![]).expect("the class has a default")
}

pub fn increment() -> Imp {
    imp!(|_: &Object, x: u64| -> u64 { x.wrapping_add(1) })
}

/// Sixty-four selectors, each with its own call site.
macro_rules! selectors {
    ($($name:ident)*) => {
        fn selectors() -> Vec<Sel> {
            vec![$(sel!($name:)),*]
        }

        fn send_each(object: &Object, mut x: u64) -> u64 {
            $(x = msg_send![object, $name: x => u64];)*
            x
        }

        fn send_each_to_next(objects: &[&Object; 64], mut x: u64) -> u64 {
            let [$($name),*] = objects;
            $(x = msg_send![$name, $name: x => u64];)*
            x
        }
    };
}

selectors! {
    a0 a1 a2 a3 a4 a5 a6 a7 b0 b1 b2 b3 b4 b5 b6 b7 c0 c1 c2 c3 c4 c5 c6 c7 d0 d1 d2 d3 d4 d5 d6 d7
    e0 e1 e2 e3 e4 e5 e6 e7 f0 f1 f2 f3 f4 f5 f6 f7 g0 g1 g2 g3 g4 g5 g6 g7 h0 h1 h2 h3 h4 h5 h6 h7
}

fn wide_class(selectors: &[Sel], imp: &Imp) -> Class {
    let add = |builder: ClassBuilder, &selector| builder.method(selector, imp.clone());
    register(selectors.iter().fold(subclass(Object::class()), add))
}

/// Picks from 256 objects, in the same sequence as the Objective-C side.
pub fn shuffled<T: Deref>(objects: &[T]) -> Vec<[&T::Target; 64]> {
    let mut state = 1_u64;
    let mut pick = |_| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        &*objects[(state >> 56) as usize]
    };
    (0..256).map(|_| std::array::from_fn(&mut pick)).collect()
}

fn resident_bytes() -> Result<f64, String> {
    let status = std::fs::read_to_string("/proc/self/status").map_err(|error| error.to_string())?;
    let kilobytes =
        |line: &str| line.strip_prefix("VmRSS:")?.strip_suffix("kB")?.trim().parse::<f64>().ok();
    Ok(1024.0 * status.lines().find_map(kilobytes).ok_or("the system gives no VmRSS")?)
}

pub fn rows(table: &mut Table) {
    let counter = Id::new(Counter::default());
    let (hit, miss) = (sel!(step:), sel!(fly));
    table.row("responds_to, hit", &*counter, move |this, x| x + u64::from(this.responds_to(hit)));
    table.row("responds_to, miss", &*counter, move |this, x| x + u64::from(this.responds_to(miss)));
    let root = Counter::class();
    for depth in [1, 50] {
        let deep = instance((0..depth).fold(root, |class, _| register(subclass(class))));
        table.row(&format!("is_kind_of, depth {depth}"), &*deep, move |this, x| {
            x + u64::from(this.is_kind_of(root))
        });
    }
    let name = "aSelectorThatIsThirtyTwoByteLong";
    table
        .row("selector by name, 32 bytes", &name, |name, x| x + Sel::new(name).name().len() as u64);
    table.row("class by name", &"Counter", |name, x| x + u64::from(Class::named(name).is_ok()));

    let (selectors, imp) = (selectors(), increment());
    let objects: Vec<_> = (0..256).map(|_| instance(wide_class(&selectors, &imp))).collect();
    let mut turn = 0;
    table.row("64 sends, 256 classes in order", &objects, move |objects, x| {
        turn += 1;
        send_each(&objects[turn % 256], x)
    });

    let mixed = shuffled(&objects);
    table.row("64 sends, 256 classes shuffled", &mixed, move |mixed, x| {
        turn += 1;
        send_each_to_next(&mixed[turn % 256], x)
    });

    let decrement = imp!(|_: &Object, x: u64| -> u64 { x.wrapping_sub(1) });
    let swizzled =
        register(subclass(root).method(sel!(left:), increment()).method(sel!(right:), decrement));
    table.row("exchange two methods, then send", &*instance(swizzled), |this, x| {
        swizzled.exchange_methods(sel!(left:), sel!(right:)).expect("they match");
        msg_send![this, left: x => u64]
    });

    let base = register(subclass(root));
    let leaves: Vec<_> = (0..256).map(|_| instance(register(subclass(base)))).collect();
    leaves.iter().for_each(|leaf| _ = msg_send![leaf, step: 0_u64 => u64]);
    table.row("add a method above 256 subclasses, then send", &*leaves[255], |this, x| {
        turn += 1;
        base.add_method(Sel::new(&format!("added{turn}:")), imp.clone())
            .expect("the selector is new");
        msg_send![this, step: x => u64]
    });
    table.measured("memory of a 64-method class, in bytes", || {
        let before = resident_bytes()?;
        (0..2000).for_each(|x| _ = send_each(&instance(wide_class(&selectors, &imp)), x));
        Ok((resident_bytes()? - before) / 2000.0)
    });
    table.row("build a 64-method class and send each once", &(), |(), x| {
        send_each(&instance(wide_class(&selectors, &imp)), x)
    });
}
