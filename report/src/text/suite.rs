//! The results of `heddle test`, in the manner of a test runner.

use std::time::Duration;

use crate::findings::kind_name;
use crate::outcome::{Outcome, Verdict};
use crate::page::{BAD, DOUBTFUL, GOOD, PLAIN, Page, count};
use crate::styled::Styled;
use crate::text;

/// The line that is shown as soon as a test has its result.
pub fn progress(outcome: &Outcome) -> Styled {
    let answer = match outcome.violations.first() {
        Some(found) => kind_name(found.violation.kind),
        None => outcome.verdict().name(),
    };
    let (target, states) = (&outcome.target, count(outcome.stats.states, "state"));
    let mut page = Page::default();
    let style = match outcome.verdict() {
        Verdict::Verified | Verdict::Accepted | Verdict::Skipped => GOOD,
        Verdict::Violation => BAD,
        Verdict::Unsupported | Verdict::Incomplete => DOUBTFUL,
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
    for outcome in outcomes.iter().filter(|outcome| gets_full_report(outcome)) {
        report.append(&format!("\n{}\n", test_name(&format!("---- {} ----", outcome.target))));
        report.append(text::render(outcome));
    }
    let is_bad = |it: &&Outcome| matches!(it.verdict(), Verdict::Violation | Verdict::Unsupported);
    if outcomes.len() > 1 && outcomes.iter().any(|outcome| is_bad(&outcome)) {
        report.append("\n");
        outcomes.iter().filter(is_bad).for_each(|outcome| report.append(progress(outcome)));
    }
    let tests = count(outcomes.len() as u64, "test");
    report.append(&format!("\n{tests} in {:.1} s{}\n", elapsed.as_secs_f64(), tallies(outcomes)));
    report
}

fn gets_full_report(outcome: &Outcome) -> bool {
    let has_not_begun = outcome.reason() == Some(mc_core::ProgressMonitor::INTERRUPTED)
        && outcome.stats.states == 0;
    !has_not_begun && (outcome.has_news() || outcome.lists_outcomes())
}

/// Such as `: 3 verified, 1 skipped`.
fn tallies(outcomes: &[Outcome]) -> String {
    use Verdict::*;
    let mut text = String::new();
    for verdict in [Verified, Accepted, Violation, Unsupported, Incomplete, Skipped] {
        let these = || outcomes.iter().filter(|outcome| outcome.verdict() == verdict);
        let alone = these().filter(|it| it.is_proof() && it.stats.last_pass_states == 1).count();
        let tally = match these().count() {
            0 => continue,
            total if verdict == Violation => format!("{total} with a violation"),
            total if alone > 0 => format!("{total} {} ({alone} with one thread)", verdict.name()),
            total => format!("{total} {}", verdict.name()),
        };
        text.extend([if text.is_empty() { ": " } else { ", " }, &tally]);
    }
    text
}
