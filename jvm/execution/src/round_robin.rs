//! Runs one schedule: the threads run one after another, and time passes when they wait.

use vm::{Failure, Lapse, MILLISECOND, Stop, Suspension};

use crate::execution::{Collector, Execution, TIME_SLICE};
use crate::finding::Finding;
use crate::monitor::Monitor;

/// How a plain run has ended.
pub enum RoundRobinEnd {
    Exited(i32),
    Violated(Finding),
    /// No thread can ever move.
    Standstill,
}

/// Runs to the end, or until `may_go_on` fails between two rounds.
pub fn run_round_robin(
    execution: &mut Execution,
    may_go_on: &mut dyn FnMut(&mut Execution) -> Result<(), Failure>,
) -> Result<RoundRobinEnd, Failure> {
    run_rounds(execution, None, &mut |it| may_go_on(it).map_err(Stop::Error))
        .map_err(Stop::into_failure)
}

/// The same up to any stop. While a thread is `held` back, time does not pass.
pub(crate) fn run_rounds(
    execution: &mut Execution,
    held: Option<usize>,
    may_go_on: &mut dyn FnMut(&mut Execution) -> Result<(), Stop>,
) -> Result<RoundRobinEnd, Stop> {
    // A replay must switch where the check did, whatever else cuts a slice short.
    let has_whole_slices = !execution.rules.has_one_schedule();
    let (mut collector, mut monitor) = (Collector::default(), Monitor::default());
    let violated = |broken| RoundRobinEnd::Violated(Finding::Property(broken));
    loop {
        may_go_on(execution)?;
        let (mut has_moved, mut spins_on_clock) = (false, false);
        let ticks_before = execution.vm.running.ticks;
        // Threads that start in this round run in it too.
        for thread in 0.. {
            if thread == execution.vm.state.threads.len() {
                break;
            } else if !execution.vm.has_thread(thread) || held == Some(thread) {
                continue;
            }
            let is_due = execution.begin_transition_on_time(thread);
            let before = execution.vm.running.instructions;
            let end = execution.vm.running.ticks + TIME_SLICE;
            // Here a thread pauses only so that the predicates can be evaluated.
            let suspension = loop {
                let suspension =
                    execution.resume(thread, end.saturating_sub(execution.vm.running.ticks));
                if std::mem::take(&mut execution.rules.transition.is_evaluation_due)
                    && let Some(broken) = monitor.check(execution).map_err(Stop::Error)?
                {
                    return Ok(violated(broken));
                }
                match suspension {
                    Suspension::Pause => {}
                    Suspension::Tick if has_whole_slices && execution.vm.running.ticks < end => {}
                    other => break other,
                }
            };
            match suspension {
                Suspension::Blocked => {
                    has_moved |= is_due || execution.vm.running.instructions > before + 1
                }
                Suspension::Stopped(stop) => {
                    return match *stop {
                        Stop::Halted(status) => {
                            Ok(monitor.at_end().map_or(RoundRobinEnd::Exited(status), violated))
                        }
                        Stop::Failed(kind, chain) => {
                            Ok(RoundRobinEnd::Violated(Finding::Failure(kind, chain)))
                        }
                        other => Err(other),
                    };
                }
                Suspension::Tick => {
                    has_moved = true;
                    spins_on_clock |= execution.rules.transition.has_read_clock;
                }
                _ => has_moved = true,
            }
            collector.keep_up(execution).map_err(Stop::Error)?;
        }
        if held.is_some() && has_moved {
            continue;
        }
        let deadline = execution.vm.next_deadline().filter(|_| held.is_none());
        let nanos = if has_moved {
            let worked = (execution.vm.running.ticks - ticks_before) * MILLISECOND / TIME_SLICE;
            let nanos = if spins_on_clock { worked.max(MILLISECOND / 10) } else { worked };
            Some(nanos.min(deadline.unwrap_or(nanos)))
        } else {
            deadline
        };
        let Some(nanos) = nanos else { return Ok(RoundRobinEnd::Standstill) };
        execution.checking().advance_clock(nanos, Lapse::Plain);
    }
}
