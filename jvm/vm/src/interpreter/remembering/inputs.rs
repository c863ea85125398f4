//! All that a stretch depends on, and the test of whether it is the same again.

use super::numbering::{Number, Numbering};
use crate::class::LocationId;
use crate::context::Context;
use crate::header;
use crate::heap::{Heap, flags};
use crate::memory::Mode;
use crate::thread::Frame;
use crate::value::{Ref, Value};

/// A register, counted from the first of the frame in which a stretch begins. It wraps around for
/// those of the callers.
pub(super) type Offset = u32;

#[derive(Default)]
pub(super) struct Inputs {
    /// The top frame, and then each that is returned to.
    pub frames: Vec<Frame>,
    pub registers: Vec<(Offset, u64)>,
    /// In the order of reading, so a holder has its number before it is needed.
    pub links: Vec<Link>,
    /// That of the object with the number one comes first.
    pub shapes: Vec<Shape>,
    /// In the order of their objects.
    pub words: Words,
    pub conditions: Vec<Condition>,
}

/// A reference, and where it is.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// An object, [`Link::REGISTER`] or [`Link::CONSTANT`].
    pub holder: Number,
    /// A word, an [`Offset`] or an address.
    pub place: u32,
    pub target: Number,
}

/// What the interpreter can tell of an object without reading a field or an element.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    class: u32,
    /// [`Shape::NO_LENGTH`] for an instance.
    length: u32,
    is_shared: bool,
}

/// Some words of some objects. None is a reference.
#[derive(Default)]
pub(super) struct Words {
    runs: Vec<Run>,
    values: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Run {
    object: Number,
    start: u32,
    length: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Condition {
    /// The class of this mirror is initialised, and its uses are not followed.
    Ready(Ref),
    /// Whether the runtime wants to hear of such plain accesses to shared objects.
    Watch(LocationId, Mode, bool),
    /// A monitor holds the number of its thread.
    Thread(usize),
    Holds(Test),
}

#[derive(Clone, Copy)]
pub(super) struct Test(pub fn(&Context) -> bool);

/// The first input that differs, and a digest of what is there instead.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Difference {
    pub input: Input,
    pub found: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Input {
    Frame(u32),
    Register(u32),
    Condition(u32),
    Link(u32),
    Word(u32),
    /// The thread has too few ticks or frames left.
    Room,
}

impl Inputs {
    /// Numbers the objects, if all is as it was. The comparisons are added to `work`.
    pub fn compare(
        &self,
        cx: &Context,
        numbering: &mut Numbering,
        work: &mut u64,
    ) -> Result<(), Difference> {
        let (stack, heap) = (&cx.running.stack, &cx.state.heap);
        let differ = |input, found| Err(Difference { input, found });
        let mut frames = stack.frames.iter().rev();
        for (position, wanted) in (0..).zip(&self.frames) {
            let found = frames.next().map(identity);
            if found != Some(identity(wanted)) {
                let digest = found.map_or(0, |(body, rest)| (body as u64).rotate_left(24) ^ rest);
                return differ(Input::Frame(position), digest);
            }
        }
        let register = |at: Offset| stack.registers[stack.top().base.wrapping_add(at) as usize];
        *work += (self.frames.len() + self.registers.len() + self.conditions.len()) as u64;
        for (position, &(offset, bits)) in (0..).zip(&self.registers) {
            if register(offset) != bits {
                return differ(Input::Register(position), register(offset));
            }
        }
        if let Some(position) = self.conditions.iter().position(|it| !it.holds(cx)) {
            return differ(Input::Condition(position as u32), cx.running.thread as u64);
        }
        numbering.begin(heap.address_limit());
        let (mut runs, mut words_before) = (self.words.runs().peekable(), 0);
        for (position, &Link { holder, place, target }) in (0..).zip(&self.links) {
            *work += 2;
            let object = match holder {
                Link::REGISTER => Ref::from_register(register(place)),
                Link::CONSTANT if heap.has(Ref(place)) => Ref(place),
                Link::CONSTANT => return differ(Input::Link(position), u64::MAX),
                _ => Ref(heap.word(numbering.object(holder), place)),
            };
            match numbering.number_of(object) {
                Some(number) if number == target => continue,
                Some(number) => return differ(Input::Link(position), number.into()),
                None if target == numbering.next()
                    && self.shapes[target as usize - 1].fits(heap, object) => {}
                None => return differ(Input::Link(position), Shape::of(heap, object).digest()),
            }
            numbering.add(object);
            while let Some((_, start, wanted)) = runs.next_if(|it| it.0 == target) {
                *work += Words::work_of_run(wanted.len());
                let found = &heap.content(object)[start..][..wanted.len()];
                if let Some(at) = first_difference(found, wanted) {
                    return differ(Input::Word((words_before + at) as u32), found[at].into());
                }
                words_before += wanted.len();
            }
        }
        debug_assert!(runs.next().is_none(), "the runs are in the order of their objects");
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.frames)
            + bytes_of(&self.registers)
            + bytes_of(&self.links)
            + bytes_of(&self.shapes)
            + bytes_of(&self.conditions)
            + self.words.bytes()
    }

    pub fn shrink(&mut self) {
        self.registers.shrink_to_fit();
        self.links.shrink_to_fit();
        self.shapes.shrink_to_fit();
    }
}

/// All of a frame but its registers and where they are, which follows from the frames below it.
fn identity(&Frame { body, pc, base: _, result, flags }: &Frame) -> (usize, u64) {
    let rest = u64::from(pc) << 32 | u64::from(result) << 16 | u64::from(flags);
    (std::ptr::from_ref(body).addr(), rest)
}

#[inline(always)]
fn first_difference(found: &[u32], wanted: &[u32]) -> Option<usize> {
    /// Up to here a loop is faster than a call of `memcmp`.
    const SHORT: usize = 8;
    if wanted.len() > SHORT && found == wanted {
        return None;
    }
    found.iter().zip(wanted).position(|(found, wanted)| found != wanted)
}

pub(super) fn bytes_of<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}

impl Link {
    pub const REGISTER: Number = Number::MAX;
    pub const CONSTANT: Number = Number::MAX - 1;
}

impl Shape {
    const NO_LENGTH: u32 = u32::MAX;

    pub fn of(heap: &Heap, object: Ref) -> Self {
        let class = heap.class_of(object);
        let length =
            if class.is_array() { heap.word(object, header::LENGTH) } else { Self::NO_LENGTH };
        Self { class: class.id, length, is_shared: heap.is_shared(object) }
    }

    #[inline(always)]
    fn fits(self, heap: &Heap, object: Ref) -> bool {
        let slot = heap.slot(object);
        let word = |at: u32| heap.arena()[(slot.start + at) as usize];
        word(header::CLASS) == self.class
            && (slot.flags & flags::SHARED != 0) == self.is_shared
            && (self.length == Self::NO_LENGTH || word(header::LENGTH) == self.length)
    }

    /// It differs from each [`Number`].
    fn digest(self) -> u64 {
        (u64::from(self.class + 1) << 1 | u64::from(self.is_shared)) << 32 | u64::from(self.length)
    }
}

impl Words {
    /// Each is an object, a word and a value. Neighbours must follow each other.
    pub fn of(words: impl Iterator<Item = (Number, u32, u32)>) -> Self {
        let (mut runs, mut values) = (Vec::<Run>::new(), Vec::new());
        for (object, word, value) in words {
            match runs.last_mut() {
                Some(run) if run.object == object && run.start + run.length == word => {
                    run.length += 1
                }
                _ => runs.push(Run { object, start: word, length: 1 }),
            }
            values.push(value);
        }
        runs.shrink_to_fit();
        values.shrink_to_fit();
        Self { runs, values }
    }

    /// Each is an object, its first word and the values.
    #[inline]
    pub fn runs(&self) -> impl Iterator<Item = (Number, usize, &[u32])> {
        let mut rest = self.values.as_slice();
        self.runs.iter().map(move |run| {
            let values;
            (values, rest) = rest.split_at(run.length as usize);
            (run.object, run.start as usize, values)
        })
    }

    /// To compare or to copy them all, in the time of an instruction.
    pub fn work(&self) -> u64 {
        self.runs.len() as u64 + Self::work_of_run(self.values.len())
    }

    pub fn work_of_run(words: usize) -> u64 {
        2 + words as u64 / 16
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.runs) + bytes_of(&self.values)
    }
}

impl Condition {
    pub fn holds(self, cx: &Context) -> bool {
        match self {
            Self::Ready(mirror) => cx.is_ready(mirror),
            Self::Watch(location, mode, is_wanted) => {
                cx.running.watched_reads.wants_plain(location, mode) == is_wanted
            }
            Self::Thread(number) => cx.running.thread == number,
            Self::Holds(Test(test)) => test(cx),
        }
    }
}

/// At worst, a test is made twice.
impl PartialEq for Test {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::fn_addr_eq(self.0, other.0)
    }
}
