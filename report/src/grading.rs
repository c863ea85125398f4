//! The outcomes of a test that grades them: those that were found, and those only declared.

use execution::{Expectation, Grade, Grading};
use serde::Serialize;

use crate::outcome::{Ending, Outcome};
use crate::page::{BAD, DOUBTFUL, PLAIN, Page, count, width};

/// The text lists no more outcomes than this.
const MAX_ROWS: usize = 1000;

#[derive(Serialize)]
pub(crate) struct Row<'a> {
    /// `None` for a declaration that no outcome has matched.
    outcome: Option<&'a str>,
    id: &'a str,
    expect: &'static str,
    description: &'a str,
    #[serde(skip)]
    grade: Grade,
}

/// The outcomes in their order, and then the unmatched declarations in the test's.
pub(crate) fn rows(grading: &Grading) -> Vec<Row<'_>> {
    let found = grading.found.iter().map(|(outcome, it)| Row::new(Some(outcome), it));
    found.chain(grading.unmatched().map(|it| Row::new(None, it))).collect()
}

pub(crate) fn write(page: &mut Page, outcome: &Outcome) {
    let grading = &outcome.observations.grading;
    if grading.is_empty() {
        return;
    }
    let rows = rows(grading);
    let (found, unmatched) = rows.split_at(grading.found.len());
    let is_whole = matches!(outcome.ending, Ending::Complete);
    let extent = if is_whole { "" } else { " so far" };
    let label_width = rows.iter().map(|row| width(row.label())).max().unwrap_or(0);
    let colon = if found.is_empty() { "." } else { ":" };
    page.section(format!("{}{extent}{colon}", count(found.len() as u64, "outcome")));
    found.iter().take(MAX_ROWS).for_each(|row| row.write(page, label_width));
    if found.len() > MAX_ROWS {
        page.line(2, format!("... {} more, which --json lists", found.len() - MAX_ROWS));
    }
    if !unmatched.is_empty() {
        page.section(format!("Declared, and not found{extent}:"));
        unmatched.iter().for_each(|row| row.write(page, label_width));
    }
}

impl<'a> Row<'a> {
    fn new(outcome: Option<&'a str>, expectation: &'a Expectation) -> Self {
        let Expectation { id, grade, description } = expectation;
        Self { outcome, id, expect: grade.name(), description, grade: *grade }
    }

    fn label(&self) -> &str {
        self.outcome.unwrap_or(self.id)
    }

    fn write(&self, page: &mut Page, label_width: usize) {
        let style = match self.grade {
            _ if self.outcome.is_none() => PLAIN,
            Grade::Acceptable => PLAIN,
            Grade::Interesting => DOUBTFUL,
            Grade::Forbidden | Grade::Unknown => BAD,
        };
        let gap = " ".repeat(label_width - width(self.label()) + 2);
        let padding = Grade::Interesting.name().len() - self.expect.len();
        let rest = format!("{:padding$}  {}", "", self.description);
        let label = (PLAIN, self.label());
        page.spans(2, &[label, (PLAIN, &gap), (style, self.expect), (PLAIN, rest.trim_end())]);
    }
}
