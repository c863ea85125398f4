//! The ways in which an execution may depart from a plain one.

use std::ops::{BitAnd, BitOr, Sub};

use serde::{Deserialize, Serialize};

/// Something that a real JVM may do, and a plain execution does not. Rounds add them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Perturbation {
    /// The clock moves although a thread could run.
    Stall,
    /// A short sleep ends although a thread could run.
    Sleep,
    /// A timed wait expires at any moment.
    Timeout,
    SpuriousWakeup,
    /// A weakly reachable referent is gone.
    Collection,
    /// An unseeded draw is a choice.
    Random,
    /// A read sees an earlier write, or a weak compare-and-set fails for no reason.
    Reordering,
    /// There are more of them.
    Processors,
    /// What nobody can enumerate follows from another seed.
    Arbitrary,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Perturbation>", into = "Vec<Perturbation>")]
pub struct Perturbations(u16);

/// What is in force in an execution. Traces store it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Round {
    pub perturbations: Perturbations,
    /// The prefix ends at the first occasion for one of these, so that the search can choose there.
    pub ends_prefix: Perturbations,
    /// That of [`Perturbation::Arbitrary`], or zero.
    pub seed: u32,
}

/// How one execution has departed from a plain one.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub perturbations: Perturbations,
    /// All its stalls together, in nanoseconds.
    pub stall: u64,
    /// The names of the threads that the first stall holds up.
    pub stalled: Vec<String>,
}

impl Perturbation {
    pub const ALL: [Self; 9] = [
        Self::Stall,
        Self::Sleep,
        Self::Timeout,
        Self::SpuriousWakeup,
        Self::Collection,
        Self::Random,
        Self::Reordering,
        Self::Processors,
        Self::Arbitrary,
    ];
}

impl Perturbations {
    pub const NONE: Self = Self(0);
    /// These hold for a whole execution, its prefix included.
    pub const SETTINGS: Self =
        Self::NONE.with(Perturbation::Processors).with(Perturbation::Arbitrary);

    #[inline]
    pub fn contains(self, one: Perturbation) -> bool {
        self & Self::NONE.with(one) != Self::NONE
    }

    #[inline]
    pub const fn with(self, one: Perturbation) -> Self {
        Self(self.0 | 1 << one as u16)
    }

    pub fn without(self, one: Perturbation) -> Self {
        self - Self::NONE.with(one)
    }

    #[inline]
    pub fn insert(&mut self, one: Perturbation) {
        *self = self.with(one);
    }

    /// Those that happen at some points of an execution, where a search or a sampler chooses.
    pub fn choices(self) -> Self {
        self - Self::SETTINGS
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn iter(self) -> impl Iterator<Item = Perturbation> {
        Perturbation::ALL.into_iter().filter(move |&one| self.contains(one))
    }
}

impl BitOr for Perturbations {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Perturbations {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Perturbations {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Perturbation> for Perturbations {
    fn from_iter<I: IntoIterator<Item = Perturbation>>(all: I) -> Self {
        all.into_iter().fold(Self::NONE, Self::with)
    }
}

impl From<Vec<Perturbation>> for Perturbations {
    fn from(all: Vec<Perturbation>) -> Self {
        all.into_iter().collect()
    }
}

impl From<Perturbations> for Vec<Perturbation> {
    fn from(set: Perturbations) -> Self {
        set.iter().collect()
    }
}

impl Round {
    /// The settings that only one of the two has.
    pub fn other_settings_than(self, other: Self) -> Perturbations {
        Perturbations(self.perturbations.0 ^ other.perturbations.0) & Perturbations::SETTINGS
    }

    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}
