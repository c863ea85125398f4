//! Takes down what the threads of a replay do, as the user's code sees it: all that happens inside
//! a library belongs to the user's call. It is put into words at the end, when it is known what
//! matters and what the objects are called.
//!
//! Once a library's code runs, a second narration follows that too, in case the cause lies there.

mod attention;
mod calls;
mod dependence;
mod listening;
mod locks;
mod memory;
mod table;
mod thinning;
mod wording;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

pub(crate) use attention::Attention;
use calls::OpenCall;
use classfile::MemberRef;
use execution::Perturbation;
pub(crate) use memory::{Made, Memory, Missed, Signal, Staleness};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use trace::Schedule;
use vm::{ClassRef, CodePlace, Mode, Ref, StackFrame, Vm};
pub(crate) use wording::{Narrator, STALE};

use crate::focus::Focus;
use crate::naming::{Datum, Sightings, Slot};

/// A step may be a long computation, of which so many of the first and the last events are kept.
const FIRST_EVENTS_OF_A_STEP: usize = 200;
const LAST_EVENTS_OF_A_STEP: usize = 800;

/// Of more slots and throwables than these, the earlier ones are forgotten.
const MAX_SLOTS: usize = 100_000;
const MAX_THROWABLES: usize = 10_000;

/// The offset that stands for an object as a whole: its lock, or all that a library keeps in it.
const WHOLE: u32 = u32::MAX;

/// They rise with time.
pub(crate) type EntryId = u64;

#[derive(Clone, Default)]
pub(crate) struct Narration {
    pub focus: Focus,
    /// The same execution with the libraries in focus. `None` while none of them has run.
    pub closer: Option<Box<Narration>>,
    /// How many events of the VM it has heard.
    time: u64,
    pub sightings: Sightings,
    pub attention: Attention,
    /// `None` unless reads may be stale.
    pub memory: Option<Memory>,
    /// The fields whose values the replay does not keep.
    pub sliced: BTreeSet<String>,
    /// The VM's ticks at the first step, and the steps that preempt a thread.
    first_tick: u64,
    preemptions: Vec<usize>,
    /// The number of the thread that ran last.
    running: Option<usize>,
    /// What happens now is not taken down.
    is_skipping: bool,
    /// The first event since anything was skipped. An earlier write need not be the last.
    unbroken_since: EntryId,
    events: BTreeMap<EntryId, Entry>,
    next_id: EntryId,
    /// How many steps have begun, and whether the last is one of the clock.
    steps: usize,
    is_clocks_step: bool,
    /// The schedule is over, and threads run only to show what they wait for.
    is_probing: bool,
    /// How many events this step has had, and those of them that may make room for later ones.
    step_events: usize,
    recent: VecDeque<EntryId>,
    traffic: FxHashMap<Slot, Traffic>,
    /// For each thread's number, the calls of its user's frames, the outermost first.
    open_calls: FxHashMap<usize, Vec<OpenCall>>,
    threads: FxHashMap<Ref, Participant>,
    /// How many of them have had each name.
    namesakes: FxHashMap<String, usize>,
    /// The throwables that have reached the user's code.
    thrown: FxHashSet<Ref>,
    /// The throwable that nothing caught, then its causes.
    pub fatal: Vec<Ref>,
}

/// A thread that has had an event.
#[derive(Clone)]
struct Participant {
    /// That of its first move. Threads of one name are told apart by a number.
    name: String,
    last_event: EntryId,
    has_run: bool,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub id: EntryId,
    /// When it began, by a count that a narration shares with its closer one.
    pub time: u64,
    /// Null for the clock.
    pub thread: Ref,
    /// The index of its step in the schedule. `None` if it comes of probing the threads at the end.
    pub step: Option<usize>,
    /// The innermost frames in focus, or else the method reference that the thread is in.
    pub places: SmallVec<[CodePlace; 2]>,
    pub what: What,
}

#[derive(Clone)]
pub(crate) enum What {
    Access(OwnAccess),
    /// A call into a library begins, or goes on after other events.
    InCall(Arc<Call>, Doings),
    Return(Arc<Call>, Option<Datum>),
    /// A throwable first reaches the user's code, out of a call into a library or not.
    Throw(Option<Arc<Call>>, Ref),
    Catch(Ref),
    Lock(Ref),
    Unlock(Ref),
    BlockOnMonitor(Ref),
    BlockOnClass(ClassRef),
    /// Its step ends though it could go on.
    Pause,
    Phrase(String),
    /// The middle of a long step has been dropped here.
    Gap,
    /// Anything may have happened here, in the event's thread or else in several.
    Omission {
        is_of_several: bool,
    },
}

/// An access that the user's code makes itself.
#[derive(Clone, Copy)]
pub(crate) struct OwnAccess {
    pub slot: Slot,
    pub mode: Mode,
    pub value: Datum,
    pub is_volatile: bool,
    pub is_final: bool,
    /// It has read an earlier write than the latest, and `value` is what it saw.
    pub is_stale: bool,
    /// The last write before it.
    pub source: Option<EntryId>,
}

pub(crate) struct Call {
    /// That of its first event.
    pub id: EntryId,
    pub callee: MemberRef,
    /// `None` for a static method. Null if it is null, or not known.
    pub receiver: Option<Ref>,
    /// Those of a call that began before the first step need not be known.
    pub arguments: Vec<Option<Datum>>,
}

/// What a library has done for a call.
#[derive(Clone, Default)]
pub(crate) struct Doings {
    slots: SmallVec<[Slot; 4]>,
    pub writes: bool,
    /// One of its reads has seen an earlier write than the latest.
    is_stale: bool,
    /// The last write, by another call or by the user's code, to anything that it has read.
    pub source: Option<EntryId>,
    /// It matters, whatever other threads do.
    synchronizes: bool,
    blocks: bool,
    remarks: Vec<String>,
    /// It notifies its receiver, which wakes these or nobody.
    pub wakes: Option<Option<String>>,
}

#[derive(Clone, Copy)]
struct Traffic {
    first_thread: Ref,
    has_other_thread: bool,
    last_write: Option<EntryId>,
}

impl Narration {
    pub fn new(attention: Attention, schedule: &Schedule) -> Self {
        let preemptions = schedule.preemptions.clone().unwrap_or_default();
        let reorders = schedule.round.perturbations.contains(Perturbation::Reordering);
        let (memory, sliced) = (reorders.then(Memory::default), schedule.sliced.clone());
        Self { attention, preemptions, memory, sliced, ..Self::default() }
    }

    /// Whether some part of the execution has not been taken down.
    pub fn has_skipped(&self) -> bool {
        self.is_skipping || self.unbroken_since > 0
    }

    pub fn step_count(&self) -> usize {
        self.steps
    }

    fn begin_step(&mut self, is_of_clock: bool) {
        self.steps += 1;
        self.is_clocks_step = is_of_clock;
        self.step_events = 0;
        self.recent.clear();
    }

    pub fn event(&self, id: EntryId) -> Option<&Entry> {
        self.events.get(&id)
    }

    pub fn events(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.events.values()
    }

    pub fn before(&self, id: EntryId) -> impl Iterator<Item = &Entry> {
        self.events.range(..id).rev().map(|(_, event)| event)
    }

    pub fn after(&self, id: EntryId) -> impl Iterator<Item = &Entry> {
        self.events.range(id + 1..).map(|(_, event)| event)
    }

    /// The latest first, from before the event `id` and back to where some may be missing.
    pub fn unbroken_past_of(&self, thread: Ref, id: EntryId) -> impl Iterator<Item = &Entry> {
        let past = self.before(id).take_while(move |event| !event.may_hide(thread));
        past.filter(move |event| event.thread == thread)
    }

    pub fn events_of(&self, thread: Ref) -> impl DoubleEndedIterator<Item = &Entry> {
        self.events().filter(move |event| event.thread == thread)
    }

    pub fn has_run(&self, thread: Ref) -> bool {
        self.threads.get(&thread).is_some_and(|it| it.has_run)
    }

    pub fn last_event_of(&self, thread: Ref) -> Option<&Entry> {
        self.event(self.threads.get(&thread)?.last_event)
    }

    /// Whether another thread takes over at this event, though its own could go on.
    pub fn is_preemption(&self, event: &Entry) -> bool {
        let is_taken_over = |step| self.preemptions.binary_search(&(step + 1)).is_ok();
        matches!(event.what, What::Pause) && event.step.is_some_and(is_taken_over)
    }

    /// Whether threads communicate through what the event touches.
    pub fn is_contested(&self, event: &Entry) -> bool {
        let is_contested = |slot: &Slot| {
            self.traffic.get(slot).is_some_and(|it| it.has_other_thread && it.last_write.is_some())
        };
        match &event.what {
            What::Access(access) => is_contested(&access.slot),
            What::InCall(_, doings) => doings.slots.iter().any(is_contested),
            &What::Lock(object) | &What::Unlock(object) => is_contested(&(object, WHOLE)),
            _ => false,
        }
    }

    fn add(&mut self, vm: &Vm, what: What) -> EntryId {
        let is_clock = self.is_clocks_step && !self.is_probing;
        let thread = if is_clock { Ref::NULL } else { vm.current_thread() };
        let mut places = self.focus.places(vm);
        places.extend(vm.running.stack.bare_method_reference());
        let step = self.steps.checked_sub(1).filter(|_| !self.is_probing);
        let id = self.next_id;
        self.next_id += 1;
        self.step_events += 1;
        let participant = self.participant(vm, thread);
        participant.last_event = id;
        participant.has_run |= step.is_some();
        if self.events.len() >= thinning::MAX_EVENTS {
            self.thin();
        }
        let is_routine = !matches!(what, What::Phrase(_) | What::Pause | What::Omission { .. });
        self.events.insert(id, Entry { id, time: self.time, thread, step, places, what });
        if is_routine && !self.is_probing && self.step_events > FIRST_EVENTS_OF_A_STEP {
            self.make_room_for(id);
        }
        id
    }

    fn participant(&mut self, vm: &Vm, thread: Ref) -> &mut Participant {
        self.threads.entry(thread).or_insert_with(|| {
            let mut name =
                if thread.is_null() { "the clock".to_owned() } else { vm.name_of_thread(thread) };
            let count = self.namesakes.entry(name.clone()).or_default();
            *count += 1;
            if *count > 1 {
                name += &format!("#{count}");
            }
            Participant { name, last_event: 0, has_run: false }
        })
    }

    fn make_room_for(&mut self, id: EntryId) {
        self.recent.push_back(id);
        if self.recent.len() > LAST_EVENTS_OF_A_STEP
            && let Some(oldest) = self.recent.pop_front()
        {
            let follows_gap =
                self.before(oldest).next().is_some_and(|it| matches!(it.what, What::Gap));
            match self.events.get_mut(&oldest) {
                Some(Entry { what: What::Omission { .. }, .. }) => {}
                Some(event) if !follows_gap => event.what = What::Gap,
                _ => drop(self.events.remove(&oldest)),
            }
        }
    }

    /// Counts an access that belongs to the event `id`, and returns the last write before it.
    fn count(&mut self, thread: Ref, slot: Slot, mode: Mode, id: EntryId) -> Option<EntryId> {
        if self.traffic.len() >= MAX_SLOTS {
            self.forget_slots();
        }
        let first = Traffic { first_thread: thread, has_other_thread: false, last_write: None };
        let traffic = self.traffic.entry(slot).or_insert(first);
        traffic.has_other_thread |= traffic.first_thread != thread;
        let source = traffic.last_write.filter(|&write| write >= self.unbroken_since);
        if mode == Mode::Write {
            traffic.last_write = Some(id);
        }
        source
    }

    /// Keeps those that threads share, if they are few enough.
    fn forget_slots(&mut self) {
        self.traffic.retain(|_, traffic| traffic.has_other_thread && traffic.last_write.is_some());
        if self.traffic.len() > MAX_SLOTS / 2 {
            self.traffic.clear();
        }
    }
}

impl Doings {
    pub fn takes_a_monitor(&self) -> bool {
        self.slots.iter().any(|slot| slot.1 == WHOLE)
    }
}

impl Entry {
    pub fn place(&self) -> Option<StackFrame> {
        self.places.first().map(|place| place.describe())
    }

    pub fn stack(&self) -> Vec<StackFrame> {
        self.places.iter().map(|place| place.describe()).collect()
    }

    pub fn call(&self) -> Option<&Call> {
        match &self.what {
            What::InCall(call, _) | What::Return(call, _) | What::Throw(Some(call), _) => {
                Some(call)
            }
            _ => None,
        }
    }

    /// The location or the library's object that it reads or changes, and which of the two.
    pub fn subject(&self) -> Option<(Slot, Mode)> {
        match &self.what {
            What::Access(access) if !access.is_final => Some((access.slot, access.mode)),
            What::InCall(call, doings) if !doings.slots.is_empty() => {
                let object = call.receiver.unwrap_or(doings.slots[0].0);
                Some(((object, WHOLE), if doings.writes { Mode::Write } else { Mode::Read }))
            }
            _ => None,
        }
    }

    /// Whether events of this thread may be missing here.
    pub fn may_hide(&self, thread: Ref) -> bool {
        matches!(self.what, What::Omission { is_of_several } if is_of_several || self.thread == thread)
    }

    pub fn is_in_library(&self) -> bool {
        self.places.first().is_some_and(|place| place.method.class.is_library())
    }

    pub fn blocks(&self) -> bool {
        match &self.what {
            What::InCall(_, doings) => doings.blocks,
            what => matches!(what, What::BlockOnMonitor(_) | What::BlockOnClass(_)),
        }
    }

    pub fn is_omission(&self) -> bool {
        matches!(self.what, What::Omission { .. })
    }

    pub fn synchronizes(&self) -> bool {
        matches!(&self.what, What::InCall(_, doings) if doings.synchronizes)
    }

    pub fn is_stale(&self) -> bool {
        match &self.what {
            What::Access(access) => access.is_stale,
            What::InCall(_, doings) => doings.is_stale,
            _ => false,
        }
    }

    /// The last write to what it has read, if it has seen that.
    pub fn source(&self) -> Option<EntryId> {
        match &self.what {
            _ if self.is_stale() => None,
            What::Access(access) if access.mode == Mode::Read => access.source,
            What::InCall(_, doings) => doings.source,
            _ => None,
        }
    }
}
