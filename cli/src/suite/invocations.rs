//! Finds the invocations of a parameterized test or class, and the tests of a factory.
//!
//! JUnit knows them only as it runs, and each must start from fresh state. So they are asked for by
//! number, until one is not there.

use std::ops::RangeInclusive;
use std::slice;

use execution::{FoundTest, TestNote, TestRun};
use project::Test;
use project::unique_id::{
    CLASS_INVOCATION, child, end_of_class_template, kinds_of_children, run_of,
};
use report::{Ending, Outcome};

use crate::error::Error;

/// Checks one test under a name, and gives what the driver noted meanwhile.
type Check<'a> = dyn FnMut(TestRun, &str) -> Result<(Outcome, Vec<TestNote>), Error> + 'a;

/// Checks a test, or each of its invocations, and hands over each result.
pub fn for_each_invocation(
    test: &Test,
    check: &mut Check<'_>,
    report: &mut dyn FnMut(Outcome),
) -> Result<(), Error> {
    let mut has_result = false;
    let report = &mut |outcome| {
        has_result = true;
        report(outcome);
    };
    Walk { check, report, chosen: test.invocation.iter(), is_last_proved: true }.test(
        test.found.clone(),
        &test.name,
        0,
    )?;
    if has_result || !test.is_one_invocation() {
        return Ok(());
    }
    Err(Error::bad_input(format!(
        "the selector {} matches no test: {} has no such invocation",
        test.chosen_name(),
        test.name
    )))
}

struct Walk<'a, 'b> {
    check: &'a mut Check<'b>,
    report: &'a mut dyn FnMut(Outcome),
    /// The one number to ask for at each further level.
    chosen: slice::Iter<'a, u32>,
    /// Whether the search for the latest child has come to its end.
    is_last_proved: bool,
}

/// What asking for a child by its number has shown.
enum Child {
    Test,
    Container,
    Missing,
    /// Something has happened to the parent as a whole, before it made this child.
    Prevented,
}

impl Walk<'_, '_> {
    /// The id names an invocation for each parameterized class in its first `settled` bytes.
    fn test(&mut self, mut test: FoundTest, name: &str, settled: usize) -> Result<(), Error> {
        if let Some(end) = end_of_class_template(&test.id[settled..]) {
            return self.class_invocations(&test, name, settled + end);
        }
        let (id, kinds) = (test.id.clone(), kinds_of_children(&test));
        if !kinds.is_empty() {
            return self.children(&mut test, &id, name, kinds);
        }
        let (outcome, notes) = (self.check)(run_of(id, test.predecessors), name)?;
        (self.report)(judged(outcome, &notes));
        Ok(())
    }

    fn class_invocations(&mut self, test: &FoundTest, name: &str, end: usize) -> Result<(), Error> {
        let class = &test.id[..end];
        for number in self.next_numbers() {
            let invocation = child(class, CLASS_INVOCATION, number);
            let probe = TestRun::Alone(invocation.clone());
            if !matches!(self.ask_for(probe, None, name, number)?, Child::Container) {
                break;
            }
            let mut inside = test.clone();
            for id in inside.predecessors.iter_mut().chain([&mut inside.id]) {
                *id = id.replacen(class, &invocation, 1);
            }
            self.test(inside, &format!("{name}[{number}]"), invocation.len())?;
        }
        Ok(())
    }

    fn children(
        &mut self,
        test: &mut FoundTest,
        parent: &str,
        name: &str,
        kinds: &[&str],
    ) -> Result<(), Error> {
        let numbers = self.next_numbers();
        if test.is_ordered {
            // Those that are passed over still run first. JUnit ignores an id of the wrong kind.
            for number in 1..*numbers.start() {
                test.predecessors.extend(kinds.iter().map(|kind| child(parent, kind, number)));
            }
        }
        'numbers: for number in numbers {
            for kind in kinds {
                let id = child(parent, kind, number);
                let run = TestRun::new(id.clone(), test.predecessors.clone());
                let whole = [&test.predecessors[..], slice::from_ref(&test.id)].concat();
                match self.ask_for(run, Some(TestRun::new(id.clone(), whole)), name, number)? {
                    Child::Test if test.is_ordered => test.predecessors.push(id),
                    Child::Test => {}
                    Child::Container => {
                        self.children(test, &id, &format!("{name}[{number}]"), kinds)?;
                    }
                    Child::Missing => continue,
                    Child::Prevented => return Ok(()),
                }
                continue 'numbers;
            }
            break;
        }
        Ok(())
    }

    fn next_numbers(&mut self) -> RangeInclusive<u32> {
        self.chosen.next().map_or(1..=u32::MAX, |&number| number..=number)
    }

    /// Checks a child, and reports it unless there is nothing to say. In `among_all`, the other
    /// invocations of its method run too.
    fn ask_for(
        &mut self,
        run: TestRun,
        among_all: Option<TestRun>,
        name: &str,
        number: u32,
    ) -> Result<Child, Error> {
        let numbered = format!("{name}[{number}]");
        let (mut outcome, mut notes) = (self.check)(run, &numbered)?;
        // A teardown may rely on the invocations that have been left out.
        if notes.contains(&TestNote::SharedTeardownFailed) {
            if number > 1 && !notes.contains(&TestNote::Reached) {
                return Ok(Child::Missing);
            } else if let Some(run) = among_all {
                (outcome, notes) = (self.check)(run, &numbered)?;
            }
        }
        let child = if notes.contains(&TestNote::IsContainer) {
            return Ok(Child::Container);
        } else if notes.contains(&TestNote::Reached) {
            Child::Test
        } else if is_missing(&outcome, &notes, self.is_last_proved) {
            return Ok(Child::Missing);
        } else {
            if number == 1 {
                name.clone_into(&mut outcome.target);
            }
            Child::Prevented
        };
        self.is_last_proved = outcome.is_proof();
        (self.report)(judged(outcome, &notes));
        Ok(child)
    }
}

/// Whether JUnit ran to its end unhindered, and never came to the chosen id. The child before it
/// may have run on the way, so this needs a proof only if that one has had one.
fn is_missing(outcome: &Outcome, notes: &[TestNote], needs_proof: bool) -> bool {
    let says_more = |note: &TestNote| {
        matches!(note, TestNote::Reached | TestNote::Skipped | TestNote::Problem(_))
    };
    (outcome.is_proof() || !needs_proof)
        && notes.contains(&TestNote::Ended)
        && !notes.iter().any(says_more)
}

/// A search that found nothing proves nothing unless the test ran to its end.
fn judged(mut outcome: Outcome, notes: &[TestNote]) -> Outcome {
    let has = |note| notes.contains(&note);
    if has(TestNote::OtherTestFailed) {
        let note = "a test that runs before this one can fail, which counts as that test's result";
        outcome.notes.push(note.to_owned());
    }
    if has(TestNote::Skipped) && !has(TestNote::Passed) {
        // It has stopped before it could reach what it was to.
        outcome.violations.retain(|found| found.violation.has_trace());
        outcome.observations.reachable.clear();
    }
    let problem = notes.iter().find_map(|note| match note {
        TestNote::Problem(problem) => Some(problem),
        _ => None,
    });
    // No schedule can come to a test that JUnit skips before it begins.
    let is_skipped_by_sampling =
        has(TestNote::Disabled) && !has(TestNote::Passed) && outcome.violations.is_empty();
    outcome.ending = match problem {
        None if is_skipped_by_sampling => Ending::Skipped,
        _ if !outcome.is_proof() => return outcome,
        Some(problem) => {
            Ending::Unsupported(format!("JUnit cannot find the test again: {problem}"))
        }
        None if has(TestNote::Passed) => return outcome,
        None if has(TestNote::Skipped) => Ending::Skipped,
        None if has(TestNote::Reached) => {
            Ending::Incomplete("the test ends the program before it returns".to_owned())
        }
        None if !has(TestNote::Ended) => Ending::Incomplete(
            "the test never starts: what runs before it hangs, or ends the program".to_owned(),
        ),
        None => Ending::Unsupported(
            "Heddle does not model a test that JUnit cannot run by its unique id".to_owned(),
        ),
    };
    outcome
}
