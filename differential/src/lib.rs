//! Tests the reductions against each other, on generated programs.
//!
//! A seed gives a syntax tree, which is printed as Java and checked in every variant.
//! The tree itself is enumerated naively too, so that the variants cannot all be wrong alike.
//! [`hotspot`] holds the answers to a real JVM, and [`sequential`] tests the virtual machine itself.
//! [`litmus`] tests the memory model.

mod answer;
mod batch;
mod generate;
pub mod hotspot;
mod java;
pub mod litmus;
mod naive;
pub mod sequential;
mod shrink;
mod snippets;
mod syntax;
mod variant;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use answer::Answer;
use batch::Batch;
use java::Waits;
use syntax::{Family, Program};
use variant::{CONSISTENT_REFERENCE, REFERENCE, VARIANTS, Variant};

pub use java::MAIN_CLASS;

#[derive(Debug)]
pub struct Tally {
    /// Multiplies the states after which a check is given up.
    effort: u64,
    /// The names of the ways to check that are compared with the reference, or none for all.
    rivals: Vec<String>,
    pub programs: u64,
    /// For each way to check, the programs on which it has finished and agreed with the reference.
    pub agreements: BTreeMap<&'static str, u64>,
    /// For each assumption of a reduction, the programs in which some check has relied on it.
    pub uses: BTreeMap<&'static str, usize>,
    /// The programs on executors for which the reference has finished.
    pub task_programs: u64,
    pub disagreements: Vec<Disagreement>,
}

#[derive(Debug)]
pub struct Disagreement {
    pub seed: u64,
    effort: u64,
    rival: Rival,
    complaint: String,
}

/// What the reference is compared with.
#[derive(Clone, Copy, Debug)]
enum Rival {
    Enumeration,
    Variant(&'static Variant),
}

impl Tally {
    pub fn new(effort: u64) -> Self {
        Self {
            effort,
            rivals: Vec::new(),
            programs: 0,
            task_programs: 0,
            agreements: BTreeMap::new(),
            uses: BTreeMap::new(),
            disagreements: Vec::new(),
        }
    }

    /// Leaves out every other way to check, unless there are no names.
    pub fn against(self, rivals: &[String]) -> Result<Self, String> {
        let known: Vec<_> = Rival::all().map(Rival::name).collect();
        match rivals.iter().find(|it| !known.contains(&it.as_str())) {
            Some(name) => Err(format!("no check is called {name:?}; choose among {known:?}")),
            None => Ok(Self { rivals: rivals.to_vec(), ..self }),
        }
    }

    /// Compares the programs of these seeds, as one batch.
    pub fn add(&mut self, seeds: Range<u64>) -> Result<(), String> {
        let programs: Vec<_> = seeds.clone().map(generate::generate).collect();
        let effort = self.effort;
        let is_wanted = |name| self.rivals.is_empty() || self.rivals.iter().any(|it| it == name);
        let rivals: Vec<_> = Rival::all().filter(|it| is_wanted(it.name())).collect();
        let mut batch = Batch::compile(&programs, Waits::Long, effort)?;
        for (index, seed) in seeds.enumerate() {
            self.programs += 1;
            let reference = batch.check(index, &REFERENCE);
            let is_on_executor = programs[index].family == Family::Tasks;
            self.task_programs += u64::from(is_on_executor && matches!(reference, Ok(Some(_))));
            for &rival in &rivals {
                match rival.compare(&reference, &mut batch, index) {
                    Ok(has_finished) => {
                        *self.agreements.entry(rival.name()).or_default() +=
                            u64::from(has_finished);
                    }
                    Err(complaint) => {
                        self.disagreements.push(Disagreement { seed, effort, rival, complaint });
                        break;
                    }
                }
            }
        }
        for (name, programs) in batch.relied_on {
            *self.uses.entry(name).or_default() += programs.len();
        }
        Ok(())
    }
}

impl Disagreement {
    /// The Java source of the program, made as small as possible if `shrinks`.
    pub fn source(&self, shrinks: bool) -> Result<String, String> {
        let (mut program, mut complaint) = (generate::generate(self.seed), self.complaint.clone());
        let first_faulty = |candidates: &[Program]| {
            let mut batch = Batch::compile(candidates, Waits::Long, self.effort)?;
            Ok::<_, String>((0..candidates.len()).find(|&index| {
                let compared =
                    self.rival.compare(&batch.check(index, &REFERENCE), &mut batch, index);
                compared.map_err(|text| complaint = text).is_err()
            }))
        };
        if shrinks {
            program = shrink::shrink(program, first_faulty)?;
        }
        let header = format!("{}: {complaint}\n{:?}", self.rival.name(), program.semantics);
        Ok(format!(
            "// {}\n{}",
            header.replace('\n', "\n// "),
            java::source(&[program], Waits::Long)
        ))
    }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "seed {}, {}: {}", self.seed, self.rival.name(), self.complaint)
    }
}

impl Rival {
    fn all() -> impl Iterator<Item = Self> {
        [Self::Enumeration].into_iter().chain(VARIANTS.iter().map(Self::Variant))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Enumeration => "naive enumeration",
            Self::Variant(variant) => variant.name,
        }
    }

    /// Says whether both have finished. An error says how they differ.
    fn compare(
        self,
        reference: &Result<Option<Answer>, String>,
        batch: &mut Batch<'_>,
        index: usize,
    ) -> Result<bool, String> {
        let reference = reference.as_ref().map_err(|it| format!("the reference fails: {it}"))?;
        let consistent;
        let (reference, answer) = match self {
            Self::Enumeration => {
                let Some(naive) = naive::enumerate(&batch.programs[index]) else {
                    return Ok(false);
                };
                consistent = batch.check(index, &CONSISTENT_REFERENCE)?;
                let Some(reference) = &consistent else { return Ok(false) };
                // It looks for no livelocks.
                (reference, Some(Answer { has_livelock: reference.has_livelock, ..naive }))
            }
            Self::Variant(variant) => {
                let Some(reference) = reference else { return Ok(false) };
                (reference, batch.check(index, variant)?)
            }
        };
        let may_miss = matches!(self, Self::Variant(variant) if variant.is_sampling());
        match answer {
            Some(answer) if may_miss && answer.beyond(reference).is_empty() => Ok(true),
            Some(answer) if answer != *reference => Err(format!(
                "it misses [{}] and adds [{}]",
                reference.beyond(&answer).join(", "),
                answer.beyond(reference).join(", ")
            )),
            answer => Ok(answer.is_some()),
        }
    }
}
