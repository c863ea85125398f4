//! Runs a recorded schedule.

use execution::{
    Accesses, Assumptions, Course, EventLog, Execution, Finding, MAX_TRANSITION_TICKS, Monitor,
    Move, Named, Point, Reordered, Slicing, Start, Steering, Unavoidable, Unordered, is_reported,
};
use state::{Parts, Store};
use vm::{Event, Failure, LoaderId, Stop, Suspension};

use crate::schedule::{Ending, Schedule, Step, Until};

/// How following a schedule has ended.
pub enum Followed {
    /// The execution is where the schedule says that something is wrong. Without a finding, that
    /// can still be a deadlock.
    Arrived(Option<Finding>),
    Passed,
    Diverged(Divergence),
}

/// The program no longer does what the schedule says.
#[derive(Clone, Debug)]
pub struct Divergence {
    /// Counted from 1.
    pub step: usize,
    pub reason: String,
}

/// How a replayed step has gone.
enum Stepped {
    AsRecorded,
    Failed(Finding),
    /// The program has ended, as recorded.
    Last,
    /// The reason follows the thread's name.
    Otherwise(String),
}

/// Runs an execution that has just booted up to the state in which a schedule begins.
pub fn run_to_first_state(
    execution: &mut Execution,
    schedule: &Schedule,
) -> Result<Result<Store, Divergence>, Failure> {
    execution.rules.failures.clone_from(&schedule.failures);
    if schedule.test.is_some() {
        execution.run_driver()?;
        execution.rules.test.clone_from(&schedule.test);
    }
    execution.run_prefix_in(schedule.round)?;
    for name in &schedule.preloaded {
        let class = execution.vm.program.find(LoaderId::APPLICATION, name).ok().flatten();
        if !class.is_some_and(|class| execution.preload(class)) {
            let reason = format!("this JDK cannot initialise {name} before the first step");
            return Ok(Err(Divergence { step: 1, reason }));
        }
    }
    Ok(Ok(execution.freeze()))
}

/// Replays from the first state. It replaces the execution's assumptions and its steering. After a
/// schedule that ends in [`Ending::Sample`], an [`EventLog`] is attached.
pub fn follow(
    execution: &mut Execution,
    store: &mut Store,
    schedule: &Schedule,
) -> Result<Followed, Failure> {
    adopt_assumptions(execution, schedule);
    let is_logged = matches!(schedule.ending, Ending::Sample | Ending::Unordered(_));
    if is_logged {
        execution.rules.observers.attach(EventLog::new(execution.rules.facts()));
    }
    execution.emit(Event::Replay);

    let mut monitor = schedule.property.clone().map(Monitor::of);
    let mut loop_entry = None;
    for (index, step) in schedule.steps.iter().enumerate() {
        if schedule.ending == Ending::Cycle(index) {
            loop_entry = Some(encode_for_cycle(execution, store));
        }
        execution.emit(Event::Step { index, is_of_clock: step.start == Start::Spin });
        let is_last = index + 1 == schedule.steps.len();
        let otherwise = match take_step(execution, step)? {
            Stepped::AsRecorded => {
                match monitor.as_mut().map(|it| it.check(execution)).transpose()?.flatten() {
                    Some(broken) => return Ok(Followed::Arrived(Some(Finding::Property(broken)))),
                    None => continue,
                }
            }
            // The log of events tells, whether or not the program lives through the last step.
            _ if is_logged && is_last => continue,
            Stepped::Failed(finding) => return Ok(Followed::Arrived(Some(finding))),
            Stepped::Last if schedule.ending == Ending::Property && is_last => {
                let finding = monitor.and_then(|it| it.at_end()).map(Finding::Property);
                return Ok(finding.map_or(Followed::Passed, |it| Followed::Arrived(Some(it))));
            }
            Stepped::Last => "ends the program, which it did not do in the trace".to_owned(),
            Stepped::Otherwise(_) if step.until == Until::Failed => return Ok(Followed::Passed),
            Stepped::Otherwise(reason) => reason,
        };
        let reason = format!("{} {otherwise}", step.name);
        return Ok(Followed::Diverged(Divergence { step: index + 1, reason }));
    }

    Ok(Followed::Arrived(match schedule.ending {
        Ending::Sample => return Ok(Followed::Passed),
        Ending::Race(threads) => race_between(execution, threads),
        Ending::Unordered(ref location) => unordered_on(execution, location),
        Ending::Cycle(loop_start) if loop_entry == Some(encode_for_cycle(execution, store)) => {
            match monitor {
                Some(monitor) => {
                    monitor.on_cycle(schedule.steps.len() - loop_start).map(Finding::Property)
                }
                None => Some(Finding::Livelock { loop_start }),
            }
        }
        Ending::Property if is_idle_after_test(execution) => {
            monitor.and_then(|it| it.at_end()).map(Finding::Property)
        }
        _ => None,
    }))
}

/// A test's time limits run on while it goes round, and are no part of the cycle.
fn encode_for_cycle(execution: &mut Execution, store: &mut Store) -> Parts {
    execution.checking().forget_limits();
    store.encode(&execution.vm)
}

/// A replay has no refinements, and needs none: it pauses only where the schedule says.
fn adopt_assumptions(execution: &mut Execution, schedule: &Schedule) {
    let mut assumptions = Assumptions::default();
    assumptions.is_reducing = true;
    assumptions.named = Named::Only(schedule.assumptions.clone());
    assumptions.early_literals.clone_from(&schedule.literals);
    assumptions.unavoidable = Unavoidable::of(schedule.unavoidable.clone());
    assumptions.reordered = Reordered::of_names(schedule.reordered.clone());
    assumptions.slicing = Slicing::of_names(schedule.sliced.clone());
    let mut steering = Steering::default();
    steering.leads_into_cycle = matches!(schedule.ending, Ending::Cycle(_));
    steering.is_reported = schedule.ending != Ending::Sample;
    (execution.rules.assumptions, execution.rules.steering) = (assumptions, Some(steering.into()));
    execution.rules.perturbing.round = schedule.round;
    execution.rules.perturbing.reset_needs();
    execution.watch_all_reads(true);
}

fn take_step(execution: &mut Execution, step: &Step) -> Result<Stepped, Failure> {
    let thread = usize::from(step.thread);
    let is_there = execution.vm.has_thread(thread) && execution.vm.thread_name(thread) == step.name;
    if step.start != Start::Spin && !is_there {
        return Ok(Stepped::Otherwise("is not there".to_owned()));
    }
    execution.rules.accesses.clear();
    let picks = step.picks.as_slice().into();
    let chosen = Move { picks, is_polling: step.polls, ..Move::new(thread, step.start) };
    if !execution.begin_move(&chosen) {
        execution.emit(Event::ClockMoved);
        return Ok(Stepped::AsRecorded);
    }
    let (point, ticks) = match &step.until {
        Until::Before(point) => (Some(point.clone()), u64::MAX),
        &Until::Ticks(ticks) => (None, ticks),
        _ => (None, u64::MAX),
    };
    execution.steer(Course::Steered(point));
    let suspension = execution.run_for(thread, ticks.min(4 * MAX_TRANSITION_TICKS));
    let otherwise = match (suspension, &step.until) {
        (Suspension::Stopped(stop), _) => match *stop {
            Stop::Failed(kind, chain) => return Ok(Stepped::Failed(Finding::Failure(kind, chain))),
            Stop::Halted(_) if execution.rules.transition.is_dropped => "meets a false assumption",
            Stop::Halted(_) if step.until == Until::Ended => return Ok(Stepped::Last),
            Stop::Halted(_) => "ends the program",
            Stop::Invalidated => "does something that the recorded execution did not",
            other => return Err(other.into_failure()),
        },
        (Suspension::Pause, _)
        | (Suspension::Tick, Until::Ticks(_))
        | (Suspension::Blocked, Until::Blocked)
        | (Suspension::Returned, Until::Ended) => return Ok(Stepped::AsRecorded),
        (Suspension::Tick, _) => "runs on",
        (Suspension::Blocked, _) => "blocks",
        (Suspension::Returned | Suspension::Threw(_), _) => "ends",
    };
    Ok(Stepped::Otherwise(match &step.until {
        Until::Before(Point { class, method, .. }) => {
            let name = method.split('(').next().unwrap_or(method);
            format!(
                "{otherwise}, and does not reach its stop in {}.{name}",
                class.replace('/', ".")
            )
        }
        _ => format!("{otherwise}, which it did not do in the trace"),
    }))
}

/// The race between the next accesses of two threads, if they make one.
fn race_between(execution: &Execution, threads: [u16; 2]) -> Option<Finding> {
    let mut accesses = Accesses::default();
    for thread in threads.map(usize::from) {
        let mut copy = execution.vm.has_thread(thread).then(|| execution.clone())?;
        (copy.rules.steering, copy.rules.assumptions.is_reducing) = (None, false);
        copy.rules.accesses.clear();
        copy.begin_move(&Move::new(thread, Start::Run));
        copy.run_for(thread, MAX_TRANSITION_TICKS);
        accesses.append(&mut copy.rules.accesses);
    }
    let mut racing = None;
    accesses.for_each_conflict(|pair| racing = racing.or(is_reported(pair).then_some(pair)));
    racing.map(Finding::Race)
}

fn unordered_on(execution: &mut Execution, location: &str) -> Option<Finding> {
    let log = execution.rules.observers.detach::<EventLog>()?;
    let is_there =
        |it: &Unordered| execution.vm.program.location(it.location).to_string() == location;
    let race = log.races.into_iter().find(is_there)?;
    Some(Finding::Unordered(log.events, race))
}

/// Whether all that a test has left behind waits for good.
fn is_idle_after_test(execution: &Execution) -> bool {
    execution.has_test_ended() && {
        let mut copy = execution.clone();
        let ticks = Ending::Deadlock.probing_ticks();
        execution.living_threads().all(|it| copy.probe(it, ticks) && !copy.stuck().has_deadline())
    }
}
