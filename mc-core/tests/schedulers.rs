//! The schedulers, on tasks that each make a fixed list of operations.

use std::collections::BTreeMap;

use fastrand::Rng;
use mc_core::scheduler::{Pct, Pos, Postponing, Sequential, Surw, Uniform};
use mc_core::{Operation, Scheduler, Task};

/// Each number is a site, a location and an object at once. Returns who has moved when.
fn run(scheduler: &mut dyn Scheduler, tasks: &[Vec<u32>]) -> Vec<Task> {
    let operation =
        |it: u32| Operation { site: it, location: it, object: it, is_write: true, is_own: true };
    let mut done = vec![0; tasks.len()];
    for (task, operations) in (0..).zip(tasks) {
        scheduler.enable(task, operation(operations[0]));
    }
    let step = |_| {
        let task = scheduler.pick();
        let (operations, done) = (&tasks[task as usize], &mut done[task as usize]);
        scheduler.moved(task, operation(operations[*done]), false);
        *done += 1;
        if let Some(&next) = operations.get(*done) {
            scheduler.enable(task, operation(next));
        }
        task
    };
    (0..tasks.iter().map(Vec::len).sum()).map(step).collect()
}

/// How often each order comes in 6,000 executions.
fn orders<S: Scheduler>(
    make: impl Fn(&mut Rng) -> S,
    tasks: &[Vec<u32>],
) -> BTreeMap<Vec<Task>, u32> {
    let (mut rng, mut counts) = (Rng::with_seed(1), BTreeMap::new());
    for _ in 0..6000 {
        *counts.entry(run(&mut make(&mut rng), tasks)).or_default() += 1;
    }
    counts
}

#[test]
fn each_scheduler_runs_every_task_to_its_end() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let tasks: Vec<Vec<u32>> = (0..rng.usize(1..40))
            .map(|_| (0..rng.usize(1..9)).map(|_| rng.u32(..4)).collect())
            .collect();
        // The counts and the length are wrong on purpose, as those of an earlier execution may be.
        let schedulers: [Box<dyn Scheduler>; 6] = [
            Box::new(Sequential::default()),
            Box::new(Uniform::new(rng)),
            Box::new(Pct::new(3, 10, rng)),
            Box::new(Pos::new(rng)),
            Box::new(Surw::new(1, &[3, 0, 9], 10, rng)),
            Box::new(Postponing::new(2, 10, rng)),
        ];
        for mut scheduler in schedulers {
            let order = run(&mut *scheduler, &tasks);
            for (task, operations) in (0..).zip(&tasks) {
                assert_eq!(order.iter().filter(|&&it| it == task).count(), operations.len());
            }
        }
    }
}

#[test]
fn surw_makes_every_order_equally_likely() {
    let tasks = [vec![1], vec![1; 5]];
    let counts = orders(|rng| Surw::new(1, &[1, 5], 6, rng), &tasks);
    assert_eq!(counts.len(), 6);
    assert!(counts.values().all(|count| (850..1150).contains(count)), "{counts:?}");
    assert!(orders(Uniform::new, &tasks)[&vec![1, 1, 1, 1, 1, 0]] < 300);
}

#[test]
fn pos_lets_a_task_stay_put_through_unrelated_work() {
    let tasks = [vec![1], (2..11).collect()];
    let last = [vec![1; 9], vec![0]].concat();
    // One in ten, where a uniform walk has one in 512.
    assert!((500..700).contains(&orders(Pos::new, &tasks)[&last]));
}

#[test]
fn pct_preempts_at_most_as_often_as_its_depth_allows() {
    let counts = orders(|rng| Pct::new(2, 8, rng), &[vec![1; 4], vec![1; 4]]);
    let stretches = counts.keys().map(|order| order.chunk_by(PartialEq::eq).count());
    assert_eq!(stretches.max(), Some(3));
}

#[test]
fn postponing_holds_all_tasks_at_the_site() {
    let tasks = [vec![vec![1, 2]; 50], vec![vec![3; 20]]].concat();
    let order = run(&mut Postponing::new(2, 120, &mut Rng::with_seed(1)), &tasks);
    assert_eq!(order[..70].iter().filter(|&&it| it == 50).count(), 20);
}
