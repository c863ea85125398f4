//! Checks litmus programs with Heddle, and compares its answers with the axioms'.

use std::collections::BTreeSet;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use checker::{Booted, CheckOptions};
use mc_core::Conclusion;
use tempfile::TempDir;

use super::enumeration::{Allowed, enumerate};
use super::java::source;
use super::syntax::{Outcome, Program};
use crate::batch::{boot, is_load_buffering};
use crate::variant::{DEFAULT, NO_REDUCTION, SAMPLING, Variant};

/// Programs that share one call of javac and one boot of the JDK.
pub struct Referee<'a> {
    programs: &'a [Program],
    booted: Booted,
    _folder: TempDir,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    AllReductions,
    NoReduction,
    Sampling,
}

/// What Heddle and the axioms agree on.
#[derive(Debug)]
pub struct Ruling {
    pub allowed: Allowed,
    pub found: BTreeSet<Outcome>,
    /// Otherwise Heddle has only sampled, or has warned of load buffering.
    pub is_verified: bool,
}

impl<'a> Referee<'a> {
    pub fn compile(programs: &'a [Program]) -> Result<Self, String> {
        let (booted, folder) = boot(source(programs))?;
        Ok(Self { programs, booted, _folder: folder })
    }

    /// `None` if the program is too large. An error says how the two differ.
    pub fn check(&mut self, index: usize, way: Way) -> Result<Option<Ruling>, String> {
        let search = catch_unwind(AssertUnwindSafe(|| self.search(index, &way.variant())));
        let (conclusion, found) = search.unwrap_or_else(|_| Err("it panics".to_owned()))?;
        let allowed = enumerate(&self.programs[index]);
        let added: Vec<_> = found.difference(&allowed.specified).collect();
        if !added.is_empty() {
            return Err(format!("it adds {added:?}"));
        }
        let is_verified = match conclusion {
            Conclusion::Exhausted => true,
            Conclusion::Incomplete(reason) if is_load_buffering(&reason) => false,
            Conclusion::Incomplete(_) if way == Way::Sampling => false,
            Conclusion::Incomplete(_) => return Ok(None),
            other => return Err(format!("it ends as {other:?}")),
        };
        let due = [
            (is_verified || way != Way::Sampling).then_some((&allowed.acyclic, "")),
            is_verified.then_some((&allowed.load_buffering, ", which needs load buffering")),
        ];
        for (due, cause) in due.into_iter().flatten() {
            if let Some(missed) = due.difference(&found).next() {
                let verdict = if is_verified { "verified" } else { "incomplete" };
                return Err(format!("it says {verdict}, and misses {missed:?}{cause}"));
            }
        }
        Ok(Some(Ruling { allowed, found, is_verified }))
    }

    fn search(
        &mut self,
        index: usize,
        variant: &Variant,
    ) -> Result<(Conclusion, BTreeSet<Outcome>), String> {
        let options =
            CheckOptions { reductions: variant.reductions, outcomes: true, ..Default::default() };
        let checked = self.booted.check(&index.to_string(), options, |checker| {
            (variant.search(checker), checker.observations().outcomes)
        });
        let (report, outputs) = checked.map_err(|failure| failure.to_string())?;
        if let Some(violation) = report.counterexamples.first() {
            return Err(format!("it reports: {}", violation.message));
        }
        let outcome = |output: &String| {
            let numbers: Result<_, _> = output.split_whitespace().map(str::parse).collect();
            numbers.map_err(|_| format!("it prints {output:?}"))
        };
        Ok((report.conclusion, outputs.iter().map(outcome).collect::<Result<_, _>>()?))
    }
}

impl Way {
    fn variant(self) -> Variant {
        match self {
            Self::AllReductions => DEFAULT.up_to(50_000),
            Self::NoReduction => NO_REDUCTION.up_to(30_000),
            Self::Sampling => SAMPLING,
        }
    }
}

impl fmt::Display for Way {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.variant().name)
    }
}
