//! Finds the races of one execution by vector clocks. Wherever the clocks are unsure they assume an
//! order, so every race that they find is real.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::step::{Access, Address, Flow, Holder, Part, Step};

/// Accesses are kept by the block of so many bytes in which they begin.
const BLOCK: u32 = 64;

/// By thread number, up to which of its releases a thread's accesses are known.
type Clock = SmallVec<[u32; 4]>;

#[derive(Clone, Default)]
pub struct Clocks {
    clocks: BTreeMap<Holder, Clock>,
    /// The last read and the last write of each thread.
    accesses: FxHashMap<(Address, u32), Vec<Timed>>,
}

#[derive(Clone, Copy)]
struct Timed {
    access: Access,
    thread: u16,
    time: u32,
    position: usize,
}

impl Clocks {
    /// Takes in a thread's next step. If it races, this gives an earlier access with which it does,
    /// and the `position` that was given for that.
    pub fn advance(
        &mut self,
        thread: u16,
        step: &Step,
        position: usize,
    ) -> Option<(Access, usize)> {
        match step {
            Step::Flow(flow) => self.follow(*flow),
            Step::Rename(_) => unreachable!("one execution keeps its names"),
            Step::Access(access) => {
                access.inflow(thread).into_iter().for_each(|flow| self.follow(flow));
                let race = self.check(thread, access, position);
                access.outflows(thread).into_iter().for_each(|flow| self.follow(flow));
                return race;
            }
        }
        None
    }

    /// How many holders and blocks it knows of.
    pub fn size(&self) -> usize {
        self.clocks.len() + self.accesses.len()
    }

    fn check(&mut self, thread: u16, access: &Access, position: usize) -> Option<(Access, usize)> {
        if access.is_trusted {
            return None;
        }
        let clock = own_clock(&mut self.clocks, thread);
        let time_of = |thread: u16| clock.get(usize::from(thread)).copied().unwrap_or(0);
        let earlier = self.accesses.entry((access.object, access.start / BLOCK)).or_default();
        let mut racing = earlier.iter().filter(|it| it.time > time_of(it.thread));
        let race = racing.find(|it| it.access.conflicts_with(access)).copied();
        let kind = |it: &Access| (it.start, it.writes, it.order);
        earlier.retain(|it| it.thread != thread || kind(&it.access) != kind(access));
        earlier.push(Timed { access: *access, thread, time: time_of(thread), position });
        race.map(|it| (it.access, it.position))
    }

    fn follow(&mut self, flow: Flow) {
        match flow {
            Flow::Pass(from, to) => {
                let passed = match from {
                    Holder::Thread(thread, _) if from == Holder::thread(thread) => {
                        let clock = own_clock(&mut self.clocks, thread);
                        let passed = clock.clone();
                        clock[usize::from(thread)] += 1;
                        Some(passed)
                    }
                    _ => self.clocks.get(&from).cloned(),
                };
                passed.into_iter().for_each(|it| join(self.clocks.entry(to).or_default(), &it));
            }
            Flow::Gather(object, to) => {
                let parts = self.clocks.range(Holder::Object(object, Part::Monitor)..);
                let mut all = Clock::new();
                parts.take_while(|it| it.0.is_part_of(object)).for_each(|it| join(&mut all, it.1));
                join(self.clocks.entry(to).or_default(), &all);
            }
            // A read that is stale may learn from a write that has been replaced.
            Flow::Clear(_) => {}
            Flow::Settle(object) => self.accesses.retain(|key, _| key.0 != object),
        }
    }
}

fn own_clock(clocks: &mut BTreeMap<Holder, Clock>, thread: u16) -> &mut Clock {
    let (clock, own) = (clocks.entry(Holder::thread(thread)).or_default(), usize::from(thread));
    clock.resize(clock.len().max(own + 1), 0);
    clock[own] = clock[own].max(1);
    clock
}

fn join(clock: &mut Clock, other: &Clock) {
    clock.resize(clock.len().max(other.len()), 0);
    clock.iter_mut().zip(other).for_each(|(ours, &theirs)| *ours = theirs.max(*ours));
}
