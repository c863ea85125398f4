//! What a move does that another actor could notice, and when two moves commute.

use std::num::NonZeroU32;

/// A use of the bytes `start..end` of something shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// Must be the same in every state. Objects that have no such name may share one.
    pub object: u64,
    pub start: u32,
    pub end: u32,
    pub is_write: bool,
    /// The model checks such accesses for data races.
    pub may_race: bool,
    /// It does not conflict with the accesses that have the same number, as additions do not.
    pub commutes_with: Option<NonZeroU32>,
    pub dependence: Dependence,
}

/// What an access conflicts with, besides the accesses that overlap it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dependence {
    Nothing,
    /// Opaque operations.
    Ordered,
    /// The same, and it claims something that leaves no mark on those that come second. So nobody
    /// may be put off for its move, while it is harmless in the future of another.
    Claim,
    /// It does not say what it is about, so it conflicts with all that is at least ordered. It may
    /// also leave no mark on those that come second, so only the first is sure to show a conflict.
    Opaque,
    /// Every move, even one that accesses nothing.
    Total,
}

impl Access {
    pub const OPAQUE: Self = Self::unnamed(Dependence::Opaque);
    pub const CLAIM: Self = Self::unnamed(Dependence::Claim);
    pub const TOTAL: Self = Self::unnamed(Dependence::Total);

    const fn unnamed(dependence: Dependence) -> Self {
        Self {
            object: 0,
            start: 0,
            end: 0,
            is_write: false,
            may_race: false,
            commutes_with: None,
            dependence,
        }
    }

    fn collides_with(&self, other: &Self) -> bool {
        self.object == other.object
            && (self.is_write || other.is_write)
            && self.start < other.end
            && other.start < self.end
            && (self.commutes_with.is_none() || self.commutes_with != other.commutes_with)
    }
}

/// The actors whose end is known to come first, a bit for each. The model assigns the bits.
pub type Ended = u64;

/// The accesses of a move, each with the ends that the move had waited for by then.
#[derive(Debug)]
pub(super) struct Footprint {
    pub accesses: Box<[(Access, Ended)]>,
    pub dependence: Dependence,
    /// A bit for each object, to rule most conflicts out at once.
    uses: u64,
    writes: u64,
}

impl Footprint {
    pub fn new(accesses: &[(Access, Ended)]) -> Self {
        let (mut dependence, mut uses, mut writes) = (Dependence::Nothing, 0, 0);
        for (access, _) in accesses {
            let bit = 1 << (access.object.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58);
            dependence = dependence.max(access.dependence);
            uses |= bit;
            writes |= if access.is_write { bit } else { 0 };
        }
        Self { accesses: accesses.into(), dependence, uses, writes }
    }

    /// Whether a later access by another actor may not commute with this move.
    pub fn conflicts_with_access(&self, other: &Access) -> bool {
        are_dependent(self.dependence, other.dependence)
            || self.accesses.iter().any(|it| it.0.collides_with(other))
    }

    pub fn conflicts_with(&self, other: &Self) -> bool {
        are_dependent(self.dependence, other.dependence) || self.has_collision(other, |_, _| true)
    }

    pub fn may_race_with(&self, other: &Self) -> bool {
        self.dependence.max(other.dependence) == Dependence::Total
            || self.has_collision(other, |mine, theirs| mine.may_race || theirs.may_race)
    }

    fn has_collision(&self, other: &Self, counts: impl Fn(&Access, &Access) -> bool) -> bool {
        self.writes & other.uses | self.uses & other.writes != 0
            && self.accesses.iter().any(|(mine, _)| {
                let mut theirs = other.accesses.iter();
                theirs.any(|(theirs, _)| mine.collides_with(theirs) && counts(mine, theirs))
            })
    }
}

fn are_dependent(a: Dependence, b: Dependence) -> bool {
    a.max(b) == Dependence::Total
        || a.max(b) == Dependence::Opaque && a.min(b) >= Dependence::Ordered
}
