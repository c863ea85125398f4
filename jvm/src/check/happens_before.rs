//! Finds the races that hide behind something which orders threads without making one happen
//! before the other: a long sleep, an opaque flag, or another race.
//!
//! Such accesses are never both about to run, so `races` cannot see them. They add no behaviour,
//! and only need reporting. Vector clocks find them along a sample of executions. Wherever the
//! clocks are unsure they assume an order, so every race that they find is real.

use mc_core::{Halt, StateId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::events::{Event, EventKind};
use super::pass::Pass;
use super::{Access, Lock};
use crate::program::LocationId;
use crate::report::{Race, RacingAccess};
use crate::schedule::Ending;
use crate::{Mode, Order, Races, Ref, Vm};

const MAX_SAMPLES: u32 = 64;
const MAX_SAMPLE_STEPS: usize = 2000;

/// The samples take about this many instructions, or a twentieth of the search's if that is more.
const SAMPLING_INSTRUCTIONS: u64 = 400_000;

/// They get more for as long as the report would call the program free of races.
const INSTRUCTIONS_FOR_A_FIRST_RACE: u64 = 8_000_000;

impl Pass {
    /// To be called at the end of a pass. A race that counts as an error is left in the findings.
    pub fn sample_hidden_races(&mut self, searched_instructions: u64) -> Result<(), Halt> {
        let may_hide =
            self.vm.knowledge.has_races() || self.vm.has_relaxed_access || self.time.has_passed();
        if !may_hide || std::mem::replace(&mut self.findings.has_sampled, true) {
            return Ok(());
        }
        let (start, mut paths) = (self.vm.instructions, FxHashSet::default());
        for sample in 0..MAX_SAMPLES {
            let allowed = match self.findings.racy_locations.is_empty() {
                true => INSTRUCTIONS_FOR_A_FIRST_RACE,
                false => SAMPLING_INSTRUCTIONS,
            };
            if self.vm.instructions - start > allowed.max(searched_instructions / 20) {
                break;
            }
            let path = self.sample_path(sample);
            if !paths.insert(path.clone()) {
                continue;
            }
            let mut schedule = self.schedule_along(&path, Ending::Sample);
            self.rehearse(&schedule)?;
            for (location, race) in self.vm.take_unordered_accesses() {
                if self.findings.note_race(location, self.vm.semantics.races, race.clone())
                    && self.vm.semantics.races == Races::Error
                {
                    schedule.ending = Ending::Unordered(race.location);
                    let violation = self.violation_of(&schedule);
                    self.findings.untold.push(violation);
                }
            }
            self.vm.observer = None;
        }
        if self.findings.untold.is_empty() { Ok(()) } else { Err(Halt::Restart) }
    }

    /// A path on which the threads keep running for a while, the same for the same `seed`.
    fn sample_path(&mut self, seed: u32) -> Vec<StateId> {
        let mut path = vec![self.initial];
        let mut last = None;
        while path.len() < MAX_SAMPLE_STEPS {
            let mut successors = self.successors(path[path.len() - 1]);
            successors.retain(|successor| !path.contains(&successor.state));
            if successors.is_empty() {
                break;
            }
            let random = crate::heap::identity_hash(seed << 16 | path.len() as u32) as usize;
            let stays = successors
                .iter()
                .find(|it| Some(it.actor) == last && (random >> 16) % 8 < seed as usize % 8);
            let next = stays.unwrap_or(&successors[random % successors.len()]);
            last = Some(next.actor);
            path.push(next.state);
        }
        path
    }
}

impl Vm {
    /// The first race on each location in the observer's log, which this takes.
    pub(super) fn take_unordered_accesses(&mut self) -> Vec<(LocationId, Race)> {
        let events = self.observer.as_mut().and_then(|it| it.events.take()).unwrap_or_default();
        let mut clocks = Clocks::default();
        let mut races = Vec::<(LocationId, Race)>::new();
        for event in &events {
            if let Some((location, earlier)) = clocks.advance(event)
                && races.iter().all(|known| known.0 != location)
            {
                let accesses = [earlier, event].map(|event| RacingAccess {
                    thread: name_at(&events, event),
                    is_write: matches!(event.kind, EventKind::Access { access, .. } if access.mode == Mode::Write),
                    locks: self.locks_held_at(&events, event),
                    stack: crate::thread::describe(event.stack.iter().copied()),
                });
                races.push((location, Race { location: self.name_location(location), accesses }));
            }
        }
        races
    }
}

/// The name that an event's thread was started with.
fn name_at(events: &[Event], event: &Event) -> String {
    let earlier = events.iter().take_while(|&other| !std::ptr::eq(other, event));
    let names = earlier.filter_map(|other| match &other.kind {
        EventKind::Start(thread, name) if *thread == event.thread => Some(&name[..]),
        _ => None,
    });
    names.last().unwrap_or("main").to_owned()
}

/// For each thread, how many of its events are known to have happened.
#[derive(Clone, Default)]
struct Clock(Vec<u32>);

impl Clock {
    fn get(&self, thread: usize) -> u32 {
        self.0.get(thread).copied().unwrap_or(0)
    }

    fn set(&mut self, thread: usize, time: u32) {
        self.0.resize(self.0.len().max(thread + 1), 0);
        self.0[thread] = time;
    }

    fn join(&mut self, other: &Self) {
        for (thread, &time) in other.0.iter().enumerate() {
            self.set(thread, time.max(self.get(thread)));
        }
    }
}

/// Something through which one thread's past reaches another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Channel {
    Lock(Lock),
    Memory(Ref, u32),
    /// Stands for all that natives and libraries synchronise on without saying.
    Library,
}

type TimedAccess<'a> = (&'a Event, Access, u32);

#[derive(Default)]
struct Clocks<'a> {
    threads: FxHashMap<usize, Clock>,
    channels: FxHashMap<Channel, Clock>,
    /// Using a class is no event, so the end of an initialiser counts as known to every thread.
    initialized: Clock,
    /// The user's last plain read and write by each thread, each with that thread's time.
    accesses: FxHashMap<(Ref, u32), Vec<TimedAccess<'a>>>,
}

impl<'a> Clocks<'a> {
    /// Takes in the next event. Returns the location and the earlier access if it races with one.
    fn advance(&mut self, event: &'a Event) -> Option<(LocationId, &'a Event)> {
        let mut clock = self.threads.remove(&event.thread).unwrap_or_default();
        clock.join(&self.initialized);
        clock.set(event.thread, clock.get(event.thread) + 1);
        let mut race = None;
        match event.kind {
            EventKind::Access { access, is_users: true } if access.order == Order::Plain => {
                race = self.check(event, access, &clock).map(|earlier| (access.location, earlier));
            }
            EventKind::Access { access, is_users: true } if access.order == Order::Opaque => {}
            EventKind::Access { access, .. } => {
                let channel = Channel::Memory(access.object, access.start);
                self.receive(channel, &mut clock);
                if access.mode == Mode::Write {
                    self.send(channel, &clock);
                    self.send(Channel::Library, &clock);
                }
            }
            EventKind::Acquire(lock) => self.receive(Channel::Lock(lock), &mut clock),
            EventKind::Release(Lock::Initialization(_)) => self.initialized.join(&clock),
            EventKind::Release(lock) => {
                self.send(Channel::Lock(lock), &clock);
                self.send(Channel::Library, &clock);
            }
            EventKind::Start(thread, _) => self.threads.entry(thread).or_default().join(&clock),
            EventKind::Join(_) => {}
            // A thread's monitor is released at its start and at its end.
            EventKind::Sight(thread) => {
                self.receive(Channel::Lock(Lock::Monitor(thread)), &mut clock)
            }
            EventKind::Synchronize => {
                self.receive(Channel::Library, &mut clock);
                self.send(Channel::Library, &clock);
            }
        }
        self.threads.insert(event.thread, clock);
        race
    }

    fn check(&mut self, event: &'a Event, access: Access, clock: &Clock) -> Option<&'a Event> {
        let earlier = self.accesses.entry((access.object, access.start)).or_default();
        let racing = earlier.iter().find(|&&(other, other_access, time)| {
            (access.mode == Mode::Write || other_access.mode == Mode::Write)
                && time > clock.get(other.thread)
        });
        let racing = racing.map(|other| other.0);
        earlier.retain(|other| (other.0.thread, other.1.mode) != (event.thread, access.mode));
        earlier.push((event, access, clock.get(event.thread)));
        racing
    }

    fn send(&mut self, channel: Channel, clock: &Clock) {
        self.channels.entry(channel).or_default().join(clock);
    }

    fn receive(&self, channel: Channel, clock: &mut Clock) {
        if let Some(sent) = self.channels.get(&channel) {
            clock.join(sent);
        }
    }
}
