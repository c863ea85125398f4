//! Turns moves into the steps of a schedule.

use execution::{Course, Execution, MAX_TRANSITION_TICKS, Move, Start};
use vm::{Stop, Suspension};

use crate::schedule::{Ending, Schedule, Step, Until};

/// While there is one, its execution counts arrivals and announces every read.
pub struct Recorder {
    steps: Vec<Step>,
    /// The ticks at the start of the last step.
    began_at: u64,
    watched_all_reads: bool,
}

impl Recorder {
    pub fn start(execution: &mut Execution) -> Self {
        execution.rules.steering = Some(Box::default());
        Self { steps: Vec::new(), began_at: 0, watched_all_reads: execution.watch_all_reads(true) }
    }

    /// The execution is in the state that the move leaves.
    pub fn before_move(&mut self, execution: &mut Execution, chosen: &Move, course: Course) {
        let Move { thread, start, picks, is_polling } = chosen;
        let name = match start {
            Start::Spin => "the clock".to_owned(),
            _ => execution.vm.thread_name(usize::from(*thread)),
        };
        let (thread, start, picks) = (*thread, *start, picks.to_vec());
        self.steps.push(Step {
            thread,
            name,
            start,
            picks,
            polls: *is_polling,
            until: Until::Ended,
        });
        self.began_at = execution.vm.running.ticks;
        execution.steer(course);
    }

    /// In place of [`Recorder::before_move`], makes the next move of a thread that has paused a part
    /// of the same step, if a replay allows that. Neither move may read the clock or run out of ticks.
    pub fn extend_step(&mut self, Execution { vm, rules }: &mut Execution) -> bool {
        let fits = vm.running.ticks - self.began_at < MAX_TRANSITION_TICKS;
        if let Some(step) = self.steps.last().filter(|_| fits) {
            let place = vm.state.threads[usize::from(step.thread)].stack.top().place();
            rules.steering.as_mut().expect("it is being recorded").retract(place);
        }
        fits
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn after_move(&mut self, Execution { vm, rules }: &Execution, suspension: Suspension) {
        let step = self.steps.last_mut().expect("a move has begun");
        step.until = match suspension {
            Suspension::Pause if step.start != Start::Spin => {
                let place = vm.state.threads[usize::from(step.thread)].stack.top().place();
                Until::Before(
                    rules.steering.as_ref().expect("it is being recorded").point_at(place),
                )
            }
            Suspension::Pause | Suspension::Tick => Until::Ticks(vm.running.ticks - self.began_at),
            Suspension::Blocked => Until::Blocked,
            Suspension::Stopped(stop) if matches!(*stop, Stop::Failed(..)) => Until::Failed,
            _ => Until::Ended,
        };
    }

    /// The execution is in the state that shows what is wrong. `preloaded` are the names of the
    /// classes that were initialised before the first state.
    pub fn finish(
        self,
        execution: &mut Execution,
        ending: Ending,
        preloaded: Vec<String>,
    ) -> Schedule {
        // A report probes each thread at the end, and must make the same assumptions there.
        for thread in Vec::from_iter(execution.living_threads()) {
            execution.probe(thread, ending.probing_ticks());
        }
        execution.watch_all_reads(self.watched_all_reads);
        let steering = execution.rules.steering.take().unwrap_or_default();
        Schedule {
            assumptions: steering.assumed.iter().map(|&name| name.to_owned()).collect(),
            test: execution.rules.test.clone(),
            round: execution.rules.perturbing.round,
            preloaded,
            literals: execution.rules.assumptions.early_literals.clone(),
            reordered: match execution.rules.reorders() {
                true => execution.rules.assumptions.reordered.names.clone(),
                false => Default::default(),
            },
            sliced: match ending {
                Ending::Cycle(_) if !execution.rules.reorders() => {
                    execution.rules.assumptions.slicing.names(execution.vm.program)
                }
                _ => Default::default(),
            },
            failures: execution.rules.failures.clone(),
            unavoidable: execution.rules.assumptions.unavoidable.names(),
            steps: self.steps,
            ending,
            ..Schedule::default()
        }
    }
}
