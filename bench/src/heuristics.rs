//! Each heuristic against blind search, on a program of `test-programs/guided` as it grows.

use test_programs::Case;

use crate::compare::{Measure, Subject, Trials};
use crate::tools::Tools;

/// How many times the heuristic's states the others must need.
const GOAL: u64 = 100;

/// The seeds for a heuristic that takes one.
const SEEDS: u16 = 5;

/// A line for each heuristic. Its program's header names it, and the largest size.
pub fn figure(tools: &Tools) -> Result<String, String> {
    let mut lines =
        vec![format!("states to the bug, by size [goal: {GOAL}x fewer than each rival]")];
    for subject in tools.subjects(test_programs::cases("guided")?, &[])? {
        lines.push(measure(tools, subject)?);
    }
    Ok(lines.join("\n  "))
}

fn measure(tools: &Tools, mut subject: Subject) -> Result<String, String> {
    let (heuristic, largest) = read_header(&subject.case)
        .ok_or(format!("the header of {} must give a size and a strategy", subject.case.name))?;
    subject.case.options.clear();
    let name = heuristic.split(' ').next().unwrap_or_default();
    let rivals = if name == "efsm" { &["dfs", "bfs", "fsm"][..] } else { &["dfs", "bfs"] };
    let mut line = format!("{heuristic} on {}", subject.case.name);
    let mut is_met = false;
    for size in [largest / 2, largest * 3 / 4, largest] {
        subject.case.arguments[0] = size.to_string();
        let states_of = |strategy: &str, states| {
            let trials = Trials::new(Some(&tools.heddle), SEEDS, states, tools.cpu_seconds)?;
            // The heuristics do not prune, and only the order of the search is to differ.
            let without = "persistent-sets,sleep-sets,symmetry,uncontended,solo-runs,commuting-additions,slicing";
            let strategy = format!("{strategy} --without {without}");
            trials.medians(&subject, &strategy).map(|medians| medians.get(Measure::States))
        };
        let own = states_of(&heuristic, 1_000_000)?.ok_or(format!("{line} has failed"))?;
        line += &format!("\n    {size:>3}: {own:>6}");
        is_met = true;
        for rival in rivals {
            // There is no need to see how much more than enough a rival takes.
            let limit = 2 * GOAL * own;
            let theirs = states_of(rival, limit)?;
            is_met &= theirs.is_none_or(|states| states >= GOAL * own);
            line += &format!(
                "  {rival} {:>9}",
                theirs.map_or(format!(">{limit}"), |it| it.to_string())
            );
        }
    }
    Ok(line + if is_met { "  met" } else { "  MISSED" })
}

fn read_header(case: &Case) -> Option<(String, u32)> {
    let (_, strategy) = case.options.split_first().filter(|it| it.0 == "--strategy")?;
    Some((strategy.join(" "), case.arguments.first()?.parse().ok()?))
}
