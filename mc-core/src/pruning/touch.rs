//! What a move does that another actor could notice, and when two moves commute.

/// A use of the bytes `start..end` of something shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Touch {
    /// Must be the same in every state. Objects that have no such name may share one.
    pub object: u64,
    pub start: u32,
    pub end: u32,
    pub is_write: bool,
    /// The model checks such touches for data races.
    pub may_race: bool,
    pub reach: Reach,
}

/// What a touch conflicts with, besides the touches that overlap it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reach {
    Nothing,
    /// Opaque operations.
    Ordered,
    /// It does not say what it is about, so it conflicts with all that is at least ordered. It may
    /// also leave no mark on those that come second, so only the first is sure to show a conflict.
    Opaque,
    /// Every move, even one that touches nothing.
    Total,
}

impl Touch {
    pub const OPAQUE: Self = Self::unnamed(Reach::Opaque);
    pub const TOTAL: Self = Self::unnamed(Reach::Total);

    const fn unnamed(reach: Reach) -> Self {
        Self { object: 0, start: 0, end: 0, is_write: false, may_race: false, reach }
    }

    fn collides_with(&self, other: &Self) -> bool {
        self.object == other.object
            && (self.is_write || other.is_write)
            && self.start < other.end
            && other.start < self.end
    }
}

/// The actors whose end is known to come first, a bit for each. The model assigns the bits.
pub type Ended = u64;

/// The touches of a move, each with the ends that the move had waited for by then.
#[derive(Debug)]
pub(super) struct Effects {
    pub touches: Box<[(Touch, Ended)]>,
    pub reach: Reach,
    /// A bit for each object, to rule most conflicts out at once.
    uses: u64,
    writes: u64,
}

impl Effects {
    pub fn new(touches: &[(Touch, Ended)]) -> Self {
        let (mut reach, mut uses, mut writes) = (Reach::Nothing, 0, 0);
        for (touch, _) in touches {
            let bit = 1 << (touch.object.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58);
            reach = reach.max(touch.reach);
            uses |= bit;
            writes |= if touch.is_write { bit } else { 0 };
        }
        Self { touches: touches.into(), reach, uses, writes }
    }

    /// Whether a later touch by another actor may not commute with this move.
    pub fn conflicts_with_touch(&self, other: &Touch) -> bool {
        reaches(self.reach, other.reach) || self.touches.iter().any(|it| it.0.collides_with(other))
    }

    pub fn conflicts_with(&self, other: &Self) -> bool {
        reaches(self.reach, other.reach) || self.has_collision(other, |_, _| true)
    }

    pub fn may_race_with(&self, other: &Self) -> bool {
        self.reach.max(other.reach) == Reach::Total
            || self.has_collision(other, |mine, theirs| mine.may_race || theirs.may_race)
    }

    fn has_collision(&self, other: &Self, counts: impl Fn(&Touch, &Touch) -> bool) -> bool {
        self.writes & other.uses | self.uses & other.writes != 0
            && self.touches.iter().any(|(mine, _)| {
                let mut theirs = other.touches.iter();
                theirs.any(|(theirs, _)| mine.collides_with(theirs) && counts(mine, theirs))
            })
    }
}

fn reaches(a: Reach, b: Reach) -> bool {
    a.max(b) == Reach::Total || a.max(b) == Reach::Opaque && a.min(b) >= Reach::Ordered
}
