//! The findings that `heddle.toml` accepts. They fail no run, and are shown all the same.

use crate::findings::kind_name;
use crate::outcome::{Accepted, Ending, Found, Outcome};
use crate::page::{DOUBTFUL, Page};

pub fn write(page: &mut Page, outcome: &Outcome) {
    let Accepted { violations, races } = &outcome.accepted;
    for (Found { violation, trace, .. }, reason) in violations {
        page.headline(
            DOUBTFUL,
            &format!("accepted {}", kind_name(violation.kind)),
            &violation.message,
        );
        page.paragraph(2, format!("Reason: {reason}"));
        if let Some(trace) = trace {
            page.line(2, format!("Trace: {}", trace.display()));
        }
    }
    for (location, reason) in races {
        let mut as_violations = violations.iter().filter_map(|it| it.0.violation.race.as_ref());
        if !as_violations.any(|race| race.location == *location) {
            page.headline(DOUBTFUL, "accepted race", format!("data race on {location}"));
            page.paragraph(2, format!("Reason: {reason}"));
        }
    }
    let is_all = outcome.violations.is_empty() && matches!(outcome.ending, Ending::Complete);
    if is_all && !violations.is_empty() {
        page.section(
            "No schedule fails in another way first. What follows a failure is unchecked.",
        );
    }
}
