//! Turns a path of states into a schedule, and explains it by replaying that.

use mc_core::{Expansion, StateId};

use super::checker::Pass;
use super::expansion::Fault;
use super::observer::{Course, Observer};
use super::transition::Move;
use crate::interpreter::Suspension;
use crate::report::{Replayed, Violation};
use crate::schedule::{Ending, Schedule, Start, Step, Until};
use crate::trap::Stop;

impl Pass {
    pub fn explain(&mut self, path: &[StateId], fault: &Fault) -> Violation {
        let last = *path.last().expect("a path has a state");
        let mut moves = self.retrace(path);
        let ending = match fault {
            Fault::Failure(failing) => {
                moves.push((last, failing.clone(), Course::Free));
                Ending::Failure
            }
            Fault::Deadlock => Ending::Deadlock,
            Fault::Race(sides) => {
                let approach = |(thread, site): (u16, _)| {
                    (last, Move::new(thread.into(), Start::Run), Course::UpTo(site))
                };
                moves.extend(sides.map(approach));
                Ending::Race(sides.map(|side| side.0))
            }
        };
        self.tell(moves, last, ending)
    }

    pub fn explain_cycle(&mut self, stem: &[StateId], cycle: &[usize]) -> Violation {
        let mut state = *stem.last().expect("a stem has a state");
        let mut moves = self.retrace(stem);
        let ending = Ending::Cycle(moves.len());
        for &position in cycle {
            let next = self.successors(state)[position];
            moves.push((state, self.moves[position].clone(), Course::Free));
            state = next;
        }
        self.tell(moves, state, ending)
    }

    /// The moves along a path, each with the state that it leaves.
    fn retrace(&mut self, path: &[StateId]) -> Vec<(StateId, Move, Course)> {
        let hops = path.windows(2).map(|hop| {
            let position = self.successors(hop[0]).iter().position(|&state| state == hop[1]);
            (hop[0], self.moves[position.expect("an expansion repeats")].clone(), Course::Free)
        });
        hops.collect()
    }

    fn successors(&mut self, state: StateId) -> Vec<StateId> {
        let mut expansion = Expansion::default();
        self.findings.is_paused = true;
        let expanded = self.expand(state, &mut expansion);
        self.findings.is_paused = false;
        assert!(matches!(expanded, Ok(()) | Err(mc_core::Halt::Restart)), "an expansion repeats");
        expansion.successors.iter().map(|successor| successor.state).collect()
    }

    /// Records the moves, which end in or leave the state `last`, and replays them.
    fn tell(
        &mut self,
        moves: Vec<(StateId, Move, Course)>,
        last: StateId,
        ending: Ending,
    ) -> Violation {
        let watched = std::mem::replace(&mut self.vm.knowledge.watches_all_reads, true);
        self.vm.observer = Some(Box::default());
        let steps =
            moves.into_iter().map(|(from, chosen, course)| self.record(from, &chosen, course));
        let steps = steps.collect();
        // The replay will try each thread at the end, and must take the same shortcuts there.
        self.store.restore(&mut self.vm, last);
        self.vm.survey(&ending);
        let observer: Box<Observer> = self.vm.observer.take().unwrap_or_default();
        self.vm.knowledge.watches_all_reads = watched;
        let schedule = Schedule {
            shortcuts: observer.shortcuts.iter().map(|&name| name.to_owned()).collect(),
            preloaded: self.preloaded.clone(),
            literals: self.vm.knowledge.early_literals.clone(),
            steps,
            ending,
        };

        self.store.restore(&mut self.vm, self.initial);
        let knowledge = self.vm.knowledge.clone();
        let replayed = self.vm.follow(&schedule, &mut self.store);
        (self.vm.knowledge, self.vm.observer) = (knowledge, None);
        match replayed {
            Ok(Replayed::Violation(violation)) => *violation,
            other => panic!("a schedule that the search found does not replay: {other:?}"),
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
