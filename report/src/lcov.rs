//! Coverage as an LCOV tracefile, the format that `geninfo(1)` describes.

use std::collections::BTreeMap;
use std::path::Path;

use coverage::{Coverage, DecisionCoverage, MethodCoverage, Ratio};
use project::Sources;

use crate::outcome::Outcome;

/// Each count is 0 or 1, since how often a search runs a line says nothing about the program.
/// A source that is found is named by its path from `folder`.
pub fn render(coverage: &Coverage, outcomes: &[Outcome], folder: &Path) -> String {
    let modules = BTreeMap::from_iter(outcomes.iter().map(|it| (&it.module, &it.sources)));
    let mut methods = BTreeMap::<&str, Vec<(String, &MethodCoverage)>>::new();
    let mut classes = BTreeMap::<&str, &str>::new();
    for (name, class) in &coverage.classes {
        classes.entry(&class.source).or_insert(name);
        let named =
            class.methods.iter().map(|it| (format!("{name}.{}{}", it.name, it.descriptor), it));
        methods.entry(&class.source).or_default().extend(named);
    }
    let mut records = Vec::new();
    for (source, lines) in coverage.lines() {
        let path = modules.values().find_map(|it| path_of(source, classes[source], it, folder));
        records.extend(["TN:".to_owned(), format!("SF:{}", path.as_deref().unwrap_or(source))]);
        add_functions(&mut records, &methods[source]);
        add_branches(&mut records, methods[source].iter().flat_map(|it| &it.1.decisions));
        records.extend(lines.iter().map(|(line, &hit)| format!("DA:{line},{}", u8::from(hit))));
        add_totals(&mut records, "L", lines.into_values());
        records.push("end_of_record".to_owned());
    }
    // The format has no escapes, and a class file may have any character in a name.
    records.iter().map(|record| record.replace(char::is_control, "?") + "\n").collect()
}

/// `source` is a file's path below its source folder, and `class` is one of those in it.
fn path_of(source: &str, class: &str, sources: &Sources, folder: &Path) -> Option<String> {
    let file = sources.find(class, source.rsplit('/').next()).filter(|it| !it.is_in_jar)?;
    let path = file.path.canonicalize().ok()?;
    Some(path.strip_prefix(folder).unwrap_or(&path).display().to_string())
}

fn add_functions(records: &mut Vec<String>, methods: &[(String, &MethodCoverage)]) {
    let mut hits = Vec::new();
    for (name, method) in methods {
        if let Some(line) = method.statements.iter().filter_map(|it| it.line).min() {
            let name = name.replace(',', "?");
            records.push(format!("FN:{line},{name}"));
            records.push(format!("FNDA:{},{name}", u8::from(method.is_called)));
            hits.push(method.is_called);
        }
    }
    add_totals(records, "FN", hits);
}

fn add_branches<'a>(
    records: &mut Vec<String>,
    decisions: impl Iterator<Item = &'a DecisionCoverage>,
) {
    let mut hits = Vec::new();
    for (block, decision) in decisions.enumerate() {
        let Some(line) = decision.line else { continue };
        for (branch, &is_taken) in decision.outcomes.iter().enumerate() {
            let count = match is_taken {
                true => "1",
                false if decision.outcomes.contains(&true) => "0",
                false => "-",
            };
            records.push(format!("BRDA:{line},{block},{branch},{count}"));
            hits.push(is_taken);
        }
    }
    add_totals(records, "BR", hits);
}

fn add_totals(records: &mut Vec<String>, kind: &str, hits: impl IntoIterator<Item = bool>) {
    let Ratio { covered, total } = hits.into_iter().collect();
    records.extend([format!("{kind}F:{total}"), format!("{kind}H:{covered}")]);
}
