//! The shrinker of scripts, on tasks that each add to a counter in two steps.

use fastrand::Rng;
use mc_core::shrink::script::{Rerun, Stretch, preemptions, shrink};

/// Its fault is a lost update.
struct Counters {
    tasks: u32,
    steps: u32,
    /// Those of all runs.
    work: u64,
}

impl Rerun for Counters {
    fn rerun(&mut self, script: &[Stretch]) -> Option<Vec<Stretch>> {
        let rest = (0..self.tasks).map(|task| Stretch { task, steps: 0, note: 0, is_open: true });
        let (mut counter, mut tasks, mut done) =
            (0, vec![(0, 0); self.tasks as usize], Vec::<Stretch>::new());
        for stretch in script.iter().copied().chain(rest) {
            let (made, read) = &mut tasks[stretch.task as usize];
            let steps =
                (self.steps - *made).min(if stretch.is_open { u32::MAX } else { stretch.steps });
            for step in *made..*made + steps {
                if step % 2 == 0 { *read = counter } else { counter = *read + 1 }
            }
            *made += steps;
            self.work += u64::from(steps);
            let earlier =
                done.pop_if(|last| last.task == stretch.task).map_or(0, |last| last.steps);
            let made = Stretch { steps: earlier + steps, is_open: *made == self.steps, ..stretch };
            done.extend((made.steps > 0).then_some(made));
        }
        (counter != self.tasks * self.steps / 2).then_some(done)
    }

    fn is_spent(&self) -> bool {
        false
    }
}

#[test]
fn a_long_random_script_shrinks_to_one_preemption_in_a_few_runs() {
    for (seed, steps) in (0..).zip([10, 100, 1_000, 10_000]) {
        let (mut system, mut rng) = (Counters { tasks: 10, steps, work: 0 }, Rng::with_seed(seed));
        let random = (0..10 * steps).map(|_| Stretch {
            task: rng.u32(..10),
            steps: 1,
            note: 0,
            is_open: false,
        });
        let found = system.rerun(&Vec::from_iter(random)).unwrap();
        let shrunk = shrink(&mut system, found);
        assert_eq!(preemptions(&shrunk).count(), 1, "{shrunk:?}");
        assert!(system.work / u64::from(10 * steps) < 100, "{} for {steps}", system.work);
    }
}
