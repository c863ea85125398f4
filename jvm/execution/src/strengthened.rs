//! The locations that a check treats as volatile, to find out whether that would repair a program.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use vm::{LocationId, Program};

/// It goes by names, since it is chosen before the classes are loaded.
#[derive(Clone, Default)]
pub struct Strengthened {
    names: BTreeSet<String>,
    answers: FxHashMap<LocationId, bool>,
}

impl Strengthened {
    pub fn of_names(names: BTreeSet<String>) -> Self {
        Self { names, ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn contains(&mut self, program: &Program, location: LocationId) -> bool {
        !self.names.is_empty() && self.look_up(program, location)
    }

    #[inline(never)]
    fn look_up(&mut self, program: &Program, location: LocationId) -> bool {
        let is_named = || self.names.contains(&program.location(location).to_string());
        *self.answers.entry(location).or_insert_with(is_named)
    }
}
