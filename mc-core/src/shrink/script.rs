//! Shrinks a sampled execution by running it again with changes, and stores no state.
//!
//! Large changes come first: the tail, whole tasks, and long runs of stretches. Each halving costs
//! a few executions, so where few switches matter the time is near linear in the length.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::model::Task;

/// Steps that one task makes in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub task: Task,
    pub steps: u32,
    /// The model's name for whatever is special about the first step, or zero.
    pub note: u32,
    /// The task cannot go on after it. So in a script, it runs for as long as it can.
    pub is_open: bool,
}

/// A system that can follow a script.
pub trait Rerun {
    /// Follows the script as far as it makes sense, and then lets each task run for as long as it
    /// can. Returns what it has really done, if that shows the fault.
    fn rerun(&mut self, script: &[Stretch]) -> Option<Vec<Stretch>>;

    fn is_spent(&self) -> bool;
}

/// The result shows the same fault, with no more preemptions.
pub fn shrink(system: &mut impl Rerun, script: Vec<Stretch>) -> Vec<Stretch> {
    let mut shrinker = Shrinker { system, best: script };
    loop {
        let before = cost(&shrinker.best);
        shrinker.cut_tail();
        shrinker.sort_head();
        shrinker.drop_tasks();
        shrinker.simplify_runs();
        if cost(&shrinker.best) == before {
            return shrinker.best;
        }
    }
}

/// The stretches that take over from a task which could have gone on.
pub fn preemptions(script: &[Stretch]) -> impl Iterator<Item = usize> {
    (1..script.len())
        .filter(|&it| !script[it - 1].is_open && script[it - 1].task != script[it].task)
}

struct Shrinker<'a, R> {
    system: &'a mut R,
    best: Vec<Stretch>,
}

impl<R: Rerun> Shrinker<'_, R> {
    /// Finds the shortest beginning after which nothing needs to be preempted.
    fn cut_tail(&mut self) {
        let script = self.best.clone();
        let (mut low, mut high) = (0, preemptions(&script).last().map_or(0, |last| last + 1));
        while low < high {
            // Faults tend to need only a short beginning.
            let middle = (2 * low).min((low + high) / 2);
            let mut head = script[..middle].to_vec();
            head.last_mut().into_iter().for_each(|last| last.is_open = true);
            match self.attempt(&head) {
                Some(_) => high = middle,
                None => low = middle + 1,
            }
        }
    }

    /// Keeps as few of the last stretches as will do, and has the tasks run one by one before them.
    fn sort_head(&mut self) {
        let mut kept = 1;
        while kept < self.best.len() && !self.sort(0..self.best.len() - kept) {
            kept *= 2;
        }
    }

    /// Leaves tasks out of the script, so that they run only once the others cannot.
    fn drop_tasks(&mut self) {
        let mut tasks: Vec<Task> =
            preemptions(&self.best).map(|it| self.best[it - 1].task).collect();
        tasks.sort_unstable();
        tasks.dedup();
        for size in halvings(tasks.len()) {
            let mut kept = Vec::new();
            for group in tasks.chunks(size) {
                let others = self.best.iter().filter(|it| group.binary_search(&it.task).is_err());
                if self.system.is_spent() || !self.improves(&Vec::from_iter(others.copied())) {
                    kept.extend(group);
                }
            }
            tasks = kept;
        }
    }

    /// Tries each change on ever shorter runs of stretches that hold a preemption.
    fn simplify_runs(&mut self) {
        for size in halvings(self.best.len()) {
            let mut start = 0;
            while start + 1 < self.best.len() && !self.system.is_spent() {
                let run = start..self.best.len().min(start + size);
                let with_next = start..self.best.len().min(run.end + 1);
                let is_simpler = preemptions(&self.best[with_next.clone()]).next().is_some()
                    && (self.sort(with_next)
                        || self.replace(run.clone(), Vec::new())
                        || self.open(run.clone())
                        || size == 1 && (self.join_with_next(start) || self.hand_over(start)));
                if !is_simpler {
                    start = run.end;
                }
            }
        }
    }

    /// Brings the stretches of each task together, in the order in which the tasks first or last
    /// appear.
    fn sort(&mut self, run: Range<usize>) -> bool {
        let original = self.best[run.clone()].to_vec();
        let positions = || original.iter().enumerate().map(|(position, it)| (it.task, position));
        let orders: [FxHashMap<_, _>; 2] = [positions().collect(), positions().rev().collect()];
        orders.iter().any(|order| {
            let mut sorted = original.clone();
            sorted.sort_by_key(|it| order[&it.task]);
            let is_changed = sorted != original;
            // In another order a task may get further, which the later stretches do not expect.
            sorted.iter_mut().for_each(|it| it.is_open = false);
            is_changed && self.replace(run.clone(), sorted)
        })
    }

    fn open(&mut self, run: Range<usize>) -> bool {
        let opened = self.best[run.clone()].iter().map(|&it| Stretch { is_open: true, ..it });
        self.replace(run, opened.collect())
    }

    /// Moves a stretch to its task's next one, or that one to it.
    fn join_with_next(&mut self, position: usize) -> bool {
        let task = self.best[position].task;
        let Some(distance) = self.best[position + 1..].iter().position(|it| it.task == task) else {
            return false;
        };
        let run = position..position + distance + 2;
        let (mut later, mut earlier) =
            (self.best[run.clone()].to_vec(), self.best[run.clone()].to_vec());
        later[..=distance].rotate_left(1);
        earlier[1..].rotate_right(1);
        self.replace(run.clone(), later) || self.replace(run, earlier)
    }

    /// Lets a task make the next stretch's steps too, which does if the two run the same code.
    fn hand_over(&mut self, position: usize) -> bool {
        let [first, second] = [self.best[position], self.best[position + 1]];
        // The task that starts has a step more to make than the one that goes on.
        [0, 1].into_iter().any(|saved| {
            let both = Stretch { steps: first.steps + second.steps - saved, ..first };
            self.replace(position..position + 2, vec![both])
        })
    }

    fn replace(&mut self, run: Range<usize>, new: Vec<Stretch>) -> bool {
        !self.system.is_spent()
            && self.improves(&[&self.best[..run.start], &new, &self.best[run.end..]].concat())
    }

    fn improves(&mut self, script: &[Stretch]) -> bool {
        self.attempt(script) == Some(true)
    }

    /// If the script shows the fault, says whether it has become the best.
    fn attempt(&mut self, script: &[Stretch]) -> Option<bool> {
        let done = if self.system.is_spent() { None } else { self.system.rerun(script) }?;
        let is_better = cost(&done) < cost(&self.best);
        if is_better {
            self.best = done;
        }
        Some(is_better)
    }
}

/// Preemptions, then steps.
pub fn cost(script: &[Stretch]) -> (usize, u64) {
    (preemptions(script).count(), script.iter().map(|it| u64::from(it.steps)).sum())
}

/// Half of `length`, half of that, and so on down to one.
fn halvings(length: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(length.div_ceil(2).max(1)), |&size| {
        (size > 1).then(|| size.div_ceil(2))
    })
}
