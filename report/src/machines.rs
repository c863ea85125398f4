//! What a search has reached of each state machine, as JSON and as text.

use explain::{MachineReport, Witness};
use serde::Serialize;

use crate::outcome::Outcome;
use crate::page::{BAD, DOUBTFUL, GUTTER, PLAIN, Page, clipped, count, width};

/// Longer names are cut in the text, so that the sequences stay in sight.
const MAX_NAME_COLUMNS: usize = 60;

#[derive(Serialize)]
pub struct Machine<'a> {
    name: &'a str,
    /// The search has seen every execution to its end.
    finished: bool,
    pub states: Vec<State<'a>>,
    pub transitions: Vec<Transition<'a>>,
    undeclared: Vec<Undeclared<'a>>,
}

#[derive(Serialize)]
pub struct State<'a> {
    pub name: &'a str,
    pub parent: Option<&'a str>,
    pub concurrent: bool,
    #[serde(flatten)]
    pub reach: Reach<'a>,
    #[serde(skip)]
    depth: usize,
}

#[derive(Serialize)]
pub struct Transition<'a> {
    pub from: &'a str,
    pub event: &'a str,
    pub to: &'a str,
    #[serde(flatten)]
    pub reach: Reach<'a>,
    #[serde(skip)]
    description: String,
}

#[derive(Serialize)]
struct Undeclared<'a> {
    message: &'a str,
    events: Vec<&'a str>,
}

#[derive(Serialize)]
pub struct Reach<'a> {
    /// `reached`, `never` or `unknown`.
    pub status: &'static str,
    pub events: Option<Vec<&'a str>>,
}

pub fn of(outcome: &Outcome) -> Vec<Machine<'_>> {
    let finished = outcome.search.as_ref().is_some_and(|search| search.has_seen_all);
    outcome.observations.machines.iter().map(|report| Machine::new(report, finished)).collect()
}

pub fn write(page: &mut Page, outcome: &Outcome) {
    of(outcome).iter().for_each(|machine| machine.write(page));
}

impl<'a> Machine<'a> {
    fn new(report: &'a MachineReport, finished: bool) -> Self {
        let chart = &report.chart;
        let name = |state: usize| chart.states[state].name.as_str();
        let reach = |witness: &Option<Witness>| Reach {
            status: match witness {
                Some(_) => "reached",
                None if finished => "never",
                None => "unknown",
            },
            events: witness.as_ref().map(|it| chart.event_names(&it.events)),
        };
        let lineage = |state: usize| {
            let outward = std::iter::successors(Some(state), |&it| chart.states[it].parent);
            outward.collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>()
        };
        let mut lineages: Vec<_> = (0..chart.states.len()).map(|it| (lineage(it), it)).collect();
        lineages.sort();
        let states = lineages.into_iter().map(|(lineage, state)| State {
            name: name(state),
            parent: chart.states[state].parent.map(name),
            concurrent: chart.states[state].is_concurrent,
            reach: reach(&report.states[state]),
            depth: lineage.len() - 1,
        });
        let transitions = chart.transitions.iter().zip(&report.transitions);
        let transitions = transitions.map(|(it, witness)| Transition {
            from: name(it.from),
            event: &chart.events[it.event],
            to: name(it.to),
            reach: reach(witness),
            description: chart.describe(it),
        });
        let undeclared = (report.undeclared.iter()).map(|(message, witness)| Undeclared {
            message,
            events: chart.event_names(&witness.events),
        });
        Self {
            name: &chart.name,
            finished,
            states: states.collect(),
            transitions: transitions.collect(),
            undeclared: undeclared.collect(),
        }
    }

    fn write(&self, page: &mut Page) {
        let states: Vec<_> =
            self.states.iter().map(|it| ("  ".repeat(it.depth) + it.name, &it.reach)).collect();
        let mut transitions: Vec<_> =
            self.transitions.iter().map(|it| (it.description.clone(), &it.reach)).collect();
        let tally = |rows: &[(String, &Reach<'_>)], noun| {
            let reached = rows.iter().filter(|row| row.1.events.is_some()).count();
            format!("{reached} of {}", count(rows.len() as u64, noun))
        };
        let tallies = [tally(&states, "state"), tally(&transitions, "transition")].join(" and ");
        let name = self.name.replace('\n', "\\n");
        page.headline(GUTTER, "state machine", format!("{name} reaches {tallies}"));
        if !self.finished {
            page.line(
                2,
                "Not every execution was followed to its end, so these are the shortest so far.",
            );
        }
        self.write_rows(page, &states);
        transitions.retain(|row| row.1.events.is_none());
        if !transitions.is_empty() {
            page.gap();
            self.write_rows(page, &transitions);
        }
        for Undeclared { message, events } in &self.undeclared {
            page.gap();
            page.spans(2, &[(BAD, "undeclared"), (PLAIN, ": "), (PLAIN, message)]);
            if !events.is_empty() {
                page.line(4, format!("after {}", sequence(events)));
            }
        }
    }

    fn write_rows(&self, page: &mut Page, rows: &[(String, &Reach<'_>)]) {
        let names: Vec<_> = rows.iter().map(|row| clipped(&row.0, MAX_NAME_COLUMNS)).collect();
        let columns = names.iter().map(|name| width(name)).max().unwrap_or(0);
        for (name, (_, reach)) in names.iter().zip(rows) {
            let (style, way) = match &reach.events {
                Some(events) if events.is_empty() => (PLAIN, "(at the start)".to_owned()),
                Some(events) => (PLAIN, sequence(events)),
                None if self.finished => (BAD, "never reached".to_owned()),
                None => (DOUBTFUL, "not reached so far".to_owned()),
            };
            let gap = " ".repeat(columns + 2 - width(name));
            page.spans(2, &[(PLAIN, name), (PLAIN, &gap), (style, &way)]);
        }
    }
}

/// Such as `coin, tick (40 times), push`.
fn sequence(events: &[&str]) -> String {
    let runs = events.chunk_by(|one, other| one == other).map(|run| match run.len() {
        ..4 => run.join(", "),
        times => format!("{} ({times} times)", run[0]),
    });
    runs.collect::<Vec<_>>().join(", ")
}
