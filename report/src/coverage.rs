//! How far an incomplete search got, as text.

use std::collections::BTreeMap;

use coverage::{Coverage, Ratio};

use crate::page::Page;

const FILES: usize = 20;
const RANGES: usize = 30;

pub fn measures(coverage: &Coverage) -> [(&'static str, Ratio); 4] {
    [
        ("statements", coverage.statements()),
        ("branches", coverage.branches()),
        ("conditions", coverage.conditions()),
        ("multiple conditions", coverage.multiple_conditions()),
    ]
}

pub fn write(page: &mut Page, coverage: &Coverage) {
    if coverage.statements().total == 0 {
        return;
    }
    write_measures(page, "Coverage of your code:", coverage);
    let files = coverage.lines().into_iter().filter_map(|(file, lines)| {
        let mut ranges = unreached_ranges(&lines);
        if ranges.len() > RANGES {
            ranges.splice(RANGES.., ["...".to_owned()]);
        }
        (!ranges.is_empty()).then(|| format!("{file}: {}", ranges.join(", ")))
    });
    let files: Vec<_> = files.collect();
    if !files.is_empty() {
        page.section("Lines never reached:");
        page.abridged(2, &files, FILES);
    }
}

pub fn write_measures(page: &mut Page, title: &str, coverage: &Coverage) {
    page.section(title);
    for (name, Ratio { covered, total }) in measures(coverage) {
        // Rounded down, so that 100% means all.
        if let Some(percent) = (100 * covered).checked_div(total) {
            page.line(2, format!("{name:<19} {percent:>3}%  {covered} of {total}"));
        }
    }
}

/// A range goes on over lines that have no code.
fn unreached_ranges(lines: &BTreeMap<u16, bool>) -> Vec<String> {
    let lines: Vec<_> = lines.iter().map(|(&line, &is_reached)| (line, is_reached)).collect();
    let runs = lines.chunk_by(|a, b| a.1 == b.1).filter(|run| !run[0].1);
    runs.map(|run| match run {
        [(first, _), .., (last, _)] => format!("{first}-{last}"),
        _ => run[0].0.to_string(),
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_end_at_a_line_that_was_reached() {
        let lines = [(3, false), (4, true), (7, false), (9, false), (12, false), (13, true)];
        assert_eq!(unreached_ranges(&lines.into()), ["3", "7-12"]);
    }
}
