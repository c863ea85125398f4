//! The results of `heddle test`, in the manner of a test runner.

use std::time::Duration;

use super::page::{BAD, DOUBTFUL, GOOD, PLAIN, Page, count};
use super::{Outcome, kind_name, text};
use crate::exit::Exit;
use crate::output::Styled;

/// The line that is shown as soon as a test has its result.
pub fn progress(outcome: &Outcome) -> Styled {
    let answer = match outcome.violations.first() {
        Some(found) => kind_name(found.violation.kind),
        None => outcome.verdict().0,
    };
    let (target, states) = (&outcome.target, count(outcome.stats.states, "state"));
    let mut page = Page::default();
    let style = match outcome.verdict().1 {
        Exit::Success => GOOD,
        Exit::Violation => BAD,
        _ => DOUBTFUL,
    };
    let rest = format!(" {target} ({states}, {:.2} s)", outcome.seconds);
    page.spans(0, &[(style, &format!("{answer:<11}")), (PLAIN, &rest)]);
    page.into()
}

/// A name on a line of its own.
pub fn test_name(name: &str) -> String {
    let mut page = Page::default();
    page.line(0, name);
    page.into()
}

/// The full report of each test that has something to say, the tests that fail or
/// cannot be checked once more, and the counts.
pub fn render(outcomes: &[Outcome], elapsed: Duration) -> Styled {
    let mut report = Styled::default();
    for outcome in outcomes.iter().filter(|outcome| has_news(outcome)) {
        report.append(&format!("\n{}\n", test_name(&format!("---- {} ----", outcome.target))));
        report.append(text::render(outcome));
    }
    let is_bad = |it: &&Outcome| matches!(it.verdict().1, Exit::Violation | Exit::Unsupported);
    if outcomes.len() > 1 && outcomes.iter().any(|outcome| is_bad(&outcome)) {
        report.append("\n");
        outcomes.iter().filter(is_bad).for_each(|outcome| report.append(progress(outcome)));
    }
    let mut counts = Vec::new();
    for verdict in ["verified", "accepted", "violation", "unsupported", "incomplete", "skipped"] {
        let these = || outcomes.iter().filter(|outcome| outcome.verdict().0 == verdict);
        let alone = these().filter(|it| it.is_proof() && it.stats.last_pass_states == 1).count();
        match (these().count(), verdict) {
            (0, _) => {}
            (total, "violation") => counts.push(format!("{total} with a violation")),
            (total, _) if alone > 0 => {
                counts.push(format!("{total} {verdict} ({alone} with one thread)"))
            }
            (total, _) => counts.push(format!("{total} {verdict}")),
        }
    }
    let tests = count(outcomes.len() as u64, "test");
    report.append(&format!("\n{tests} in {:.1} s: {}\n", elapsed.as_secs_f64(), counts.join(", ")));
    report
}

fn has_news(outcome: &Outcome) -> bool {
    let has_not_begun =
        outcome.reason() == Some(mc_core::Gauge::INTERRUPTED) && outcome.stats.states == 0;
    outcome.verdict().1 != Exit::Success && !has_not_begun
        || outcome.lists_outcomes()
        || !outcome.accepted.violations.is_empty()
        || !outcome.races().is_empty()
        || !outcome.observations.swallowed.is_empty()
        || !outcome.observations.machines.is_empty()
        || !outcome.notes.is_empty()
}

/// The first of violation, unsupported and incomplete that any test has earned.
pub fn exit(outcomes: &[Outcome]) -> Exit {
    let is_earned = |exit: &Exit| outcomes.iter().any(|outcome| outcome.verdict().1 == *exit);
    [Exit::Violation, Exit::Unsupported, Exit::Incomplete]
        .into_iter()
        .find(is_earned)
        .unwrap_or(Exit::Success)
}
