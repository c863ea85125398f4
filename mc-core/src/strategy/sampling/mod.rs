//! Runs one whole execution after another, and stores no state.

mod feedback;
mod limits;

use fastrand::Rng;
use feedback::{Choices, Feedback, Watched};
use limits::Limits;

use super::{Convergence, Demand, Progress, Strategy, Walk, WalkLimits};
use crate::budget::Budget;
use crate::explorer::{Explorer, Stop};
use crate::model::{Model, SampleEnd, Scheduler};
use crate::scheduler::{Pct, Pos, Postponing, Sequential, Surw, Uniform};

/// Which scheduler each execution gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Uniform,
    Pct {
        depth: u16,
    },
    Pos,
    Surw,
    Postponing,
    /// First the simplest execution, and then all of the others, each by what it has shown.
    Mixed,
}

/// What [`Method::Mixed`] draws from.
const MIXTURE: [Method; 8] = [
    Method::Uniform,
    Method::Pos,
    Method::Pct { depth: 1 },
    Method::Pct { depth: 2 },
    Method::Pct { depth: 3 },
    Method::Surw,
    Method::Postponing,
    Method::Postponing,
];

/// Beside a proof, sampling goes first until this many executions in a row have taught the model
/// nothing.
const QUIET_EXECUTIONS: u32 = 2;

/// A step that no other task could have made burdens a proof this many times less.
const PART_OF_LONE_STEPS: u64 = 4096;

/// Hardly a program is proved whose executions have more contested steps.
const HOPELESS_STEPS: u64 = 10_000;

pub struct Sampling {
    method: Method,
    settings: WalkLimits,
    rng: Rng,
    limits: Limits,
    feedback: Feedback,
    /// The positions in [`MIXTURE`].
    methods: Choices,
    running: Option<Running>,
    /// Those that have ended in any way, and those since the last restart.
    executions: u64,
    quiet_executions: u32,
    /// The most that a whole execution has had.
    contested_steps: Option<u64>,
    /// All of those have been long, with hardly a choice, so more would teach little at a high price.
    has_only_lone_steps: bool,
    /// The pairs that were known after 1, 2, 4, 8 and more executions: the last two counts.
    earlier_pairs: [u64; 2],
    /// It takes over where the model cannot sample, or where cycles of states are sought.
    walk: Walk,
    is_walking: bool,
}

struct Running {
    scheduler: Box<dyn Scheduler>,
    position_in_mixture: Option<u32>,
    pairs_before: u64,
    steps: u64,
}

impl Sampling {
    pub fn new(method: Method, settings: WalkLimits, seed: u64) -> Self {
        let mut methods = Choices::default();
        (0..MIXTURE.len() as u32).for_each(|position| methods.reward(position));
        Self {
            method,
            settings,
            rng: Rng::with_seed(seed),
            limits: Limits::new(settings.steps),
            feedback: Feedback::new(),
            methods,
            running: None,
            executions: 0,
            quiet_executions: 0,
            contested_steps: None,
            has_only_lone_steps: true,
            earlier_pairs: [0; 2],
            walk: Walk::new(settings, seed),
            is_walking: false,
        }
    }

    fn next_execution(&mut self) -> Running {
        let (scheduler, position_in_mixture): (Box<dyn Scheduler>, _) = match self.method {
            Method::Mixed if self.executions == 0 => (Box::new(Sequential::default()), None),
            // Races are learnt fastest where all tasks overlap.
            Method::Mixed if self.quiet_executions < QUIET_EXECUTIONS => {
                (self.scheduler(Method::Uniform), None)
            }
            Method::Mixed => {
                let position = self.methods.draw(&mut self.rng).expect("there are methods");
                (self.scheduler(MIXTURE[position as usize]), Some(position))
            }
            method => (self.scheduler(method), None),
        };
        // The next `Surw` needs the counts of its location, which this execution takes.
        if matches!(self.method, Method::Mixed | Method::Surw) {
            let location = self.feedback.profile.as_ref().map(|it| it.0);
            let location = location.or_else(|| self.feedback.locations.draw(&mut self.rng));
            self.feedback.profile = location.map(|location| (location, Vec::new()));
        }
        self.feedback.forget_objects();
        Running {
            scheduler,
            position_in_mixture,
            pairs_before: self.feedback.pair_count(),
            steps: 0,
        }
    }

    /// Those that need a target are uniform until there is one.
    fn scheduler(&mut self, method: Method) -> Box<dyn Scheduler> {
        let (steps, rng) = (self.limits.expected(), &mut self.rng);
        match method {
            Method::Pct { depth } => return Box::new(Pct::new(depth, steps, rng)),
            Method::Pos => return Box::new(Pos::new(rng)),
            Method::Surw => {
                if let Some((location, counts)) = self.feedback.profile.take() {
                    return Box::new(Surw::new(location, &counts, steps, rng));
                }
            }
            Method::Postponing => {
                if let Some(site) = self.feedback.draw_site(rng) {
                    return Box::new(Postponing::new(site, steps, rng));
                }
            }
            Method::Uniform | Method::Mixed => {}
        }
        Box::new(Uniform::new(rng))
    }

    /// Returns how many pairs have been new in the later half of the executions, or a little more.
    fn learn_from(&mut self, ended: &Running) -> u64 {
        let pairs = self.feedback.pair_count();
        if let Some(position) = ended.position_in_mixture.filter(|_| pairs > ended.pairs_before) {
            self.methods.reward(position);
        }
        self.executions += 1;
        self.quiet_executions = self.quiet_executions.saturating_add(1);
        if self.executions.is_power_of_two() {
            self.earlier_pairs = [self.earlier_pairs[1], pairs];
        }
        pairs - self.earlier_pairs[0]
    }
}

impl<M: Model> Strategy<M> for Sampling {
    fn begin(&mut self) {
        self.quiet_executions = 0;
        Strategy::<M>::begin(&mut self.walk);
    }

    fn advance(&mut self, explorer: &mut Explorer<'_, M>) -> Result<Progress, Stop> {
        self.is_walking = !explorer.can_sample();
        if self.is_walking {
            self.running = None;
            return self.walk.advance(explorer);
        }
        let mut running = match self.running.take() {
            Some(running) => running,
            None => {
                if let Some(reason) = self.settings.check_walks(self.executions) {
                    return Ok(Progress::Ended(reason));
                }
                explorer.begin_execution(self.rng.u64(..));
                self.next_execution()
            }
        };
        let mut watched =
            Watched { scheduler: &mut *running.scheduler, feedback: &mut self.feedback };
        let sampled = explorer.run_execution(&mut watched, running.steps, self.limits.limit())?;
        running.steps = sampled.steps;
        match sampled.end {
            None => {
                self.running = Some(running);
                return Ok(Progress::Going);
            }
            Some(SampleEnd::Whole) => {
                self.limits.ended(sampled.steps);
                self.has_only_lone_steps &=
                    sampled.contested_steps < sampled.steps / PART_OF_LONE_STEPS;
                self.contested_steps = self
                    .contested_steps
                    .max(Some(sampled.contested_steps.max(sampled.steps / PART_OF_LONE_STEPS)));
            }
            Some(SampleEnd::CutOff) => self.limits.cut_off(sampled.steps),
            Some(SampleEnd::Abandoned) => {}
        }
        explorer.stats.novelty = self.learn_from(&running);
        // What the execution has taught is in force for the next.
        explorer.check_assumptions().map(|()| Progress::Going)
    }

    fn memory(&self) -> usize {
        self.feedback.memory() + Strategy::<M>::memory(&self.walk)
    }

    fn stores_states(&self) -> bool {
        false
    }

    /// A number of walks is not divided, so then one worker makes them all.
    fn fork(&mut self, _: &Budget) -> Option<Box<dyn Strategy<M>>> {
        let seed = self.rng.u64(..);
        self.settings.walks.is_none().then(|| -> Box<dyn Strategy<M>> {
            Box::new(Self {
                limits: self.limits.clone(),
                feedback: self.feedback.clone(),
                methods: self.methods.clone(),
                rng: Rng::with_seed(seed),
                running: None,
                walk: Walk::new(self.settings, seed),
                ..*self
            })
        })
    }

    fn demand(&self, proof: Convergence) -> Demand {
        match self.contested_steps {
            _ if self.is_walking => Demand::Little,
            None => Demand::FirstExecution { may_be_endless: proof.meets_cycles },
            Some(_) if self.quiet_executions < QUIET_EXECUTIONS && !self.has_only_lone_steps => {
                Demand::Teaching
            }
            Some(steps) => Demand::Hunting {
                doubt: doubt_of_proof(steps, proof),
                is_hopeless: steps > HOPELESS_STEPS,
            },
        }
    }
}

/// How unlikely a proof is, in percent, given the contested steps of one execution.
fn doubt_of_proof(contested_steps: u64, proof: Convergence) -> u64 {
    /// Proofs are common up to the first length, and rare from the second.
    const LENGTHS: [u64; 2] = [150, 1000];
    /// A search that has backed out of this many percent of its depth is on its way.
    const BACKED_OUT: u64 = 30;
    let size = (contested_steps.clamp(LENGTHS[0], LENGTHS[1]) - LENGTHS[0]) * 100
        / (LENGTHS[1] - LENGTHS[0]);
    size * BACKED_OUT.saturating_sub(proof.backed_out) / BACKED_OUT
}
