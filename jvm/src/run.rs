//! Runs one schedule: the threads take turns, and time passes when they wait.

use std::io::Write;

use crate::check::Monitor;
use crate::interpreter::Suspension;
use crate::report::RunEnd;
use crate::thread::{MILLISECOND, Timer};
use crate::trap::Stop;
use crate::vm::Purpose;
use crate::{Failure, Launch, Library, Semantics, Vm, Wakeup};

/// The length of a turn in ticks, which counts as a millisecond.
pub(crate) const TIME_SLICE: u64 = 1 << 16;

/// The collector leaves a heap of fewer words alone.
const SMALL_HEAP_WORDS: usize = 1 << 20;

/// Runs a program as `java -ea` would.
pub fn run(launch: Launch, library: Library) -> Result<RunEnd, Failure> {
    let mut vm = Vm::boot(launch, library, Semantics::default(), Purpose::Run)?;
    let end = take_turns(&mut vm, &mut |_| Ok(()));
    let _ = std::io::stdout().flush();
    // The process is about to end, and frees the heap faster.
    std::mem::forget(vm);
    end
}

/// Runs to the end, or until `may_go_on` fails between two rounds.
pub(crate) fn take_turns(
    vm: &mut Vm,
    may_go_on: &mut dyn FnMut(&Vm) -> Result<(), Failure>,
) -> Result<RunEnd, Failure> {
    let (mut collector, mut monitor) = (Collector::default(), Monitor::default());
    loop {
        may_go_on(vm)?;
        let (mut has_moved, mut spins_on_clock) = (false, false);
        let ticks_before = vm.ticks;
        let mut thread = 0;
        while thread < vm.threads.len() {
            if vm.threads[thread].is_alive() {
                let is_due = vm.threads[thread].status.timer == Timer::Due;
                vm.begin_turn(thread, is_due.then_some(Wakeup::TimedOut));
                let before = vm.instructions;
                let end = vm.ticks + TIME_SLICE;
                // Here a thread pauses only so that the predicates can look.
                let suspension = loop {
                    let suspension = vm.resume(thread, end.saturating_sub(vm.ticks));
                    if std::mem::take(&mut vm.turn.is_look_due)
                        && let Some(broken) = monitor.look(vm)?
                    {
                        return Ok(RunEnd::Violated(Box::new(vm.describe_broken(broken))));
                    }
                    if !matches!(suspension, Suspension::Pause) {
                        break suspension;
                    }
                };
                match suspension {
                    Suspension::Blocked => has_moved |= is_due || vm.instructions > before + 1,
                    Suspension::Stopped(stop) => match *stop {
                        Stop::Halted(status) => {
                            let broken =
                                monitor.at_end().map(|it| Box::new(vm.describe_broken(it)));
                            return Ok(broken.map_or(RunEnd::Exited(status), RunEnd::Violated));
                        }
                        Stop::Failed(kind, chain) => {
                            return Ok(RunEnd::Violated(Box::new(
                                vm.describe_failure(kind, chain),
                            )));
                        }
                        other => return Err(other.into_failure()),
                    },
                    Suspension::Tick => {
                        has_moved = true;
                        spins_on_clock |= vm.turn.has_read_clock;
                    }
                    _ => has_moved = true,
                }
                collector.keep_up(vm)?;
            }
            thread += 1;
        }
        if has_moved {
            let worked = (vm.ticks - ticks_before) * MILLISECOND / TIME_SLICE;
            let nanos = if spins_on_clock { worked.max(MILLISECOND / 10) } else { worked };
            vm.advance_clock(nanos.min(vm.next_deadline().unwrap_or(nanos)), true);
        } else if let Some(nanos) = vm.next_deadline() {
            vm.advance_clock(nanos, true);
        } else {
            return Ok(RunEnd::Violated(Box::new(vm.describe_standstill())));
        }
    }
}

/// Collects whenever the heap has doubled.
#[derive(Clone, Default)]
pub(crate) struct Collector {
    live_words: usize,
}

impl Collector {
    pub fn keep_up(&mut self, vm: &mut Vm) -> Result<(), Failure> {
        if vm.heap.used_words() > SMALL_HEAP_WORDS.max(2 * self.live_words) {
            vm.collect_garbage();
            self.live_words = vm.heap.used_words();
            if self.live_words * 4 > Vm::MAX_HEAP_BYTES {
                return Err(Failure::Incomplete(Vm::heap_limit_reason()));
            }
        }
        Ok(())
    }
}
