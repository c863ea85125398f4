//! An `incomplete` as text.

use crate::coverage;
use crate::extent::Extent;
use crate::outcome::Outcome;
use crate::page::{DOUBTFUL, Page, count};

pub(super) fn write(page: &mut Page, outcome: &Outcome, reason: &str) {
    let extent = Extent::of(outcome);
    page.headline(DOUBTFUL, "incomplete", headline(outcome, reason));
    page.line(2, "No violation was found, but one may lie in what was left out.");
    extent.achievements().iter().for_each(|sentence| page.line(2, sentence));
    if let Some(least) = outcome.search.as_ref().and_then(|search| search.allow_incomplete) {
        let meaning = if outcome.is_allowed() { "passes" } else { "fails" };
        let least = count(least, "whole execution");
        page.line(2, format!("This {meaning} under --allow-incomplete, which asks for {least}."));
    }
    if !extent.causes.is_empty() {
        page.section("What makes the space large, in the longest execution:");
        extent.causes.iter().for_each(|cause| page.line(2, cause.description()));
    }
    if let Some(advice) = extent.advice() {
        page.gap();
        page.line(0, format!("For a proof, {advice}."));
    }
    if let Some(covered) = outcome.coverage_of_program() {
        coverage::write(page, &covered);
    }
}

/// What follows the verdict.
pub(crate) fn headline(outcome: &Outcome, reason: &str) -> String {
    if outcome.has_finished_nothing() {
        format!("no execution finished: {reason}")
    } else {
        reason.to_owned()
    }
}
