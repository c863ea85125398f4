//! Coverage as an LCOV tracefile, the format that `geninfo(1)` describes.

use std::collections::BTreeMap;

use coverage::{Coverage, DecisionCoverage, MethodCoverage, Ratio};

/// Each count is 0 or 1, since how often a search runs a line says nothing about the program.
pub fn render(coverage: &Coverage) -> String {
    let mut methods = BTreeMap::<&str, Vec<(String, &MethodCoverage)>>::new();
    for (name, class) in &coverage.classes {
        let named =
            class.methods.iter().map(|it| (format!("{name}.{}{}", it.name, it.descriptor), it));
        methods.entry(&class.source).or_default().extend(named);
    }
    let mut records = Vec::new();
    for (source, lines) in coverage.lines() {
        records.extend(["TN:".to_owned(), format!("SF:{source}")]);
        add_functions(&mut records, &methods[source]);
        add_branches(&mut records, methods[source].iter().flat_map(|it| &it.1.decisions));
        records.extend(lines.iter().map(|(line, &hit)| format!("DA:{line},{}", u8::from(hit))));
        add_totals(&mut records, "L", lines.into_values());
        records.push("end_of_record".to_owned());
    }
    // The format has no escapes, and a class file may have any character in a name.
    records.iter().map(|record| record.replace(char::is_control, "?") + "\n").collect()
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
