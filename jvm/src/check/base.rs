//! Makes the base of a search: what all executions share.
//!
//! Up to its first choice a program is deterministic. That *prefix* runs once, at full speed and
//! with a garbage collector. Then the JDK classes that the search would otherwise initialise again
//! and again are initialised, and the heap is frozen.

use super::transition::{Looping, look_for_loop};
use crate::heap::identity_hash;
use crate::interpreter::Suspension;
use crate::run::{Collector, TIME_SLICE};
use crate::state::Store;
use crate::thread::{Stack, Timer};
use crate::trap::Stop;
use crate::{ClassRef, Failure, Value, Vm, Wakeup};

/// The ticks after which a prefix is first suspected of looping for ever.
const FIRST_PROBE: u64 = 1 << 20;

/// A prefix that sleeps this often may do so for ever, which only the search can tell.
const MAX_PREFIX_WAITS: u32 = 1000;

/// A library class's initialiser that takes more ticks than this stays in the search.
const MAX_PRELOAD_TICKS: u64 = 1 << 24;

const MAIN: usize = 0;

impl Vm {
    /// Runs the main thread up to its first choice. `out_of_budget` is told the bytes needed.
    pub(super) fn run_prefix(
        &mut self,
        out_of_budget: &dyn Fn(usize) -> Option<String>,
    ) -> Result<(), Failure> {
        // The budget takes note of what the boot has cost, before the program adds to it.
        if let Some(reason) = out_of_budget(self.heap.memory()) {
            return Err(Failure::Incomplete(reason));
        }
        self.allowance.is_enforced = true;
        let mut collector = Collector::default();
        let (start, mut next_probe, mut waits) = (self.ticks, FIRST_PROBE, 0);
        loop {
            let is_due = self.threads[MAIN].status.timer == Timer::Due;
            self.begin_turn(MAIN, is_due.then_some(Wakeup::TimedOut));
            match self.resume(MAIN, TIME_SLICE) {
                Suspension::Tick => {}
                Suspension::Stopped(stop) if matches!(*stop, Stop::EndOfPrefix) => break,
                Suspension::Stopped(stop) => return Err(stop.into_failure()),
                _ => match self.next_deadline() {
                    Some(nanos) if waits < MAX_PREFIX_WAITS => {
                        waits += 1;
                        self.advance_clock(nanos, true);
                    }
                    _ => break,
                },
            }
            collector.keep_up(self)?;
            self.allowance.settle();
            let is_too_long = || self.check_prefix_length(self.ticks - start);
            if let Some(reason) = out_of_budget(self.memory_with_pass()).or_else(is_too_long) {
                return Err(Failure::Incomplete(reason));
            }
            if self.ticks - start >= next_probe {
                if self.repeats_a_state(next_probe / 64) {
                    break;
                }
                next_probe *= 4;
            }
        }
        self.allowance.is_enforced = false;
        self.allowance.settle();
        self.is_prefix = false;
        self.threads[MAIN].status.shown = 0;
        Ok(())
    }

    /// Initialises a class of the JDK, or a self-contained one of a library, on the main thread,
    /// beside its frames. Says whether that is as good as doing it later: it ends normally, starts
    /// no thread and, if it is the JDK's, runs only the JDK's code. If not, the VM is of no further
    /// use.
    pub(super) fn preload(&mut self, class: ClassRef) -> bool {
        let (clock, status, start) = (self.clock, self.threads[MAIN].status, self.ticks);
        let mirror = self.mirror(class);
        let body = self.upcall("preload").body().expect("the support classes are valid");
        self.current = MAIN;
        self.stack = Stack::default();
        self.stack.push(body, 0, 0)[0] = mirror.to_register();
        loop {
            match self.interpret(1) {
                Suspension::Tick
                    if (self.stack.top().body.method.class.is_system || !class.is_system)
                        && self.ticks - start < MAX_PRELOAD_TICKS => {}
                Suspension::Returned => break,
                _ => return false,
            }
        }
        // A look at the clock would make it part of every state.
        self.clock = clock;
        self.threads[MAIN].status == status
    }

    /// Makes the heap as it is now the base, and returns an empty store for the states after it.
    pub(super) fn freeze(&mut self) -> Store {
        self.is_prefix = false;
        self.collect_garbage();
        self.freeze_heap();
        Store::new(self)
    }

    pub(crate) fn freeze_heap(&mut self) {
        self.heap.freeze(|| {
            self.early_hashes += 1;
            identity_hash(self.early_hashes)
        });
    }

    /// Whether a copy of the VM soon comes back to a state that it has been in.
    fn repeats_a_state(&self, work: u64) -> bool {
        let mut copy = self.clone();
        let mut store = copy.freeze();
        (copy.knowledge.is_reducing, copy.knowledge.takes_models) = (true, true);
        copy.begin_turn(MAIN, None);
        matches!(look_for_loop(&mut copy, &mut store, MAIN, work), Looping::Yes)
    }
}
