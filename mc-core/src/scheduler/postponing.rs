use fastrand::Rng;

use super::Uniform;
use crate::model::{Operation, Scheduler, Task};

/// Holds every task that comes to one site for as long as any other can move, as RaceFuzzer does
/// (Sen, PLDI 2008). That opens a narrow window wide, however many tasks must stay out of it.
pub struct Postponing {
    site: u32,
    free: Uniform,
    held: Uniform,
    /// The others may be waiting for a held task, so one is let go after this many of their steps.
    patience: u64,
    waited: u64,
}

impl Postponing {
    pub fn new(site: u32, expected_steps: u64, rng: &mut Rng) -> Self {
        let (free, held) = (Uniform::new(rng), Uniform::new(rng));
        Self { site, free, held, patience: 2 * expected_steps, waited: 0 }
    }
}

impl Scheduler for Postponing {
    fn enable(&mut self, task: Task, next: Operation) {
        if next.site == self.site { &mut self.held } else { &mut self.free }.enable(task, next);
    }

    fn pick(&mut self) -> Task {
        if self.held.is_empty() {
            return self.free.pick();
        }
        self.waited += 1;
        if self.waited > self.patience {
            self.patience /= 2;
        } else if !self.free.is_empty() {
            return self.free.pick();
        }
        self.waited = 0;
        self.held.pick()
    }
}
