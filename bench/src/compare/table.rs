//! Sorts the results on each program into four classes, and lays them out.

use super::{Measure, Medians};

pub struct Table<'a> {
    pub strategies: &'a [&'a str],
    /// A program, and the result of each strategy on it.
    pub rows: &'a [(String, Vec<Medians>)],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    Best,
    Within2,
    Within10,
    Worse,
}

impl Table<'_> {
    /// For each strategy: the bugs that it finds, and how often it is in each class.
    pub fn summary(&self, measures: &[Measure]) -> String {
        let heading = ["Strategy", "Found"].into_iter().chain(measures.iter().map(|&it| title(it)));
        let lines = self.strategies.iter().enumerate().map(|(column, strategy)| {
            let found = self.rows.iter().filter(|row| row.1[column].get(Measure::States).is_some());
            let counts = measures.iter().map(|&measure| self.class_counts(column, measure));
            [format!("`{strategy}`"), found.count().to_string()].into_iter().chain(counts).collect()
        });
        let table = markdown(heading.map(String::from).collect(), lines);
        format!(
            "Of {} programs: best / within 2× / within 10× / worse.\n\n{table}",
            self.rows.len()
        )
    }

    /// Every median of one measure.
    pub fn of(&self, measure: Measure) -> String {
        let names = self.strategies.iter().map(|strategy| format!("`{strategy}`"));
        let lines = self.rows.iter().map(|(program, results)| {
            let cells =
                results.iter().map(|it| match (it.get(measure), class(*it, results, measure)) {
                    (None, _) => "-".to_owned(),
                    (Some(value), Class::Best) => format!("**{value}**"),
                    (Some(value), Class::Within2) => format!("*{value}*"),
                    (Some(value), Class::Within10) => value.to_string(),
                    (Some(value), Class::Worse) => format!("({value})"),
                });
            [program.clone()].into_iter().chain(cells).collect()
        });
        let table = markdown(["Program".to_owned()].into_iter().chain(names).collect(), lines);
        format!(
            "{}: **best**, *within 2×*, within 10×, (worse), - for not found.\n\n{table}",
            title(measure)
        )
    }

    fn class_counts(&self, column: usize, measure: Measure) -> String {
        let mut counts = [0; 4];
        for (_, results) in self.rows {
            counts[class(results[column], results, measure) as usize] += 1;
        }
        counts.map(|count| count.to_string()).join(" / ")
    }
}

fn class(result: Medians, all: &[Medians], measure: Measure) -> Class {
    let best = all.iter().filter_map(|it| it.get(measure)).min().unwrap_or(0);
    match result.get(measure) {
        Some(value) if value == best => Class::Best,
        Some(value) if value <= 2 * best.max(1) => Class::Within2,
        Some(value) if value <= 10 * best.max(1) => Class::Within10,
        _ => Class::Worse,
    }
}

fn title(measure: Measure) -> &'static str {
    match measure {
        Measure::States => "States to the first error",
        Measure::Transitions => "Transitions to the first error",
        Measure::Trace => "Steps of the trace",
        Measure::Coverage => "Branches not covered",
    }
}

fn markdown(heading: Vec<String>, lines: impl Iterator<Item = Vec<String>>) -> String {
    let rule = vec!["---".to_owned(); heading.len()];
    [heading, rule]
        .into_iter()
        .chain(lines)
        .map(|cells| format!("| {} |\n", cells.join(" | ")))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_fall_into_classes_by_the_best_on_their_program() {
        let results = [Some(20), Some(10), Some(100), Some(101), None].map(|it| Medians([it; 4]));
        let rows = [("P".to_owned(), results.to_vec())];
        let table = Table { strategies: &["a", "b", "c", "d", "e"], rows: &rows };
        assert!(table.of(Measure::States).ends_with("| P | *20* | **10** | 100 | (101) | - |\n"));
        let summary = table.summary(&[Measure::States]);
        assert!(summary.contains("| `a` | 1 | 0 / 1 / 0 / 0 |\n"), "{summary}");
        assert!(summary.contains("| `e` | 0 | 0 / 0 / 0 / 1 |\n"), "{summary}");
    }
}
