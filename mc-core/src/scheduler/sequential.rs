use std::collections::VecDeque;

use crate::model::{Operation, Scheduler, Task};

/// So many steps in a row are a time slice, so that a task which never ends starves no other.
const SLICE: u32 = 1 << 16;

/// Each task runs for as long as it can, and then the one that has waited longest does.
#[derive(Default)]
pub struct Sequential {
    ready: VecDeque<Task>,
    /// The task that goes on if it can, and its steps in a row.
    running: Option<(Task, u32)>,
}

impl Scheduler for Sequential {
    fn enable(&mut self, task: Task, _: Operation) {
        match self.running {
            Some((running, _)) if running == task => self.ready.push_front(task),
            _ => self.ready.push_back(task),
        }
    }

    fn pick(&mut self) -> Task {
        self.ready.pop_front().expect("a task is enabled")
    }

    fn moved(&mut self, task: Task, _: Operation, gives_way: bool) {
        let steps = self.running.filter(|it| it.0 == task).map_or(0, |it| it.1) + 1;
        self.running = (!gives_way && steps < SLICE).then_some((task, steps));
    }
}
