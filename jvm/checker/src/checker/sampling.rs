//! Decides where each sampled execution begins, and what may perturb it.
//!
//! Most begin in the first state of the pass. A *variant* has a base of its own: for another seed,
//! for more processors, or for a choice in what is otherwise the prefix. So a program whose plain
//! executions are too many to prove is still tried under every perturbation.

use execution::{Assumption, Perturbation, Perturbations, Round};
use explain::Violation;
use fastrand::Rng;
use mc_core::scheduler::{Pos, Uniform};
use mc_core::{Halt, Metered, Sample, Sampled, Scheduler};

use super::Checker;
use super::rounds::round_of;
use crate::pass::{Pass, halt_for};
use crate::sampler::{Lag, Sampler};

/// The work for which samples keep to the round of the proof, so that a plain violation comes first.
const HEAD_START_OF_PLAIN: u64 = 30_000_000;
/// The same for the plain reads that keep their order.
const HEAD_START_OF_COHERENT: u64 = 4 * HEAD_START_OF_PLAIN;
/// The pass's own sampler does this many times the work of the variants.
const WORK_FOR_EACH_OF_VARIANTS: u64 = 2;
/// A variant gives way to the next once it has run for this many times its making.
const USE_OF_A_VARIANT: u64 = 4;
/// What copying, collecting and freezing a word of the heap counts as.
const WORK_OF_WORD: u64 = 2;

/// Before a proof is accepted: the least and the most seeds, and the executions of each.
const SEEDS: [u32; 2] = [8, 24];
const EXECUTIONS_OF_A_SEED: u32 = 12;
/// Those beyond the least get this much work, or a part of the check's if that is more.
const WORK_OF_SEEDS: u64 = 60_000_000;
const PART_FOR_SEEDS: u64 = 4;
/// An execution that may never end is cut off here.
const MAX_STEPS_OF_A_SEED: u64 = 20_000;

#[derive(Default)]
pub(super) struct Variants {
    pub sampler: Option<Box<Sampler>>,
    /// The running execution is that sampler's.
    is_running: bool,
    made: u32,
    /// What making the latest has taken, and all the work of those before it.
    making: u64,
    earlier_work: u64,
}

impl Sample<Violation> for Checker {
    fn begin_execution(&mut self, seed: u64) {
        let is_late = self.options.is_hunt || self.work() > HEAD_START_OF_PLAIN;
        if self.work() > HEAD_START_OF_COHERENT {
            self.pass().let_reads_swap();
        }
        let choices = self.round_of_a_hunt().perturbations;
        let further = if is_late { choices } else { Perturbations::NONE };
        self.variants.is_running = is_late && self.prepare_variant(seed);
        if self.variants.is_running {
            let pass = self.pass.as_ref().expect("the search has started");
            return self
                .variants
                .sampler
                .iter_mut()
                .for_each(|it| it.begin_variant(pass, seed, further));
        }
        if self.sampler.as_ref().is_some_and(|it| it.lag == Lag::Base) {
            self.drop_sampler();
        }
        let pass = self.pass.as_mut().expect("the search has started");
        let sampler = self.sampler.get_or_insert_with(|| Sampler::new(pass, &self.options).into());
        sampler.begin(pass, seed, further);
    }

    fn run_execution(
        &mut self,
        scheduler: &mut dyn Scheduler,
        max_steps: u64,
    ) -> Result<Sampled<Violation>, Halt> {
        let sampler = match self.variants.is_running {
            true => &mut self.variants.sampler,
            false => &mut self.sampler,
        };
        let (Some(sampler), Some(pass)) = (sampler, &mut self.pass) else {
            unreachable!("an execution has begun")
        };
        sampler.go_on(pass, &self.options, scheduler, max_steps)
    }
}

impl Checker {
    /// Runs some executions with other seeds for what is arbitrary. Their violations are left in
    /// the findings.
    pub(super) fn sample_seeds(&mut self) -> Result<(), Halt> {
        let (began, mut rng) = (self.work(), Rng::with_seed(0));
        let allowed = WORK_OF_SEEDS.max(began / PART_FOR_SEEDS);
        let perturbations = self.round().perturbations.with(Perturbation::Arbitrary);
        for seed in 1..=SEEDS[1] {
            let has_work_left = |checker: &Self| checker.work() - began < allowed;
            if seed > SEEDS[0] && !has_work_left(self) {
                break;
            }
            self.make_variant(Round { seed, ..round_of(perturbations) })?;
            for execution in 0..EXECUTIONS_OF_A_SEED {
                let sampled = self.run_variant(execution, &mut rng)?;
                if let Some(violation) = sampled.counterexample {
                    self.pass().findings.untold.push(violation);
                    return Ok(());
                }
                let is_the_only_one =
                    sampled.contested_steps == 0 && perturbations.choices().is_empty();
                if is_the_only_one || !has_work_left(self) {
                    break;
                }
            }
        }
        Ok(())
    }

    fn run_variant(&mut self, number: u32, rng: &mut Rng) -> Result<Sampled<Violation>, Halt> {
        let scheduler: &mut dyn Scheduler =
            if number.is_multiple_of(2) { &mut Uniform::new(rng) } else { &mut Pos::new(rng) };
        let (Some(sampler), Some(pass)) = (&mut self.variants.sampler, &mut self.pass) else {
            unreachable!("a variant has been made")
        };
        sampler.begin_variant(pass, rng.u64(..), Perturbations::NONE);
        loop {
            let sampled = sampler.go_on(pass, &self.options, scheduler, MAX_STEPS_OF_A_SEED)?;
            if let Some(reason) = pass.execution.rules.budget.lack_of_time()
                && sampled.counterexample.is_none()
            {
                return Err(Halt::Incomplete(reason));
            }
            if sampled.end.is_some() {
                return Ok(sampled);
            }
        }
    }

    /// Says whether the next execution is to be a variant's.
    fn prepare_variant(&mut self, seed: u64) -> bool {
        let kinds = self.kinds_of_variants();
        if kinds.is_empty() {
            return false;
        }
        let all = self.sampled_work + self.samplers().map(Sampler::work).sum::<u64>();
        let Variants { sampler, made, making, earlier_work, .. } = &mut self.variants;
        let latest = sampler.as_ref().map_or(0, |it| it.work());
        let spent = *earlier_work + latest;
        if spent * WORK_FOR_EACH_OF_VARIANTS >= all.saturating_sub(spent) {
            return false;
        }
        if sampler.as_mut().is_some_and(|it| !it.has_wrong_base())
            && latest < *making * USE_OF_A_VARIANT
        {
            return true;
        }
        let round = kinds[*made as usize % kinds.len()];
        let is_seeded = round.perturbations.contains(Perturbation::Arbitrary);
        // What stops a variant's prefix will stop the proof too, if that gets so far.
        self.make_variant(Round { seed: if is_seeded { seed as u32 | 1 } else { 0 }, ..round })
            .is_ok()
    }

    /// The rounds that the base of the pass cannot serve.
    fn kinds_of_variants(&self) -> Vec<Round> {
        let Some(prefix) = &self.prefix else { return Vec::new() };
        let (ours, occasions) = (self.round(), self.allowed_occasions());
        let early = round_of(ours.perturbations | occasions.choices());
        let settings = ((occasions - ours.perturbations) & Perturbations::SETTINGS).iter();
        let settings =
            settings.map(|it| Round { perturbations: ours.perturbations.with(it), ..ours });
        settings.chain(prefix.is_prefix_changed_by(early).then_some(early)).collect()
    }

    /// It takes over what the last variant has learnt, or else what the pass has.
    fn make_variant(&mut self, round: Round) -> Result<(), Halt> {
        let before = self.prefix().vm.running.instructions;
        let out_of_time = |_| self.prefix().rules.budget.lack_of_time();
        let prefix = self.prefix().prefix_in(round, &out_of_time);
        self.variants.made += 1;
        let prefix = prefix.map_err(halt_for)?;
        let pass = self.pass.as_ref().expect("the search has started");
        let teacher = self.variants.sampler.as_ref().map_or(pass, |it| it.pass());
        let has_fixed_settings =
            teacher.execution.rules.assumptions.include(Assumption::FIXED_SETTINGS);
        let mut preloaded = if has_fixed_settings { self.preloaded.clone() } else { Vec::new() };
        let execution = prefix.preloaded_with(&mut preloaded, |_| {});
        let instructions = execution.vm.running.instructions - before;
        let making = instructions + execution.vm.state.heap.used_words() as u64 * WORK_OF_WORD;
        let mut own = Pass::new(execution, &preloaded, &self.options, self.vocabulary);
        own.adopt_assumptions(teacher);
        if let Some(last) = self.variants.sampler.replace(Sampler::of_variant(own).into()) {
            self.variants.earlier_work += last.work();
            self.retire(*last);
        }
        self.variants.making = making;
        self.variants.earlier_work += making;
        self.earlier_instructions += instructions;
        self.earlier_work += making - instructions;
        Ok(())
    }
}
