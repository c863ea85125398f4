//! Programs that share one call of javac and one boot of the JDK.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use checker::{Booted, CheckOptions, Shrinking};
use classpath::{ClassPath, Jdk};
use execution::{Perturbation, Semantics};
use explain::{Replayed, Violation, ViolationKind};
use mc_core::Conclusion;
use tempfile::TempDir;
use test_programs::Case;
use vm::Launch;

use crate::answer::Answer;
use crate::java::{MAIN_CLASS, Waits, source};
use crate::syntax::Program;
use crate::variant::Variant;

pub struct Batch<'a> {
    pub programs: &'a [Program],
    /// For each assumption, the programs in which a finished search has relied on it to the end.
    pub relied_on: BTreeMap<&'static str, BTreeSet<usize>>,
    effort: u64,
    booted: Booted,
    _folder: TempDir,
}

impl<'a> Batch<'a> {
    pub fn compile(programs: &'a [Program], waits: Waits, effort: u64) -> Result<Self, String> {
        let (booted, folder) = boot(source(programs, waits))?;
        Ok(Self { programs, relied_on: BTreeMap::new(), effort, booted, _folder: folder })
    }

    /// `None` if the program is too large. An error says what Heddle has done wrong.
    pub fn check(&mut self, index: usize, variant: &Variant) -> Result<Option<Answer>, String> {
        let variant = variant.suiting(self.programs[index].family, self.effort);
        catch_unwind(AssertUnwindSafe(|| self.search_and_replay(index, &variant)))
            .unwrap_or_else(|_| Err("it panics".to_owned()))
    }

    fn search_and_replay(
        &mut self,
        index: usize,
        variant: &Variant,
    ) -> Result<Option<Answer>, String> {
        let mut semantics = self.programs[index].semantics;
        if variant.is_sequentially_consistent {
            semantics.without.insert(Perturbation::Reordering);
        }
        let options = CheckOptions {
            semantics,
            // Whether such an execution has an outcome depends on which were searched before it.
            failures: CheckOptions::default().failures.without(execution::Check::Unread),
            reductions: variant.reductions,
            outcomes: true,
            // A sampled fault is shrunk by running it again, which could break a rule too.
            shrinking: if variant.is_sampling() { Shrinking::SameText } else { Shrinking::Off },
            ..CheckOptions::default()
        };
        let checked = self.booted.check(&index.to_string(), options, |checker| {
            (variant.search(checker), checker.observations())
        });
        let (report, observations) = checked.map_err(|failure| failure.to_string())?;
        match report.conclusion {
            Conclusion::Exhausted | Conclusion::Counterexample => {}
            Conclusion::Incomplete(_) if variant.is_sampling() => {}
            Conclusion::Incomplete(reason) if is_load_buffering(&reason) => {}
            Conclusion::Incomplete(_) => return Ok(None),
            Conclusion::Unsupported(reason) | Conclusion::BadInput(reason) => return Err(reason),
        }
        for name in observations.assumptions_used.difference(&observations.assumptions_invalidated)
        {
            self.relied_on.entry(name).or_default().insert(index);
        }
        if observations.skipped_instructions > 0 {
            self.relied_on.entry("remembering").or_default().insert(index);
        }
        let violations = report.counterexamples;
        violations.iter().try_for_each(|violation| self.replay(index, semantics, violation))?;
        let throwables = violations.iter().filter_map(|violation| violation.throwables.first());
        Ok(Some(Answer {
            outcomes: observations.outcomes,
            failures: throwables.map(|throwable| throwable.description.clone()).collect(),
            has_deadlock: violations.iter().any(|it| it.kind == ViolationKind::Deadlock),
            has_livelock: violations.iter().any(|it| it.kind == ViolationKind::Livelock),
            has_race: !observations.races.is_empty(),
        }))
    }

    fn replay(
        &mut self,
        index: usize,
        semantics: Semantics,
        violation: &Violation,
    ) -> Result<(), String> {
        let ending = match self.booted.replay(&index.to_string(), semantics, &violation.schedule) {
            Ok(Replayed::Violation(again)) if again.message == violation.message => return Ok(()),
            Ok(Replayed::Violation(other)) => other.message,
            other => format!("{other:?}"),
        };
        Err(format!("the trace of \"{}\" replays as: {ending}", violation.message))
    }
}

/// Compiles a source, and boots the JDK for it. The folder holds its classes.
pub fn boot(text: String) -> Result<(Booted, TempDir), String> {
    let jdk = Jdk::locate(None).map_err(|error| error.0)?;
    let folder = TempDir::new().map_err(|error| error.to_string())?;
    let file = folder.path().join(format!("{MAIN_CLASS}.java"));
    std::fs::write(&file, &text).map_err(|error| error.to_string())?;
    let case = Case { source: file, text, ..Case::default() };
    let classes = test_programs::compile(&jdk, &[case], None, folder.path())?;
    let class_path = ClassPath::open(&[classes], jdk.release()).map_err(|error| error.0)?;
    let launch = Launch::plain(jdk, class_path, MAIN_CLASS);
    let booted = Booted::new(launch, runtime_stubs::library()).map_err(|it| it.to_string())?;
    Ok((booted, folder))
}

/// Whether a search that is incomplete for this reason has still tried all that Heddle ever does.
pub fn is_load_buffering(reason: &str) -> bool {
    reason.contains("load buffering")
}
