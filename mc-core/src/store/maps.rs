//! Interns sparse maps, as Patricia tries with eight branches.
//!
//! A node branches on one octal digit of the keys, which agree on all digits above it. A leaf
//! branches on the last digit and holds values. Any other node holds at least two maps. So the
//! content of a map decides its shape, and interning the nodes gives equal maps one id.

use super::runs::{Run, Runs};
use super::table::{Table, mix};

const DIGIT_BITS: u32 = 3;
const BRANCHES: usize = 1 << DIGIT_BITS;

/// A node is stored as its prefix and the branches that it has, under the label
/// `shift << BRANCHES | present`.
const HEADER: usize = 1;

type Change = (u32, Option<u32>);

/// Interns sparse maps from word to word, as tries that share their unchanged parts.
#[derive(Clone)]
pub struct Maps {
    /// Node `n` is the root of map `n + 1`.
    nodes: Table<Runs>,
    /// Recent results of one change: the map, the key, the value plus one or zero, and the result.
    /// Even a new map is mostly made of changes that its parts have seen before.
    recent: Box<[[u32; 4]]>,
}

const RECENT: usize = 2048;

impl Default for Maps {
    fn default() -> Self {
        // All zeroes are true: a removal leaves the empty map empty.
        Self { nodes: Table::default(), recent: vec![[0; 4]; RECENT].into() }
    }
}

impl Maps {
    pub const EMPTY: u32 = 0;

    /// The map after setting (`Some`) or removing (`None`) each of the distinct keys in `changes`,
    /// which it may reorder. The cost follows the changes, not the size of the map.
    pub fn update(&mut self, map: u32, changes: &mut [(u32, Option<u32>)]) -> u32 {
        changes.sort_unstable_by_key(|&(key, _)| key);
        debug_assert!(changes.windows(2).all(|pair| pair[0].0 != pair[1].0), "a key is repeated");
        self.apply(map, changes)
    }

    #[inline]
    fn apply(&mut self, map: u32, changes: &[Change]) -> u32 {
        let (key, value) = match *changes {
            [(key, value)] if value != Some(u32::MAX) => (key, value),
            _ => return self.apply_anew(map, changes),
        };
        let question = [map, key, value.map_or(0, |value| value + 1)];
        let place = mix(bytemuck::cast([map, key]), u64::from(question[2]) << 16) as usize % RECENT;
        if self.recent[place][..3] != question {
            self.recent[place] = [map, key, question[2], self.apply_anew(map, changes)];
        }
        self.recent[place][3]
    }

    fn apply_anew(&mut self, map: u32, changes: &[Change]) -> u32 {
        let (Some(&(first, _)), Some(&(last, _))) = (changes.first(), changes.last()) else {
            return map;
        };
        let changed = Span::covering(first, last, 0);
        let span = self.span(map).map_or(changed, |own| own.join(changed));
        let mut branches = self.branches(map, span);
        let mut is_changed = false;
        for group in changes.chunk_by(|a, b| span.digit(a.0) == span.digit(b.0)) {
            let (key, value) = group[0];
            let old = branches.get(span.digit(key));
            let new = if span.is_leaf() {
                value
            } else {
                Some(self.apply(old.unwrap_or(Self::EMPTY), group)).filter(|&it| it != Self::EMPTY)
            };
            is_changed |= new != old;
            branches.set(span.digit(key), new);
        }
        if is_changed { self.intern(span, &branches) } else { map }
    }

    /// Appends the changes that turn `from` into `to`, in the order of their keys.
    pub fn difference(&self, from: u32, to: u32, changes: &mut Vec<(u32, Option<u32>)>) {
        if from == to {
            return;
        }
        let spans = self.span(from).into_iter().chain(self.span(to));
        let span = spans.reduce(Span::join).expect("only one of two different maps can be empty");
        let (old, new) = (self.branches(from, span), self.branches(to, span));
        for digit in digits(old.differences(&new)) {
            if span.is_leaf() {
                changes.push((span.prefix | digit as u32, new.get(digit)));
            } else {
                self.difference(old.words[digit], new.words[digit], changes);
            }
        }
    }

    pub fn memory(&self) -> usize {
        self.nodes.memory()
    }

    pub fn is_nearly_full(&self) -> bool {
        self.nodes.is_nearly_full()
    }

    #[inline]
    fn span(&self, map: u32) -> Option<Span> {
        let node = self.nodes.keys().get(map.checked_sub(1)?);
        Some(Span { prefix: node.words[0], shift: node.label >> BRANCHES })
    }

    /// `map` as a node over `span`, which must cover it.
    #[inline]
    fn branches(&self, map: u32, span: Span) -> Branches {
        let mut branches = Branches::default();
        let Some(own) = self.span(map) else { return branches };
        if own.shift == span.shift {
            let node = self.nodes.keys().get(map - 1);
            branches.present = node.label as u8;
            for (digit, &word) in digits(branches.present).zip(&node.words[HEADER..]) {
                branches.words[digit] = word;
            }
        } else {
            branches.set(span.digit(own.prefix), Some(map));
        }
        branches
    }

    #[inline]
    fn intern(&mut self, span: Span, branches: &Branches) -> u32 {
        let mut node = [0; HEADER + BRANCHES];
        node[0] = span.prefix;
        let label = span.shift << BRANCHES | u32::from(branches.present);
        let mut length = HEADER;
        for digit in digits(branches.present) {
            node[length] = branches.words[digit];
            length += 1;
        }
        match node[HEADER..length] {
            [] => Self::EMPTY,
            [only] if !span.is_leaf() => only,
            _ => self.nodes.intern(Run { label, words: &node[..length] }) + 1,
        }
    }
}

/// The keys that a node can hold: those that agree with `prefix` above the digit at bit `shift`.
#[derive(Clone, Copy)]
struct Span {
    prefix: u32,
    shift: u32,
}

impl Span {
    /// The smallest span that holds both keys and has at least this shift.
    fn covering(a: u32, b: u32, least_shift: u32) -> Self {
        let shift = least_shift.max(((a ^ b) | 1).ilog2() / DIGIT_BITS * DIGIT_BITS);
        Self { prefix: a & (u32::MAX << DIGIT_BITS << shift), shift }
    }

    fn join(self, other: Self) -> Self {
        Self::covering(self.prefix, other.prefix, self.shift.max(other.shift))
    }

    fn digit(self, key: u32) -> usize {
        (key >> self.shift) as usize % BRANCHES
    }

    fn is_leaf(self) -> bool {
        self.shift == 0
    }
}

/// The values or maps of a node, by digit.
#[derive(Default)]
struct Branches {
    /// A bit for each digit.
    present: u8,
    /// `Maps::EMPTY` where absent.
    words: [u32; BRANCHES],
}

impl Branches {
    fn get(&self, digit: usize) -> Option<u32> {
        (self.present >> digit & 1 == 1).then_some(self.words[digit])
    }

    fn set(&mut self, digit: usize, word: Option<u32>) {
        self.present = self.present & !(1 << digit) | u8::from(word.is_some()) << digit;
        self.words[digit] = word.unwrap_or(Maps::EMPTY);
    }

    /// A bit for each digit at which the two differ.
    fn differences(&self, other: &Self) -> u8 {
        let differs = |digit: usize| u8::from(self.words[digit] != other.words[digit]) << digit;
        (0..BRANCHES).fold(self.present ^ other.present, |bits, digit| bits | differs(digit))
    }
}

/// The digits whose bits are set, in rising order.
fn digits(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let digit = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(digit)
    })
}
