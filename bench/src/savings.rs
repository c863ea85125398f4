//! What each reduction saves on each program.

use crate::proofs::{REALISTIC, TOYS};
use crate::session::{Session, measure, search_of};
use crate::tools::{MAX_UNREDUCED_STATES, Tool};

const REDUCTIONS: [&str; 10] = [
    "long-turns",
    "uncontended",
    "solo-runs",
    "library-models",
    "persistent-sets",
    "symmetry",
    "sleep-sets",
    "subsumption",
    "commuting-additions",
    "slicing",
];

const ALL: &str = "long-turns,uncontended,solo-runs,library-models,persistent-sets,symmetry,\
    sleep-sets,subsumption,commuting-additions,slicing";

/// A Markdown table of the states of the last pass, or its transitions for sleep sets.
pub fn table(session: &mut Session) -> Result<String, String> {
    let heading = REDUCTIONS.map(|name| format!("without `{name}`")).join(" | ");
    let mut lines = vec![
        String::new(),
        format!("| Program | States | Transitions | {heading} | `--no-reduction` |"),
        "| --- ".repeat(REDUCTIONS.len() + 4) + "|",
    ];
    for name in TOYS.into_iter().chain(["PooledWordCount"]).chain(REALISTIC) {
        let all = search_of(measure(session, Tool::Dfs, name)?);
        let program = format!("`{}`", session.program(name)?.join(" "));
        let mut cells = vec![program, all.stored_states.to_string(), all.transitions.to_string()];
        for without in REDUCTIONS.into_iter().chain([ALL]) {
            let search = search_of(measure(session, Tool::Without(without), name)?);
            let ratio = match without {
                "sleep-sets" => search.transitions as f64 / all.transitions as f64,
                _ => search.stored_states as f64 / all.stored_states as f64,
            };
            let bound = if search.states >= MAX_UNREDUCED_STATES { "over " } else { "" };
            cells.push(format!("{bound}{ratio:.*}×", usize::from(ratio < 100.0)));
        }
        lines.push(format!("| {} |", cells.join(" | ")));
    }
    Ok(lines.join("\n"))
}
