//! The parts of memory whose earlier writes a read may see. Only those pay for weak memory.

use std::collections::BTreeSet;
use std::ops::Bound;

use rustc_hash::{FxHashMap, FxHashSet};
use vm::{Access, LocationId, Order, Program};

/// The label of all writes to a location that are not told apart.
pub const ANY_METHOD: u32 = u32::MAX;

const NEW: &str = "new ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reorderable {
    /// Arrays of one class have too little in common, so their plain writes go by the id of the
    /// method that makes them.
    Writes(LocationId, u32),
    /// What the objects of the class with this id hold when they are first shared.
    Initial(u32),
    /// The volatile writes to a location, so that a volatile access that runs later may come first.
    Overtaken(LocationId),
    /// The plain reads of one variable by one thread, so that the second may see an earlier write
    /// than the first. A failure that can do without is likelier, so this comes last.
    Reads,
}

/// It is fixed for the length of an execution, or a pick would mean something else in a replay.
/// It goes by names, since the classes of a trace have not been loaded when that is read.
#[derive(Clone, Default)]
pub struct Reordered {
    pub names: BTreeSet<String>,
    answers: FxHashMap<Reorderable, bool>,
    /// How many members it was made of.
    made_of: usize,
}

/// For a write that the method with this id makes.
pub(crate) fn label_of_write(access: Access, method: u32) -> u32 {
    if access.element_size != 0 && access.order == Order::Plain { method } else { ANY_METHOD }
}

impl Reorderable {
    fn name(self, program: &Program) -> String {
        match self {
            Self::Writes(location, ANY_METHOD) => program.location(location).to_string(),
            Self::Writes(location, method) => {
                let (array, method) =
                    (program.location(location), program.methods[method as usize]);
                format!("{array} in {:?}.{}", method.class, method.name)
            }
            Self::Initial(class) => format!("{NEW}{:?}", program.class(class)),
            Self::Overtaken(location) => format!("volatile {}", program.location(location)),
            Self::Reads => "plain reads".to_owned(),
        }
    }
}

impl Reordered {
    pub fn of_names(names: BTreeSet<String>) -> Self {
        Self { names, ..Self::default() }
    }

    /// Whether it has any [`Reorderable::Initial`].
    pub(crate) fn has_initial(&self) -> bool {
        let from = (Bound::Included(NEW), Bound::Unbounded);
        self.names.range::<str, _>(from).next().is_some_and(|it| it.starts_with(NEW))
    }

    /// For a set that only grows.
    #[inline]
    pub fn lags_behind(&self, members: &FxHashSet<Reorderable>) -> bool {
        self.made_of < members.len()
    }

    /// Says whether that has changed it.
    pub fn catch_up(&mut self, program: &Program, members: &FxHashSet<Reorderable>) -> bool {
        let lags = self.lags_behind(members);
        if lags {
            *self = Self::of_names(members.iter().map(|it| it.name(program)).collect());
            self.made_of = members.len();
        }
        lags
    }

    #[inline]
    pub(crate) fn contains(&mut self, program: &Program, wanted: Reorderable) -> bool {
        *self.answers.entry(wanted).or_insert_with(|| self.names.contains(&wanted.name(program)))
    }
}
