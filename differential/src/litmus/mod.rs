//! Holds Heddle's memory model to an axiomatic one, on small programs that race.

mod axioms;
mod enumeration;
mod events;
mod generate;
mod java;
mod notation;
mod referee;
mod relation;
mod syntax;

use std::collections::BTreeMap;
use std::ops::Range;

pub use enumeration::Allowed;
pub use referee::{Referee, Ruling, Way};
pub use syntax::Program;

/// One seed in this many is checked in each of the further ways.
const THOROUGH: u64 = 10;

#[derive(Debug, Default)]
pub struct Tally {
    pub programs: u64,
    /// For each way to check, the programs on which it has finished and agreed with the axioms.
    pub agreements: BTreeMap<Way, u64>,
    /// The programs in which the axioms leave Heddle no latitude.
    pub exact: u64,
    /// The programs in which load buffering gives a further outcome.
    pub load_buffering: u64,
    /// Those that Heddle calls incomplete although it has found every outcome.
    pub needlessly_incomplete: u64,
    pub disagreements: Vec<Disagreement>,
}

#[derive(Debug)]
pub struct Disagreement {
    pub seed: u64,
    pub complaint: String,
    pub source: String,
}

impl Tally {
    /// Compares the programs of these seeds, as one batch.
    pub fn add(&mut self, seeds: Range<u64>) -> Result<(), String> {
        let programs: Vec<_> = seeds.clone().map(generate::generate).collect();
        let mut referee = Referee::compile(&programs)?;
        for (index, seed) in seeds.enumerate() {
            self.programs += 1;
            let further = match seed % THOROUGH {
                // With more threads it would seldom finish.
                0 if programs[index].threads.len() == 2 => Some(Way::NoReduction),
                1 => Some(Way::Sampling),
                _ => None,
            };
            for way in [Way::AllReductions].into_iter().chain(further) {
                match referee.check(index, way) {
                    Ok(Some(ruling)) => self.count(way, &ruling),
                    Ok(None) => {}
                    Err(complaint) => {
                        let complaint = format!("{}: {way}: {complaint}", programs[index]);
                        let source = java::source(&programs[index..=index]);
                        let source = format!("// {complaint}\n{source}");
                        self.disagreements.push(Disagreement { seed, complaint, source });
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn count(&mut self, way: Way, ruling: &Ruling) {
        *self.agreements.entry(way).or_default() += 1;
        if way == Way::AllReductions {
            let Allowed { specified, load_buffering, acyclic } = &ruling.allowed;
            self.exact += u64::from(specified == acyclic);
            self.load_buffering += u64::from(load_buffering != acyclic);
            self.needlessly_incomplete +=
                u64::from(!ruling.is_verified && load_buffering.is_subset(&ruling.found));
        }
    }
}
