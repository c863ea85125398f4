use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::model::{Operation, Scheduler, Task};

/// Partial-order sampling (Yuan et al., CAV 2018). Each pending operation has a random priority,
/// which is drawn again only when another on the same object runs. So a task can stay put while
/// others do unrelated work.
///
/// The operations on one object are drawn together, so that a step costs the same however many
/// there are. A priority is an exponential waiting time: the least of `k` is one divided by `k`,
/// and is equally likely to be anybody's.
pub struct Pos {
    groups: FxHashMap<u32, Group>,
    /// Each group's time with its object, and some times that no longer hold.
    times: BinaryHeap<Reverse<(u64, u32)>>,
    /// Emptied lists, kept for their capacity.
    spare: Vec<Vec<Task>>,
    rng: Rng,
}

/// The tasks that are about to use one object.
struct Group {
    tasks: Vec<Task>,
    time: u64,
}

impl Pos {
    pub fn new(rng: &mut Rng) -> Self {
        let (groups, times, spare) = Default::default();
        Self { groups, times, spare, rng: rng.fork() }
    }
}

impl Scheduler for Pos {
    fn enable(&mut self, task: Task, next: Operation) {
        let empty = || Group { tasks: self.spare.pop().unwrap_or_default(), time: u64::MAX };
        let group = self.groups.entry(next.object).or_insert_with(empty);
        group.tasks.push(task);
        let time = least_of(1, &mut self.rng);
        if time < group.time {
            group.time = time;
            self.times.push(Reverse((time, next.object)));
        }
        if self.times.len() > 2 * self.groups.len() + 16 {
            self.times.clear();
            self.times.extend(self.groups.iter().map(|(&object, it)| Reverse((it.time, object))));
        }
    }

    fn pick(&mut self) -> Task {
        loop {
            let Reverse((time, object)) = self.times.pop().expect("a task is enabled");
            let Some(group) = self.groups.get_mut(&object).filter(|it| it.time == time) else {
                continue;
            };
            let task = group.tasks.swap_remove(self.rng.usize(..group.tasks.len()));
            if group.tasks.is_empty() {
                self.spare.extend(self.groups.remove(&object).map(|group| group.tasks));
            } else {
                group.time = least_of(group.tasks.len(), &mut self.rng);
                self.times.push(Reverse((group.time, object)));
            }
            return task;
        }
    }
}

/// The least of so many waiting times, as bits that compare as the times do.
fn least_of(count: usize, rng: &mut Rng) -> u64 {
    ((1.0 - rng.f32()).ln().abs() / count as f32).to_bits().into()
}
