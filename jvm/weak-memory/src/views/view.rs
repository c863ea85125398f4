//! What one holder knows of the writes that are kept.

use smallvec::SmallVec;

/// A write's number among those that are kept.
pub(super) type Slot = u32;

/// A set of slots. Its last word is never zero, so equal sets compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Slots(pub SmallVec<[u64; 2]>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct View {
    /// The writes that happen before it, or that a coherent read before it has seen.
    pub known: Slots,
    /// The writes that come before those, which it can no longer read.
    pub hidden: Slots,
    /// Of the writes that may be overtaken, those that come before it in the volatile order.
    pub before: Slots,
    /// Those, and the others of which it has learnt in any way.
    pub caused: Slots,
}

impl Slots {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, slot: Slot) -> bool {
        self.0.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 != 0)
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(ours, theirs)| ours & theirs != 0)
    }

    fn includes(&self, other: &Self) -> bool {
        self.0.len() >= other.0.len()
            && self.0.iter().zip(&other.0).all(|(ours, theirs)| theirs & !ours == 0)
    }

    pub fn insert(&mut self, slot: Slot) {
        let word = slot as usize / 64;
        self.extend_to(word + 1);
        self.0[word] |= 1 << (slot % 64);
    }

    pub fn remove(&mut self, slot: Slot) {
        if let Some(word) = self.0.get_mut(slot as usize / 64) {
            *word &= !(1 << (slot % 64));
        }
        self.trim();
    }

    /// Says whether it has grown.
    pub fn join(&mut self, other: &Self) -> bool {
        self.extend_to(other.0.len());
        let pairs = self.0.iter_mut().zip(&other.0);
        pairs.fold(false, |grows, (ours, &theirs)| {
            let old = std::mem::replace(ours, *ours | theirs);
            grows || old != *ours
        })
    }

    pub fn keep(&mut self, other: &Self) {
        self.0.truncate(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours &= theirs);
        self.trim();
    }

    pub fn subtract(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours &= !theirs);
        self.trim();
    }

    pub fn iter(&self) -> impl Iterator<Item = Slot> {
        (0..).zip(&self.0).flat_map(|(position, &word): (Slot, _)| {
            let rests =
                std::iter::successors(Some(word), |&rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |it| position * 64 + it.trailing_zeros())
        })
    }

    #[inline]
    fn extend_to(&mut self, words: usize) {
        if self.0.len() < words {
            self.0.resize(words, 0);
        }
    }

    fn trim(&mut self) {
        while self.0.last() == Some(&0) {
            self.0.pop();
        }
    }
}

impl FromIterator<Slot> for Slots {
    fn from_iter<I: IntoIterator<Item = Slot>>(slots: I) -> Self {
        let mut set = Self::default();
        slots.into_iter().for_each(|slot| set.insert(slot));
        set
    }
}

impl View {
    pub fn parts(&self) -> [&Slots; 4] {
        [&self.known, &self.hidden, &self.before, &self.caused]
    }

    pub fn parts_mut(&mut self) -> [&mut Slots; 4] {
        [&mut self.known, &mut self.hidden, &mut self.before, &mut self.caused]
    }

    pub fn is_empty(&self) -> bool {
        self.parts().into_iter().all(Slots::is_empty)
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.parts().into_iter().zip(other.parts()).all(|(ours, theirs)| ours.includes(theirs))
    }

    pub fn join(&mut self, other: &Self) {
        for (ours, theirs) in self.parts_mut().into_iter().zip(other.parts()) {
            ours.join(theirs);
        }
    }

    pub fn keep(&mut self, slots: &Slots) {
        self.parts_mut().into_iter().for_each(|it| it.keep(slots));
    }

    /// Its place in the volatile order, without what happens before it.
    pub fn order(&self) -> Self {
        Self { before: self.before.clone(), caused: self.caused.clone(), ..Self::default() }
    }

    pub fn causes(&self) -> Self {
        Self { caused: self.caused.clone(), ..Self::default() }
    }

    /// Whether the write comes before all that its holder does from now on.
    pub fn is_past(&self, slot: Slot) -> bool {
        self.known.contains(slot) || self.hidden.contains(slot)
    }
}
