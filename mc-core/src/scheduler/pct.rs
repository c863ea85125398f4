use std::collections::BinaryHeap;

use fastrand::Rng;

use crate::model::{Operation, Scheduler, Task};

/// Random priorities lie above this, and lowered ones below.
const MIDDLE: u64 = 1 << 63;

/// Probabilistic concurrency testing (Burckhardt et al., ASPLOS 2010). Each task has a random
/// priority, and at a few random steps the one that moves drops below all others.
///
/// With `n` tasks and `k` steps, an execution finds a fault that needs `d` orderings with a
/// probability of at least `1 / (n * k^(d-1))`.
pub struct Pct {
    ready: BinaryHeap<(u64, Task)>,
    priorities: Vec<u64>,
    lowest: u64,
    /// The latest first.
    change_points: Vec<u64>,
    step: u64,
    expected_steps: u64,
    rng: Rng,
}

impl Pct {
    /// For faults that need up to `depth` orderings, in executions of about so many steps.
    pub fn new(depth: u16, expected_steps: u64, rng: &mut Rng) -> Self {
        let mut change_points: Vec<_> = (1..depth).map(|_| rng.u64(1..=expected_steps)).collect();
        change_points.sort_unstable_by(|a, b| b.cmp(a));
        change_points.dedup();
        let (ready, priorities) = Default::default();
        Self {
            ready,
            priorities,
            lowest: MIDDLE,
            change_points,
            step: 0,
            expected_steps,
            rng: rng.fork(),
        }
    }
}

impl Scheduler for Pct {
    fn enable(&mut self, task: Task, _: Operation) {
        while self.priorities.len() <= task as usize {
            self.priorities.push(self.rng.u64(MIDDLE..));
        }
        self.ready.push((self.priorities[task as usize], task));
    }

    fn pick(&mut self) -> Task {
        self.ready.pop().expect("a task is enabled").1
    }

    fn moved(&mut self, task: Task, _: Operation, gives_way: bool) {
        self.step += 1;
        let is_change_point = self.change_points.pop_if(|it| *it == self.step).is_some();
        // An execution that runs long may be starving the task that would end it.
        let is_overdue =
            self.step > 2 * self.expected_steps && self.rng.u64(..self.step / 8 + 1) == 0;
        if gives_way || is_change_point || is_overdue {
            self.lowest -= 1;
            self.priorities[task as usize] = self.lowest;
        }
    }
}
