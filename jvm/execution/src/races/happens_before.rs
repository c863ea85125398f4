//! Finds the races in a log by vector clocks. Wherever the clocks are unsure they assume an order,
//! so every race that they find is real.

use rustc_hash::FxHashMap;
use vm::{Access, LocationId, Lock, Mode, Order, Ref};

use super::event_log::{Logged, LoggedKind};

/// Two accesses that happens-before does not order.
#[derive(Clone, Copy)]
pub struct Unordered {
    pub location: LocationId,
    /// Their positions in the log.
    pub events: [usize; 2],
}

/// The first race on each location.
pub fn unordered_accesses(log: &[Logged]) -> Vec<Unordered> {
    let (mut clocks, mut races) = (Clocks::default(), Vec::<Unordered>::new());
    for (position, event) in log.iter().enumerate() {
        if let Some((location, earlier)) = clocks.advance(position, event)
            && races.iter().all(|known| known.location != location)
        {
            races.push(Unordered { location, events: [earlier, position] });
        }
    }
    races
}

/// For each thread, how many of its events are known to have happened.
#[derive(Clone, Default)]
struct VectorClock(Vec<u32>);

impl VectorClock {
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

/// An access, at a position in the log and at its thread's own time.
#[derive(Clone, Copy)]
struct TimedAccess {
    position: usize,
    thread: usize,
    mode: Mode,
    time: u32,
}

#[derive(Default)]
struct Clocks {
    threads: FxHashMap<usize, VectorClock>,
    channels: FxHashMap<Channel, VectorClock>,
    /// Using a class is no event, so the end of an initialiser counts as known to every thread.
    initialized: VectorClock,
    /// The user's last plain read and write by each thread.
    accesses: FxHashMap<(Ref, u32), Vec<TimedAccess>>,
}

impl Clocks {
    /// Takes in the next event. Returns the location and the earlier access if it races with one.
    fn advance(&mut self, position: usize, event: &Logged) -> Option<(LocationId, usize)> {
        let mut clock = self.threads.remove(&event.thread).unwrap_or_default();
        clock.join(&self.initialized);
        clock.set(event.thread, clock.get(event.thread) + 1);
        let mut race = None;
        match event.kind {
            LoggedKind::Access { access, is_users: true } if access.order == Order::Plain => {
                let (thread, mode) = (event.thread, access.mode);
                let new = TimedAccess { position, thread, mode, time: clock.get(thread) };
                race = self.check(new, access, &clock).map(|earlier| (access.location, earlier));
            }
            LoggedKind::Access { access, is_users: true } if access.order == Order::Opaque => {}
            LoggedKind::Access { access, .. } => {
                let channel = Channel::Memory(access.object, access.start);
                self.receive(channel, &mut clock);
                if access.mode == Mode::Write {
                    self.send(channel, &clock);
                    self.send(Channel::Library, &clock);
                }
            }
            LoggedKind::Acquire(lock) => self.receive(Channel::Lock(lock), &mut clock),
            LoggedKind::Release(Lock::Initialization(_)) => self.initialized.join(&clock),
            LoggedKind::Release(lock) => {
                self.send(Channel::Lock(lock), &clock);
                self.send(Channel::Library, &clock);
            }
            LoggedKind::Start(thread, _) => self.threads.entry(thread).or_default().join(&clock),
            LoggedKind::Join(_) => {}
            // A thread's monitor is released at its start and at its end.
            LoggedKind::SeeLife(thread) => {
                self.receive(Channel::Lock(Lock::Monitor(thread)), &mut clock)
            }
            LoggedKind::Synchronize => {
                self.receive(Channel::Library, &mut clock);
                self.send(Channel::Library, &clock);
            }
        }
        self.threads.insert(event.thread, clock);
        race
    }

    fn check(&mut self, new: TimedAccess, access: Access, clock: &VectorClock) -> Option<usize> {
        let earlier = self.accesses.entry((access.object, access.start)).or_default();
        let racing = earlier.iter().find(|other| {
            (new.mode == Mode::Write || other.mode == Mode::Write)
                && other.time > clock.get(other.thread)
        });
        let racing = racing.map(|other| other.position);
        earlier.retain(|other| (other.thread, other.mode) != (new.thread, new.mode));
        earlier.push(new);
        racing
    }

    fn send(&mut self, channel: Channel, clock: &VectorClock) {
        self.channels.entry(channel).or_default().join(clock);
    }

    fn receive(&self, channel: Channel, clock: &mut VectorClock) {
        if let Some(sent) = self.channels.get(&channel) {
            clock.join(sent);
        }
    }
}
