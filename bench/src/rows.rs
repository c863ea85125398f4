//! Lays out a figure that has a row for each program.

use crate::compare::Subject;

/// A failure shows in its row, and the other programs are still measured.
pub fn rows(
    heading: &str,
    subjects: &[Subject],
    mut measure: impl FnMut(&Subject) -> Result<String, String>,
) -> String {
    let mut lines = vec![heading.to_owned()];
    for subject in subjects {
        let row = measure(subject).unwrap_or_else(|cause| format!("not measured: {cause}"));
        lines.push(format!("{:<24}{}", subject.case.name, row.trim_end()));
    }
    lines.join("\n  ")
}
