//! The results of `heddle test`, in the manner of a test runner.

use std::collections::BTreeMap;
use std::time::Duration;

use coverage::Coverage;
use execution::Premise;
use explain::Race;
use mc_core::ProgressMonitor;

use crate::findings::kind_name;
use crate::left_out::LeftOut;
use crate::outcome::{Outcome, Verdict};
use crate::page::{BAD, DOUBTFUL, GOOD, PLAIN, Page, count};
use crate::perturbations;
use crate::styled::Styled;
use crate::text;

/// The line that is shown as soon as a test has its result.
pub fn progress(outcome: &Outcome) -> Styled {
    let answer = match outcome.violations.first() {
        Some(found) => kind_name(found.violation.kind),
        None => outcome.verdict().name(),
    };
    let size = match outcome.has_finished_nothing() {
        true => "no execution finished".to_owned(),
        false => text::search_size(outcome),
    };
    let mut page = Page::default();
    let style = match outcome.verdict() {
        Verdict::Verified | Verdict::Accepted | Verdict::Skipped => GOOD,
        Verdict::Incomplete if outcome.is_allowed() => GOOD,
        Verdict::Violation => BAD,
        Verdict::Unsupported | Verdict::Incomplete => DOUBTFUL,
    };
    let needs = perturbations::names(outcome.needs()).join(" and ");
    let needs = if needs.is_empty() { needs } else { format!("needs {needs}, ") };
    let assumed = if outcome.is_proof() { users_assumptions(outcome) } else { String::new() };
    let rest = format!(" {} ({needs}{assumed}{size}, {:.2} s)", outcome.target, outcome.seconds);
    page.spans(0, &[(style, &format!("{answer:<11}")), (PLAIN, &rest)]);
    page.into()
}

/// What a proof rests on that the project itself decides. Each part ends in a comma.
fn users_assumptions(outcome: &Outcome) -> String {
    let is_fixed = outcome.observations.premises.contains(&Premise::FixedSetUp);
    let set_up = is_fixed.then(|| "assumes one schedule of its set-up, ".to_owned());
    set_up.into_iter().chain(outcome.models().map(|[model, _]| format!("with {model}, "))).collect()
}

/// A name on a line of its own.
pub fn test_name(name: &str) -> String {
    let mut page = Page::default();
    page.line(0, name);
    page.into()
}

/// The full report of each test that has something to say, the harmless races, the coverage if any
/// is incomplete, the tests that fail or cannot be checked once more, what is left out, and the counts.
pub fn render(
    outcomes: &[Outcome],
    covered: Option<&Coverage>,
    left_out: &[LeftOut],
    elapsed: Duration,
) -> Styled {
    let mut report = Styled::default();
    let (plain, perturbed): (Vec<_>, Vec<_>) =
        outcomes.iter().partition(|it| it.needs().is_empty());
    for outcome in plain.iter().chain(&perturbed).filter(|outcome| gets_full_report(outcome)) {
        report.append(&format!("\n{}\n", test_name(&format!("---- {} ----", outcome.target))));
        report.append(text::render_with(outcome, &[]));
    }
    append_harmless_races(&mut report, outcomes);
    let is_any_incomplete = outcomes.iter().any(|it| it.verdict() == Verdict::Incomplete);
    if let Some(covered) = covered.filter(|it| is_any_incomplete && it.statements().covered > 0) {
        let mut page = Page::default();
        let title = "Coverage of your code, by all tests together:";
        crate::coverage::write_measures(&mut page, title, &covered.of_referenced_classes());
        report.append(&format!("\n{}", String::from(page)));
    }
    let is_bad = |it: &&Outcome| matches!(it.verdict(), Verdict::Violation | Verdict::Unsupported);
    let headings = ["\n", "\nThese fail only under a perturbation, such as a stall:\n"];
    for (heading, listed) in headings.into_iter().zip([plain, perturbed]) {
        if outcomes.len() > 1 && listed.iter().any(is_bad) {
            report.append(heading);
            listed.into_iter().filter(is_bad).for_each(|outcome| report.append(progress(outcome)));
        }
    }
    if !left_out.is_empty() {
        let mut page = Page::default();
        page.spans(0, &[(DOUBTFUL, "Left out, and not checked:")]);
        left_out.iter().for_each(|it| page.line(2, it.to_string()));
        report.append("\n");
        report.append(Styled::from(page));
    }
    let tests = count(outcomes.len() as u64, "test");
    report.append(&format!("\n{tests} in {:.1} s{}\n", elapsed.as_secs_f64(), tallies(outcomes)));
    report
}

/// Each once, with the accesses that the first of its tests has found.
fn append_harmless_races(report: &mut Styled, outcomes: &[Outcome]) {
    let mut races = BTreeMap::<&str, (&Race, &Outcome, u64)>::new();
    for outcome in outcomes {
        for race in outcome.harmless_races() {
            races.entry(&race.location).or_insert((race, outcome, 0)).2 += 1;
        }
    }
    if !races.is_empty() {
        report.append("\n---- harmless races ----\n");
    }
    let mut page = Page::default();
    for (race, first, tests) in races.into_values() {
        let scope = match tests {
            1 => first.target.clone(),
            _ => format!("the {} with this race", count(tests, "test")),
        };
        text::reordering::write_harmless_race(&mut page, race, &scope, &first.sources);
    }
    report.append(Styled::from(page));
}

fn gets_full_report(outcome: &Outcome) -> bool {
    let has_not_begun = outcome.has_finished_nothing()
        && outcome.observations.instructions == 0
        && outcome.reason() == Some(ProgressMonitor::INTERRUPTED);
    !has_not_begun && (outcome.has_news_of_its_own() || outcome.lists_outcomes())
}

/// Such as `: 3 verified, 1 skipped`.
fn tallies(outcomes: &[Outcome]) -> String {
    use Verdict::*;
    let mut text = String::new();
    for verdict in [Verified, Accepted, Violation, Unsupported, Incomplete, Skipped] {
        let these = || outcomes.iter().filter(|outcome| outcome.verdict() == verdict);
        let details = details(&these().collect::<Vec<_>>());
        let tally = match these().count() {
            0 => continue,
            total if verdict == Violation => {
                match these().filter(|it| !it.needs().is_empty()).count() {
                    0 => format!("{total} with a violation"),
                    some => format!("{total} with a violation ({some} only under a perturbation)"),
                }
            }
            total if details.is_empty() => format!("{total} {}", verdict.name()),
            total => format!("{total} {} ({})", verdict.name(), details.join(", ")),
        };
        text.extend([if text.is_empty() { ": " } else { ", " }, &tally]);
    }
    text
}

/// What sets some of the tests with one verdict apart.
fn details(outcomes: &[&Outcome]) -> Vec<String> {
    let tally = |what: &str, applies: fn(&Outcome) -> bool| {
        let tests = outcomes.iter().filter(|outcome| applies(outcome)).count();
        (tests > 0).then(|| format!("{tests} {what}"))
    };
    let incomplete = outcomes.iter().filter(|it| it.verdict() == Verdict::Incomplete);
    let executions: u64 = incomplete.map(|it| it.stats.executions).sum();
    let details = [
        tally("with one thread", |it| it.is_proof() && !it.observations.has_started_thread),
        tally("finished no execution", Outcome::has_finished_nothing),
        tally("allowed", Outcome::is_allowed),
        (executions > 0).then(|| format!("{} passed", count(executions, "whole execution"))),
    ];
    details.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::outcome::{Ending, Search};

    #[test]
    fn the_summary_says_what_the_incomplete_tests_are_worth() {
        let outcomes = [0, 5, 2000].map(|executions| {
            let mut outcome = Outcome::new("A#b", "17", Default::default());
            outcome.search = Some(Search { allow_incomplete: Some(100), ..Search::default() });
            outcome.ending = Ending::Incomplete(String::new());
            outcome.stats.executions = executions;
            outcome
        });
        assert_eq!(
            tallies(&outcomes),
            ": 3 incomplete (1 finished no execution, 1 allowed, 2,005 whole executions passed)"
        );
        assert!(Verdict::of_command(&outcomes[1..]) == Verdict::Incomplete);
        assert!(Verdict::of_command(&outcomes[2..]) == Verdict::Verified);
    }
}
