use std::iter;

use fastrand::Rng;

use super::Uniform;
use crate::model::{Operation, Scheduler, Task};

/// The selectively uniform random walk (Zhao et al., ASPLOS 2025). Every order of the operations on
/// one location is equally likely, where a plain random walk nearly always alternates. All other
/// operations are picked at random.
pub struct Surw {
    location: u32,
    /// Who is to make the operations on the location, the next one last.
    order: Vec<Task>,
    free: Uniform,
    /// The tasks that are about to use the location, and each task's position among them.
    held: Vec<Task>,
    positions: Vec<usize>,
    /// The task whose turn it is may be waiting for a held one, so it loses the turn after this
    /// many other steps.
    patience: u64,
    waited: u64,
    rng: Rng,
}

impl Surw {
    /// `counts` says how often each task has used the location in an earlier execution.
    pub fn new(location: u32, counts: &[u32], expected_steps: u64, rng: &mut Rng) -> Self {
        let turns =
            (0..).zip(counts).flat_map(|(task, &count)| iter::repeat_n(task, count as usize));
        let mut order: Vec<Task> = turns.collect();
        rng.shuffle(&mut order);
        let (free, held, positions) = (Uniform::new(rng), Vec::new(), Vec::new());
        Self {
            location,
            order,
            free,
            held,
            positions,
            patience: expected_steps,
            waited: 0,
            rng: rng.fork(),
        }
    }

    fn release(&mut self, position: usize) -> Task {
        self.waited = 0;
        self.order.pop();
        let task = self.held.swap_remove(position);
        if let Some(&shifted) = self.held.get(position) {
            self.positions[shifted as usize] = position;
        }
        task
    }
}

impl Scheduler for Surw {
    fn enable(&mut self, task: Task, next: Operation) {
        if next.location != self.location || self.order.is_empty() {
            return self.free.enable(task, next);
        }
        self.positions.resize(self.positions.len().max(task as usize + 1), 0);
        self.positions[task as usize] = self.held.len();
        self.held.push(task);
    }

    fn pick(&mut self) -> Task {
        if self.held.is_empty() {
            return self.free.pick();
        }
        let due = self.order.last().and_then(|task| {
            self.positions
                .get(*task as usize)
                .copied()
                .filter(|&it| self.held.get(it) == Some(task))
        });
        self.waited += 1;
        if self.waited > self.patience {
            self.patience /= 2;
        } else if !self.free.is_empty()
            && (due.is_none() && !self.order.is_empty() || self.rng.bool())
        {
            return self.free.pick();
        }
        let position = due.unwrap_or_else(|| self.rng.usize(..self.held.len()));
        self.release(position)
    }
}
