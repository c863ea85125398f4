//! Finds the invocations of a parameterized test and the tests of a factory.
//!
//! JUnit knows them only as it runs, and each must start from fresh state. So they are asked for by
//! number, until one is not there.

use jvm::TestNote;

use super::Test;
use crate::exit::Error;
use crate::report::{Ending, Outcome};

/// Checks one unique id under a name, and gives what the driver noted meanwhile.
type Check<'a> = dyn FnMut(&str, &str) -> Result<(Outcome, Vec<TestNote>), Error> + 'a;

/// Checks a test, or each of its invocations, and hands over each result.
pub fn for_each_invocation(
    test: &Test,
    check: &mut Check<'_>,
    report: &mut dyn FnMut(Outcome),
) -> Result<(), Error> {
    let mut walk = Walk { check, report };
    let kind = test.id.rsplit_once("]/[").and_then(|(_, last)| last.split(':').next());
    match kind {
        // Every schedule of one repetition covers all the others.
        Some("test-template") if test.is_repeated => {
            walk.single(&child(&test.id, INVOCATION[0], 1), &test.name)
        }
        Some("test-template") => walk.children(&test.id, &test.name, INVOCATION),
        Some("test-factory") => walk.children(&test.id, &test.name, DYNAMIC),
        _ => walk.single(&test.id, &test.name),
    }
}

// The kinds of child that a node can have.
const INVOCATION: &[&str] = &["test-template-invocation"];
const DYNAMIC: &[&str] = &["dynamic-test", "dynamic-container"];

struct Walk<'a, 'b> {
    check: &'a mut Check<'b>,
    report: &'a mut dyn FnMut(Outcome),
}

impl Walk<'_, '_> {
    fn single(&mut self, id: &str, name: &str) -> Result<(), Error> {
        let (outcome, notes) = (self.check)(id, name)?;
        (self.report)(judged(outcome, &notes));
        Ok(())
    }

    fn children(&mut self, id: &str, name: &str, kinds: &[&str]) -> Result<(), Error> {
        'numbers: for number in 1.. {
            let numbered = format!("{name}[{number}]");
            for kind in kinds {
                let child = child(id, kind, number);
                let (mut outcome, notes) = (self.check)(&child, &numbered)?;
                if notes.contains(&TestNote::IsContainer) {
                    self.children(&child, &numbered, kinds)?;
                    continue 'numbers;
                }
                if notes.contains(&TestNote::Reached) {
                    (self.report)(judged(outcome, &notes));
                    continue 'numbers;
                }
                // Something has happened to the method as a whole, before it made this child.
                if !outcome.is_proof() || notes.contains(&TestNote::Skipped) {
                    outcome.target = if number == 1 { name.to_owned() } else { numbered };
                    (self.report)(judged(outcome, &notes));
                    return Ok(());
                }
            }
            break;
        }
        Ok(())
    }
}

fn child(id: &str, kind: &str, number: u32) -> String {
    format!("{id}/[{kind}:#{number}]")
}

/// A search that found nothing proves nothing unless the test ran to its end.
fn judged(mut outcome: Outcome, notes: &[TestNote]) -> Outcome {
    if outcome.is_proof() && !notes.contains(&TestNote::Passed) {
        outcome.ending = if notes.contains(&TestNote::Skipped) {
            Ending::Skipped
        } else if notes.contains(&TestNote::Reached) {
            Ending::Incomplete("the test ends the program before it returns".to_owned())
        } else {
            Ending::Unsupported(
                "Heddle does not model a test that JUnit cannot run by its unique id".to_owned(),
            )
        };
    }
    outcome
}
