//! The simulation, which knows no species by name.

#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::fmt;

use objrt::prelude::*;
use world::{Creature, HEIGHT, Species, WIDTH};

const HERD: usize = 3;

#[derive(Default)]
pub struct Meadow {
    herds: BTreeMap<Class, Vec<Id<Creature>>>,
}

impl Meadow {
    /// Gives each species of `plugin` a herd, unless it has one.
    pub fn stock(&mut self, plugin: &Plugin) {
        for class in plugin.classes_adopting(Protocol::of::<dyn Species>()) {
            let first = HERD * self.herds.len();
            let born = |number: usize| {
                let creature = class.instantiate([]).ok()?.downcast::<Creature>().ok()?;
                creature.walk(number as i32 * 17, number as i32 * 5);
                Some(creature)
            };
            self.herds
                .entry(class)
                .or_insert_with(|| (first..first + HERD).filter_map(born).collect());
        }
    }

    pub fn turn(&self) {
        self.herds.values().flatten().for_each(|creature| creature.live());
    }
}

fn glyph(creature: &Creature) -> char {
    creature.downcast_ref::<dyn Species>().map_or('?', Species::glyph)
}

impl fmt::Display for Meadow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = [['.'; WIDTH as usize]; HEIGHT as usize];
        for creature in self.herds.values().flatten() {
            let (x, y) = (creature.x().rem_euclid(WIDTH), creature.y().rem_euclid(HEIGHT));
            rows[y as usize][x as usize] = glyph(creature);
        }
        rows.iter().try_for_each(|row| writeln!(f, "{}", String::from_iter(row)))?;
        for eldest in self.herds.values().filter_map(|herd| herd.first()) {
            // No protocol promises this method, and an older plugin lacks it.
            let thought = msg_send![eldest, thought => Option<String>];
            let (glyph, class, age) = (glyph(eldest), eldest.class(), eldest.age());
            writeln!(f, "{glyph} {class:10} age {age:<5} {}", thought.unwrap_or_default())?;
        }
        Ok(())
    }
}
