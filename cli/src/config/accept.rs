//! Known races and violations. An entry stands for one fault, so that it cannot hide a second.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use execution::Races;
use explain::Violation;
use project::Selector;
use report::{Outcome, is_joining, kind_name};
use vm::StackFrame;
use wildmatch::WildMatch;

#[derive(Default)]
pub struct Acceptances(Vec<Entry>);

pub struct Entry {
    line: usize,
    tests: Selector,
    /// The same without the number of an invocation.
    methods: Selector,
    finding: Finding,
    reason: String,
    has_matched: AtomicBool,
}

pub enum Finding {
    Race(WildMatch),
    Violation { kind: String, message: Option<String>, places: Vec<String> },
}

impl Acceptances {
    pub fn new(entries: Vec<Entry>) -> Self {
        Self(entries)
    }

    /// If so, the search of this test must go on after a violation.
    pub fn may_accept_a_violation(&self, test: &str, races: Races) -> bool {
        let is_violation =
            |entry: &&Entry| races == Races::Error || !matches!(entry.finding, Finding::Race(_));
        self.0.iter().filter(is_violation).any(|entry| entry.methods.matches_name(test))
    }

    pub fn apply(&self, outcome: &mut Outcome) {
        let entries: Vec<&Entry> =
            self.0.iter().filter(|entry| entry.tests.matches_name(&outcome.target)).collect();
        for race in &outcome.observations.races {
            if let Some(entry) = entries.iter().find(|it| it.matches_race(&race.location)) {
                entry.has_matched.store(true, Relaxed);
                outcome.accepted.races.insert(race.location.clone(), entry.reason.clone());
            }
        }
        // What one entry names exactly no longer makes a looser one ambiguous.
        let (exact, loose): (Vec<&Entry>, Vec<_>) = entries.into_iter().partition(|entry| {
            outcome.violations.iter().any(|found| entry.matches_exactly(&found.violation))
        });
        for entry in exact {
            entry.accept_one_fault(outcome, |violation| entry.matches_exactly(violation));
        }
        for entry in loose {
            entry.accept_one_fault(outcome, |violation| entry.matches(violation));
        }
    }

    /// The lines of the entries that have matched nothing, though all their tests were checked.
    pub fn idle_lines(&self, checked: &[&str], is_all: bool) -> impl Iterator<Item = usize> {
        let was_tried =
            move |it: &&Entry| is_all || checked.iter().any(|t| it.tests.is_only_for(t));
        self.0.iter().filter(was_tried).filter(|it| !it.has_matched.load(Relaxed)).map(|it| it.line)
    }
}

impl Entry {
    pub fn new(line: usize, tests: Option<&str>, finding: Finding, reason: String) -> Self {
        let tests = tests.unwrap_or("*");
        let methods = Selector::new(tests.split('[').next().unwrap_or(tests).to_owned());
        let tests = Selector::new(tests.to_owned());
        Self { line, tests, methods, finding, reason, has_matched: AtomicBool::new(false) }
    }

    fn accept_one_fault(&self, outcome: &mut Outcome, is_known: impl Fn(&Violation) -> bool) {
        let violations = outcome.violations.iter().map(|found| &found.violation);
        let known = violations.filter(|it| is_known(it) && it.race.is_none());
        let faults: BTreeSet<_> = known.map(fault).collect();
        if faults.len() > 1 {
            self.has_matched.store(true, Relaxed);
            let keys = faults.iter().map(|(text, lines)| match *text {
                "" => format!("\nat = {lines:?}"),
                _ if lines.is_empty() => format!("\nmessage = {text:?}"),
                _ => format!("\nat = {lines:?} with message = {text:?}"),
            });
            return outcome.notes.push(format!(
                "the entry in line {} of heddle.toml fits {} different violations, so it accepts \
                 none; give each known one an entry of its own:{}",
                self.line,
                faults.len(),
                keys.collect::<String>()
            ));
        }
        for found in outcome.violations.extract_if(.., |found| is_known(&found.violation)) {
            self.has_matched.store(true, Relaxed);
            if let Some(race) = &found.violation.race {
                outcome.accepted.races.insert(race.location.clone(), self.reason.clone());
            }
            outcome.accepted.violations.push((found, self.reason.clone()));
        }
    }

    fn matches_race(&self, location: &str) -> bool {
        matches!(&self.finding, Finding::Race(pattern) if pattern.matches(location))
    }

    fn matches(&self, violation: &Violation) -> bool {
        let Finding::Violation { kind, message, places } = &self.finding else {
            return violation.race.as_ref().is_some_and(|it| self.matches_race(&it.location));
        };
        let frames = stacks(violation).concat();
        kind == kind_name(violation.kind)
            && message.as_ref().is_none_or(|text| violation.message.contains(text))
            && places.iter().all(|place| frames.iter().any(|frame| is_at(frame, place)))
    }

    /// Whether `at` holds just the lines that tell this fault from others.
    fn matches_exactly(&self, violation: &Violation) -> bool {
        let Finding::Violation { places, .. } = &self.finding else { return false };
        self.matches(violation)
            && BTreeSet::from_iter(places) == BTreeSet::from_iter(&fault(violation).1)
    }
}

/// What tells two faults of one kind apart: the class of the throwable and the user's lines in its
/// stack, or the lines at which threads are stuck. Values in a message vary with the schedule.
fn fault(violation: &Violation) -> (&str, Vec<String>) {
    // What is never reached has no schedule, and nothing but its message.
    if !violation.has_trace() {
        return (&violation.message, Vec::new());
    }
    let users = |stack: &[StackFrame]| -> Vec<String> {
        stack.iter().filter(|frame| frame.is_user_code).map(file_and_line).collect()
    };
    let mut lines: Vec<String> = stacks(violation).into_iter().flat_map(users).collect();
    let Some(throwable) = violation.throwables.first() else {
        let (joining, stuck): (Vec<_>, Vec<_>) =
            stacks(violation).into_iter().partition(|stack| is_joining(stack));
        let innermost = |stacks: Vec<_>| -> BTreeSet<String> {
            stacks.into_iter().filter_map(|stack| users(stack).into_iter().next()).collect()
        };
        let lines = Some(innermost(stuck)).filter(|it| !it.is_empty());
        return ("", lines.unwrap_or_else(|| innermost(joining)).into_iter().collect());
    };
    lines.dedup();
    (throwable.description.split(':').next().unwrap_or_default(), lines)
}

fn stacks(violation: &Violation) -> Vec<&[StackFrame]> {
    if violation.throwables.is_empty() {
        violation.threads.iter().map(|thread| &thread.stack[..]).collect()
    } else {
        violation.throwables.iter().map(|throwable| &throwable.stack[..]).collect()
    }
}

/// `place` is `Bank.java:12`, or `Bank.transfer` with or without the package.
fn is_at(frame: &StackFrame, place: &str) -> bool {
    let method = format!(".{}.{}", frame.class, frame.method);
    place == file_and_line(frame) || method.ends_with(&format!(".{place}"))
}

fn file_and_line(frame: &StackFrame) -> String {
    match (&frame.file, frame.line) {
        (Some(file), Some(line)) => format!("{file}:{line}"),
        _ => format!("{}.{}", frame.class, frame.method),
    }
}
