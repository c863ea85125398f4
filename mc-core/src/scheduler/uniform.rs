use fastrand::Rng;

use crate::model::{Operation, Scheduler, Task};

/// Every task that can move is as likely as any other.
pub struct Uniform {
    ready: Vec<Task>,
    rng: Rng,
}

impl Uniform {
    pub fn new(rng: &mut Rng) -> Self {
        Self { ready: Vec::new(), rng: rng.fork() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.ready.is_empty()
    }
}

impl Scheduler for Uniform {
    fn enable(&mut self, task: Task, _: Operation) {
        self.ready.push(task);
    }

    fn pick(&mut self) -> Task {
        self.ready.swap_remove(self.rng.usize(..self.ready.len()))
    }
}
