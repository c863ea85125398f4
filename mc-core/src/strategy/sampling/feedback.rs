//! Learns from sampled executions where the next ones should go: to the sites and locations at
//! which new pairs of conflicting operations turn up.

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Operation, Scheduler, Task};

/// The latest operations are kept by a hash of their objects, in so many places.
const RECENT: usize = 1 << 12;
/// Pairs beyond these are no longer told apart, so that memory stays flat.
const MAX_PAIRS: usize = 1 << 18;

#[derive(Clone)]
pub(super) struct Feedback {
    /// The sites of two conflicting operations that different tasks have made one after the other.
    pairs: FxHashSet<(u32, u32)>,
    recent: Vec<(Task, Operation)>,
    sites: Choices,
    /// Those of them that are [`Operation::is_own`].
    own_sites: Choices,
    pub locations: Choices,
    /// How often each task uses one location in the running execution.
    pub profile: Option<(u32, Vec<u32>)>,
}

/// Things to try, each of which gets likelier with what it has shown, and less so with each try.
#[derive(Clone, Default)]
pub(super) struct Choices {
    positions: FxHashMap<u32, usize>,
    arms: Vec<Arm>,
}

#[derive(Clone, Copy)]
struct Arm {
    key: u32,
    rewards: u32,
    tries: u32,
}

/// A scheduler whose steps are learnt from.
pub(super) struct Watched<'a> {
    pub scheduler: &'a mut dyn Scheduler,
    pub feedback: &'a mut Feedback,
}

impl Feedback {
    pub fn new() -> Self {
        let (pairs, sites, own_sites, locations) = Default::default();
        Self {
            pairs,
            recent: vec![Default::default(); RECENT],
            sites,
            own_sites,
            locations,
            profile: None,
        }
    }

    pub fn pair_count(&self) -> u64 {
        self.pairs.len() as u64
    }

    pub fn memory(&self) -> usize {
        let arms = self.sites.arms.len() + self.own_sites.arms.len() + self.locations.arms.len();
        self.pairs.capacity() * 9 + size_of_val(&self.recent[..]) + arms * 40
    }

    /// Where libraries have nearly all the sites, the few others get half of the draws.
    pub fn draw_site(&mut self, rng: &mut Rng) -> Option<u32> {
        const SITES_FOR_EACH_OWN: usize = 32;
        let (own, all) = (self.own_sites.arms.len(), self.sites.arms.len());
        let is_own = own > 0 && own * SITES_FOR_EACH_OWN < all && rng.bool();
        if is_own { &mut self.own_sites } else { &mut self.sites }.draw(rng)
    }

    /// Objects mean nothing from one execution to the next.
    pub fn forget_objects(&mut self) {
        self.recent.fill(Default::default());
    }

    fn note(&mut self, task: Task, done: Operation) {
        if let Some((_, counts)) = self.profile.as_mut().filter(|it| it.0 == done.location) {
            counts.resize(counts.len().max(task as usize + 1), 0);
            counts[task as usize] += 1;
        }
        let place = &mut self.recent[done.object as usize % RECENT];
        let (other, earlier) = std::mem::replace(place, (task, done));
        let conflicts =
            other != task && earlier.object == done.object && (earlier.is_write || done.is_write);
        if conflicts && self.pairs.len() < MAX_PAIRS && self.pairs.insert((earlier.site, done.site))
        {
            for operation in [earlier, done] {
                self.sites.reward(operation.site);
                if operation.is_own {
                    self.own_sites.reward(operation.site);
                }
            }
            self.locations.reward(done.location);
        }
    }
}

impl Choices {
    pub fn reward(&mut self, key: u32) {
        let position = *self.positions.entry(key).or_insert(self.arms.len());
        if position == self.arms.len() {
            self.arms.push(Arm { key, rewards: 0, tries: 0 });
        }
        self.arms[position].rewards += 1;
    }

    /// The most promising of a few that are drawn at random.
    pub fn draw(&mut self, rng: &mut Rng) -> Option<u32> {
        const DRAWN: usize = 4;
        let promise =
            |it: &Arm| (u64::from(it.rewards.ilog2() + 2) << 32) / u64::from(it.tries + 1);
        let drawn = (0..DRAWN).filter_map(|_| rng.choice(0..self.arms.len()));
        let best = drawn.max_by_key(|&position| promise(&self.arms[position]))?;
        self.arms[best].tries = self.arms[best].tries.saturating_add(1).min(u32::MAX - 1);
        Some(self.arms[best].key)
    }
}

impl Scheduler for Watched<'_> {
    fn enable(&mut self, task: Task, next: Operation) {
        self.scheduler.enable(task, next);
    }

    fn pick(&mut self) -> Task {
        self.scheduler.pick()
    }

    fn moved(&mut self, task: Task, done: Operation, gives_way: bool) {
        self.feedback.note(task, done);
        self.scheduler.moved(task, done, gives_way);
    }
}
