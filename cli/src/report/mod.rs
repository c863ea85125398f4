//! The outcome of a check or a replay, and the forms in which it is told.

mod accepted;
mod coverage;
mod destination;
pub mod html;
mod json;
mod junit_xml;
mod lcov;
mod machine_tests;
mod machines;
mod outcome;
mod page;
mod sarif;
mod schedule;
mod snippet;
mod suite;
mod text;
mod violation;

use jvm::report::{Analysis, Violation, ViolationKind};

pub use destination::Destination;
use outcome::Verdict;
pub use outcome::{Ending, Found, Outcome, Search};
pub use page::{Page, count, grouped};
pub use suite::test_name;

use crate::sources::Sources;

pub fn kind_name(kind: ViolationKind) -> &'static str {
    match kind {
        ViolationKind::Deadlock => "deadlock",
        ViolationKind::Assertion => "assertion",
        ViolationKind::Exception => "exception",
        ViolationKind::Race => "race",
        ViolationKind::Livelock => "livelock",
        ViolationKind::Property => "property",
    }
}

/// A thread that only waits for others to end is a bystander of their deadlock.
pub fn is_joining(stack: &[jvm::report::StackFrame]) -> bool {
    stack.iter().any(|frame| frame.class == "java.lang.Thread" && frame.method == "join")
}

pub fn describe_violation(violation: &Violation, sources: &Sources) -> String {
    let mut page = Page::default();
    violation::write(&mut page, violation, sources);
    page.into()
}

pub fn describe_analysis(analysis: &Analysis) -> String {
    let mut page = Page::default();
    analysis.warnings.iter().for_each(|warning| text::write_unconfirmed(&mut page, warning));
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
