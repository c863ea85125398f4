//! Runs a recorded schedule.

use super::conclusion::Finding;
use super::knowledge::{Knowledge, Shortcuts};
use super::observer::{Course, Observer};
use super::properties::Monitor;
use super::races::{for_each_conflict, is_reported};
use super::transition::{MAX_TURN_TICKS, Move};
use crate::interpreter::Suspension;
use crate::report::{Race, Replayed};
use crate::schedule::{Ending, Schedule, Start, Step, Until};
use crate::state::Store;
use crate::trap::Stop;
use crate::vm::Purpose;
use crate::{Failure, Launch, Library, Semantics, Vm};

/// Runs one recorded schedule again.
pub fn replay(
    launch: Launch,
    library: Library,
    semantics: Semantics,
    schedule: &Schedule,
) -> Result<Replayed, Failure> {
    let schedule = schedule.fitted_to(&launch, &library);
    Vm::boot_for_replay(launch, library, semantics)?.replay(&schedule)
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

impl Vm {
    pub(crate) fn boot_for_replay(
        launch: Launch,
        library: Library,
        semantics: Semantics,
    ) -> Result<Self, Failure> {
        Self::boot(launch, library, semantics, Purpose::Check { keeps_output: false })
    }

    /// Runs a VM that has just booted up to the first state, and follows the schedule from there.
    pub(crate) fn replay(&mut self, schedule: &Schedule) -> Result<Replayed, Failure> {
        if schedule.test.is_some() {
            self.run_driver()?;
            self.test.clone_from(&schedule.test);
        }
        self.run_prefix(&|_| None)?;
        for name in &schedule.preloaded {
            let class = self.program.find(crate::LoaderId::APPLICATION, name).ok().flatten();
            if !class.is_some_and(|class| self.preload(class)) {
                let reason = format!("this JDK cannot initialise {name} before the first step");
                return Ok(Replayed::Diverged { step: 1, reason });
            }
        }
        let mut store = self.freeze();
        self.follow(schedule, &mut store)
    }

    /// Replays from the first state. It replaces what the VM knows, and its observer.
    pub(super) fn follow(
        &mut self,
        schedule: &Schedule,
        store: &mut Store,
    ) -> Result<Replayed, Failure> {
        self.knowledge = Knowledge::default();
        (self.knowledge.is_reducing, self.knowledge.watches_all_reads) = (true, true);
        self.knowledge.shortcuts = Shortcuts::Only(schedule.shortcuts.clone());
        self.knowledge.early_literals.clone_from(&schedule.literals);
        let mut observer = Observer::default();
        observer.narration = (schedule.ending != Ending::Sample).then(Default::default);
        let is_logged = matches!(schedule.ending, Ending::Sample | Ending::Unordered(_));
        observer.events = is_logged.then(Vec::new);
        self.observer = Some(Box::new(observer));
        self.begin_narration();

        let mut monitor = schedule.property.clone().map(Monitor::of);
        let mut loop_entry = None;
        for (position, step) in schedule.steps.iter().enumerate() {
            if schedule.ending == Ending::Cycle(position) {
                loop_entry = Some(store.encode(self));
            }
            self.record_turn(position);
            let is_last = position + 1 == schedule.steps.len();
            match self.take_step(step)? {
                Stepped::AsRecorded => {
                    if let Some(monitor) = &mut monitor
                        && let Some(broken) = monitor.look(self)?
                    {
                        return Ok(self.conclude(Some(Finding::of_property(broken)), schedule));
                    }
                }
                // The log of events tells, whether or not the program lives through the last step.
                _ if is_logged && is_last => {}
                Stepped::Failed(finding) => return Ok(self.conclude(Some(finding), schedule)),
                Stepped::Last if schedule.ending == Ending::Property && is_last => {
                    let finding = monitor.and_then(|it| it.at_end()).map(Finding::of_property);
                    return Ok(
                        finding.map_or(Replayed::Passed, |it| self.conclude(Some(it), schedule))
                    );
                }
                Stepped::Last => {
                    let reason =
                        format!("{} ends the program, which it did not do in the trace", step.name);
                    return Ok(Replayed::Diverged { step: position + 1, reason });
                }
                Stepped::Otherwise(_) if step.until == Until::Failed => {
                    return Ok(Replayed::Passed);
                }
                Stepped::Otherwise(reason) => {
                    let reason = format!("{} {reason}", step.name);
                    return Ok(Replayed::Diverged { step: position + 1, reason });
                }
            }
        }
        let finding = match schedule.ending {
            Ending::Sample => return Ok(Replayed::Passed),
            Ending::Race(threads) => self.race_between(threads).map(Finding::of_race),
            Ending::Unordered(ref location) => {
                let mut races = self.take_unordered_accesses().into_iter().map(|found| found.1);
                races.find(|race| race.location == *location).map(Finding::of_race)
            }
            Ending::Cycle(entry) if loop_entry == Some(store.encode(self)) => {
                let cycle = &schedule.steps[entry..];
                match monitor {
                    Some(monitor) => monitor.on_cycle(cycle.len()).map(Finding::of_property),
                    None => Some(Finding::of_livelock(cycle)),
                }
            }
            Ending::Property if self.is_idle_after_test() => {
                monitor.and_then(|it| it.at_end()).map(Finding::of_property)
            }
            _ => None,
        };
        Ok(self.conclude(finding, schedule))
    }

    pub(super) fn begin_observed_turn(&mut self, course: Course) {
        if let Some(observer) = &mut self.observer {
            observer.begin_turn(course);
        }
    }

    fn take_step(&mut self, step: &Step) -> Result<Stepped, Failure> {
        let thread = usize::from(step.thread);
        if let Some(narration) = self.narration() {
            narration.begin_step(step.start == Start::Spin);
        }
        let is_there = self.threads.get(thread).is_some_and(|it| it.is_alive());
        if step.start != Start::Spin && !(is_there && self.thread_name(thread) == step.name) {
            return Ok(Stepped::Otherwise("is not there".to_owned()));
        }
        self.turn.footprint.clear();
        let picks = step.picks.as_slice().into();
        if !self.begin_move(&Move { thread: step.thread, start: step.start, picks }) {
            self.narrate(|_| "moves on".to_owned());
            return Ok(Stepped::AsRecorded);
        }
        self.begin_observed_turn(Course::Steered(step.until.clone()));
        let ticks = if let Until::Ticks(ticks) = step.until { ticks } else { u64::MAX };
        let end = self.ticks + ticks.min(4 * MAX_TURN_TICKS);
        let suspension = loop {
            match self.resume(thread, end - self.ticks) {
                Suspension::Tick if self.ticks < end => {}
                other => break other,
            }
        };
        let otherwise = match (suspension, &step.until) {
            (Suspension::Stopped(stop), _) => match *stop {
                Stop::Failed(kind, throwables) => {
                    return Ok(Stepped::Failed(Finding::of_failure(kind, throwables)));
                }
                Stop::Halted(_) if self.turn.is_dropped => "meets a false assumption",
                Stop::Halted(_) if step.until == Until::Ended => return Ok(Stepped::Last),
                Stop::Halted(_) => "ends the program",
                Stop::Revoked => "does something that the recorded execution did not",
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
            Until::Before { class, method, .. } => {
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
    fn race_between(&mut self, threads: [u16; 2]) -> Option<Race> {
        let mut footprint = Vec::new();
        for thread in threads.map(usize::from) {
            self.threads.get(thread).filter(|it| it.is_alive())?;
            let mut copy = self.clone();
            (copy.observer, copy.knowledge.is_reducing) = (None, false);
            copy.turn.footprint.clear();
            copy.begin_turn(thread, None);
            copy.resume(thread, MAX_TURN_TICKS);
            footprint.append(&mut copy.turn.footprint);
        }
        let mut racing = None;
        for_each_conflict(&mut footprint, |pair| {
            racing = racing.or(is_reported(pair).then_some(pair))
        });
        let pair = racing?;
        let location = self.name_location(pair[0].access.location);
        let accesses = pair.map(|step| self.racing_access(&step));
        Some(Race { location, accesses })
    }
}
