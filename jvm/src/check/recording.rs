//! Turns a path of states into a schedule, and explains it by replaying that.

use mc_core::{Expansion, StateId, Successor};

use super::checker::Pass;
use super::expansion::{Arrival, Fault};
use super::observer::{Course, Observer};
use super::transition::Move;
use crate::Failure;
use crate::interpreter::Suspension;
use crate::report::{Replayed, Violation};
use crate::schedule::{Ending, Schedule, Start, Step, Until};
use crate::trap::Stop;

/// A move, the state that it leaves, and how far it is to go.
type Hop = (StateId, Move, Course);

impl Pass {
    pub fn explain(&mut self, path: &[StateId], fault: &Fault) -> Violation {
        let last = *path.last().expect("a path has a state");
        let (ending, final_hops) = match fault {
            Fault::Told(violation) => return (**violation).clone(),
            Fault::Failure(failing) => {
                (Ending::Failure, vec![(last, failing.clone(), Course::Free)])
            }
            Fault::EndlessTest => return self.explain_endless_test(path),
            Fault::Deadlock => (Ending::Deadlock, Vec::new()),
            Fault::Race(sides) => {
                let approach = |(thread, site): (u16, _)| {
                    (last, Move::new(thread.into(), Start::Run), Course::UpTo(site))
                };
                (Ending::Race(sides.map(|side| side.0)), sides.map(approach).into())
            }
        };
        let mut hops = self.retrace(path);
        hops.extend(final_hops);
        let schedule = self.schedule_of(hops, last, ending);
        self.violation_of(&schedule)
    }

    pub fn explain_cycle(&mut self, stem: &[StateId], cycle: &[usize]) -> Violation {
        let mut state = *stem.last().expect("a stem has a state");
        let mut hops = self.retrace(stem);
        let ending = Ending::Cycle(hops.len());
        for &position in cycle {
            let next = self.successors(state)[position].state;
            hops.push((state, self.moves[position].clone(), Course::Free));
            state = next;
        }
        let schedule = self.schedule_of(hops, state, ending);
        self.violation_of(&schedule)
    }

    /// The schedule along a path, and on to the end of the program if that is one move away.
    pub fn schedule_along(&mut self, path: &[StateId], ending: Ending) -> Schedule {
        let (mut hops, last) = (self.retrace(path), path[path.len() - 1]);
        let Expansion { enabled, successors, .. } = self.expand_again(last);
        if let Some(&thread) =
            enabled.iter().find(|&&actor| successors.iter().all(|it| it.actor != actor))
        {
            let mut chosen = Move::new(thread.into(), Start::Run);
            if matches!(self.make_move(last, &chosen), Ok(Arrival::Stuck(_))) {
                chosen.start = Start::Expire;
            }
            hops.push((last, chosen, Course::Free));
        }
        self.schedule_of(hops, last, ending)
    }

    /// Replays a schedule of this pass, and leaves the replay's observer in the VM.
    pub fn rehearse(&mut self, schedule: &Schedule) -> Result<Replayed, Failure> {
        self.store.restore(&mut self.vm, self.initial);
        let knowledge = self.vm.knowledge.clone();
        let replayed = self.vm.follow(schedule, &mut self.store);
        self.vm.knowledge = knowledge;
        replayed
    }

    pub fn violation_of(&mut self, schedule: &Schedule) -> Violation {
        let replayed = self.rehearse(schedule);
        self.vm.observer = None;
        match replayed {
            Ok(Replayed::Violation(violation)) => *violation,
            other => panic!("a schedule that the search found does not replay: {other:?}"),
        }
    }

    pub fn successors(&mut self, state: StateId) -> Vec<Successor> {
        self.expand_again(state).successors
    }

    /// This finds nothing anew.
    pub fn expand_again(&mut self, state: StateId) -> Expansion<Fault> {
        let mut expansion = Expansion::default();
        self.findings.is_paused = true;
        // A halt came after the successors that a path can hold, or the search would have none.
        let _ = self.expand(state, &mut expansion);
        self.findings.is_paused = false;
        expansion
    }

    fn retrace(&mut self, path: &[StateId]) -> Vec<Hop> {
        let hops = path.windows(2).map(|hop| {
            let position = self.successors(hop[0]).iter().position(|it| it.state == hop[1]);
            (hop[0], self.moves[position.expect("an expansion repeats")].clone(), Course::Free)
        });
        hops.collect()
    }

    /// Records the hops, which end in or leave the state `last`.
    fn schedule_of(&mut self, hops: Vec<Hop>, last: StateId, ending: Ending) -> Schedule {
        let watched = std::mem::replace(&mut self.vm.knowledge.watches_all_reads, true);
        self.vm.observer = Some(Box::default());
        let steps =
            hops.into_iter().map(|(from, chosen, course)| self.record(from, &chosen, course));
        let steps = steps.collect();
        // The replay will try each thread at the end, and must take the same shortcuts there.
        self.store.restore(&mut self.vm, last);
        self.vm.survey(&ending);
        let observer: Box<Observer> = self.vm.observer.take().unwrap_or_default();
        self.vm.knowledge.watches_all_reads = watched;
        Schedule {
            shortcuts: observer.shortcuts.iter().map(|&name| name.to_owned()).collect(),
            test: self.vm.test.clone(),
            preloaded: self.preloaded.clone(),
            literals: self.vm.knowledge.early_literals.clone(),
            steps,
            ending,
        }
    }

    fn record(&mut self, from: StateId, chosen: &Move, course: Course) -> Step {
        let thread = usize::from(chosen.thread);
        self.store.restore(&mut self.vm, from);
        let name = match chosen.start {
            Start::Spin => "the clock".to_owned(),
            _ => self.vm.thread_name(thread),
        };
        self.vm.begin_observed_turn(course);
        let start = self.vm.ticks;
        let until = match self.run_move(from, chosen) {
            Suspension::Pause if chosen.start != Start::Spin => {
                let place = self.vm.threads[thread].stack.top().place();
                self.vm.observer.as_ref().expect("it is being recorded").pause_at(place)
            }
            Suspension::Pause | Suspension::Tick => Until::Ticks(self.vm.ticks - start),
            Suspension::Blocked => Until::Blocked,
            Suspension::Stopped(stop) if matches!(*stop, Stop::Failed(..)) => Until::Failed,
            _ => Until::Ended,
        };
        Step {
            thread: chosen.thread,
            name,
            start: chosen.start,
            picks: chosen.picks.to_vec(),
            until,
        }
    }
}
