//! The result as text: what happened, then the warnings, then what it cost.

mod accepted;
pub(crate) mod incomplete;
mod reordering;
mod schedule;
mod snippet;
pub mod suite;
mod violation;

use std::path::Path;

use explain::{Analysis, Race, Violation, Warning};
use project::Sources;
use vm::ThrowableReport;

use crate::outcome::{Ending, Found, Outcome, Verdict};
use crate::page::{DOUBTFUL, GOOD, Page, count};
use crate::styled::{Styled, escape_controls, shell_word};
use crate::{grading, machines};

/// The text stops listing outcomes once it has listed this much.
const MAX_BYTES_OF_OUTCOMES: usize = 1 << 20;

pub fn render(outcome: &Outcome) -> Styled {
    render_with(outcome, &outcome.harmless_races())
}

fn render_with(outcome: &Outcome, harmless_races: &[&Race]) -> Styled {
    let mut page = Page::default();
    for Found { violation, trace, .. } in &outcome.violations {
        violation::write(&mut page, violation, &outcome.sources);
        if let (Some(trace), Some(search)) = (trace, &outcome.search) {
            page.section("Replay it with:");
            page.line(2, replay_command(&search.replayer, trace));
        }
    }
    outcome.repair.iter().for_each(|repair| reordering::write_repair(&mut page, repair));
    accepted::write(&mut page, outcome);
    write_ending(&mut page, outcome);
    if outcome.lists_outcomes() {
        write_outcomes(&mut page, outcome);
    }
    grading::write(&mut page, outcome);
    machines::write(&mut page, outcome);
    for race in harmless_races {
        reordering::write_harmless_race(&mut page, race, &outcome.target, &outcome.sources);
    }
    write_warnings(&mut page, outcome);
    page.section(summary(outcome));
    page.into()
}

/// The text for use in another report, unless it has nothing to say but the verdict.
pub(crate) fn explanation(outcome: &Outcome) -> Option<String> {
    outcome.has_news().then(|| escape_controls(&render(outcome).to_string()))
}

fn replay_command(replayer: &str, trace: &Path) -> String {
    let trace = trace.to_string_lossy();
    let trace = if trace.starts_with('-') { format!("./{trace}") } else { trace.into_owned() };
    format!("{} replay {}", shell_word(replayer), shell_word(&trace))
}

fn write_ending(page: &mut Page, outcome: &Outcome) {
    match (&outcome.ending, outcome.violations.is_empty()) {
        (Ending::Complete, true) if outcome.is_proof() => write_proof(page, outcome),
        (Ending::Complete, true) if outcome.search.is_none() => {
            page.headline(
                GOOD,
                "passed",
                "the recorded schedule now runs to its end without a violation",
            );
            page.line(2, "That is one schedule; `heddle check` covers the others.");
        }
        (Ending::Complete | Ending::Skipped, _) => {}
        (Ending::Incomplete(reason), true) => incomplete::write(page, outcome, reason),
        (Ending::Unsupported(reason), true) => {
            page.headline(DOUBTFUL, "unsupported", reason);
            page.line(2, "This is a limit of Heddle, and no verdict on the program.");
        }
        (Ending::Incomplete(reason) | Ending::Unsupported(reason), false) => {
            page.section(format!("There may be more violations. The search stopped: {reason}"));
        }
    }
}

fn write_proof(page: &mut Page, outcome: &Outcome) {
    page.headline(GOOD, "verified", format!("no schedule of {} fails", outcome.target));
    if outcome.observations.relies_on_sequential_consistency {
        page.line(2, "This holds under sequential consistency only: the program has a data race,");
        page.line(2, "or makes a release, acquire or opaque access.");
    } else {
        page.line(2, "This holds under the Java memory model.");
    }
    for sentence in crate::perturbations::extent_of_proof(&outcome.observations, outcome.semantics)
    {
        page.line(2, sentence);
    }
    if outcome.search.as_ref().is_some_and(|search| search.livelocks) {
        page.line(2, "No fair schedule runs for ever.");
    }
    if outcome.observations.has_no_end {
        page.line(2, "It never ends, on any schedule.");
    }
    for name in outcome.observations.reachable.keys() {
        page.line(2, format!("`{name}` is reachable."));
    }
    for (_, wording) in outcome.assumptions() {
        page.line(2, format!("It assumes that {wording}."));
    }
    for [model, target] in outcome.models() {
        page.line(2, format!("The model {model} stands in for {target}."));
    }
}

fn write_outcomes(page: &mut Page, outcome: &Outcome) {
    let outputs = &outcome.observations.outcomes;
    let extent = if outcome.is_proof() { "" } else { " so far" };
    page.section(format!("{}{extent}:", count(outputs.len() as u64, "outcome")));
    let mut listed_bytes = 0;
    for (listed, output) in outputs.iter().enumerate() {
        if listed_bytes > MAX_BYTES_OF_OUTCOMES {
            return page
                .line(2, format!("... {} more, which --json lists", outputs.len() - listed));
        }
        listed_bytes += output.len();
        page.line(2, serde_json::Value::from(output.as_str()).to_string());
    }
}

fn write_warnings(page: &mut Page, outcome: &Outcome) {
    for race in outcome.races_as_warnings().into_iter().filter(|it| !outcome.is_harmless(it)) {
        page.headline(DOUBTFUL, "warning", race_warning(race));
        violation::write_clues(page, &race.clues(), &outcome.sources);
    }
    for failure in &outcome.observations.swallowed {
        page.headline(DOUBTFUL, "warning", swallowed_warning(failure));
        page.stack(6, &failure.stack);
    }
    outcome.unconfirmed().iter().for_each(|warning| write_unconfirmed(page, warning));
    for note in &outcome.notes {
        page.headline(DOUBTFUL, "warning", note);
    }
}

fn write_unconfirmed(page: &mut Page, warning: &Warning) {
    page.headline(DOUBTFUL, "warning", unconfirmed_warning(warning));
    for site in &warning.sites {
        page.line(2, format!("{} {}", site.thread, site.action));
        page.stack(6, &site.stack);
    }
}

pub(crate) fn unconfirmed_warning(warning: &Warning) -> String {
    format!("unconfirmed: {}", warning.message)
}

pub(crate) fn race_warning(race: &Race) -> String {
    format!("data race on {}", race.location)
}

pub(crate) fn harmless_race(race: &Race) -> String {
    format!("harmless {}", race_warning(race))
}

pub(crate) fn swallowed_warning(failure: &ThrowableReport) -> String {
    format!("a failure went into a Future that nobody read: {}", failure.description)
}

fn summary(outcome: &Outcome) -> String {
    let Outcome { target, stats, seconds, .. } = outcome;
    let verdict = match outcome.violations.len() {
        0 if outcome.search.is_none() && outcome.reason().is_none() => "passed".to_owned(),
        0 => outcome.verdict().name().to_owned(),
        violations => count(violations as u64, "violation"),
    };
    let work = match outcome.search {
        Some(_) => {
            format!("{}, {}", search_size(outcome), count(stats.transitions, "transition"))
        }
        None => "one schedule".to_owned(),
    };
    let strategy = outcome.decided_by().map(|name| format!(", by {name}")).unwrap_or_default();
    format!("{target}: {verdict} ({work}{strategy}, {seconds:.2} s, JDK {})", outcome.jdk_version)
}

/// Such as `12 executions, 3,400 states`. The executions matter only where there is no verdict, or
/// where sampling has found a violation before any state was stored.
fn search_size(outcome: &Outcome) -> String {
    let states = count(outcome.stats.states, "state");
    match outcome.stats.executions {
        executions @ 1.. if outcome.verdict() == Verdict::Incomplete => {
            format!("{}, {states}", count(executions, "execution"))
        }
        passed if outcome.stats.states == 0 && outcome.verdict() == Verdict::Violation => {
            count(passed + 1, "execution")
        }
        _ => states,
    }
}

pub fn describe_violation(violation: &Violation, sources: &Sources) -> String {
    let mut page = Page::default();
    violation::write(&mut page, violation, sources);
    page.into()
}

pub fn describe_analysis(analysis: &Analysis) -> String {
    let mut page = Page::default();
    analysis.warnings.iter().for_each(|warning| write_unconfirmed(&mut page, warning));
    let extent =
        if analysis.is_complete { "one execution" } else { "the beginning of one execution" };
    let warnings = count(analysis.warnings.len() as u64, "warning");
    page.section(format!("analysis: {warnings} from {extent}"));
    if !analysis.warnings.is_empty() {
        page.line(
            2,
            "`heddle check --strategy race-guided` looks for schedules that confirm them.",
        );
    }
    page.into()
}
