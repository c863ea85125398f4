//! How fast Heddle proves, beside JPF.

use crate::goals::{at_least, geometric_mean};
use crate::session::{Session, measure, search_of};
use crate::tools::{Search, Tool};

/// Textbook programs with threads, which JPF can run.
pub const TOYS: [&str; 6] = [
    "OrderedPhilosophers",
    "ProducersConsumers",
    "FilterLock",
    "LockFreeStack",
    "LargeHeap",
    "LockedLedger",
];

/// These look like real code, and are reported apart so that tuning cannot fit the others.
pub const REALISTIC: [&str; 5] =
    ["MemoizingCache", "ConnectionPool", "ActorMailbox", "WorkStealingDeque", "ReadersWriterLock"];

/// It has more than a million transitions without reduction.
const LONG_SEARCH: &str = "FilterLock 5";
const STATES_OF_LONG_SEARCH: u64 = 2_000_000;

pub fn toys(session: &mut Session) -> Result<String, String> {
    let (mean, least, program) = leads(session, &TOYS)?;
    let goals = [at_least(mean, 100.0), at_least(least, 30.0)];
    Ok(format!(
        "{mean:.0}x faster than JPF as a geometric mean {}; least {least:.1}x, on {program} {}",
        goals[0], goals[1]
    ))
}

pub fn realistic(session: &mut Session) -> Result<String, String> {
    let (mean, least, program) = leads(session, &REALISTIC)?;
    Ok(format!("{mean:.0}x faster than JPF as a geometric mean; least {least:.1}x, on {program}"))
}

/// The geometric mean of JPF's times over ours, the least of them, and its program.
fn leads(
    session: &mut Session,
    programs: &[&'static str],
) -> Result<(f64, f64, &'static str), String> {
    let mut ratios = Vec::new();
    for program in programs {
        let ours = measure(session, Tool::Check, program)?.seconds;
        ratios.push(measure(session, Tool::Jpf, program)?.seconds / ours);
    }
    let least =
        ratios.iter().zip(programs).min_by(|a, b| a.0.total_cmp(b.0)).ok_or("no programs")?;
    Ok((geometric_mean(&ratios), *least.0, least.1))
}

/// The most philosophers that Heddle proves in the time that JPF needs for five.
pub fn size(session: &mut Session) -> Result<String, String> {
    let time = measure(session, Tool::Jpf, "OrderedPhilosophers 5")?.seconds;
    let mut proved = 0;
    for count in (6..).step_by(2) {
        let seconds =
            measure(session, Tool::Check, &format!("OrderedPhilosophers {count}"))?.seconds;
        if seconds <= time {
            proved = count;
        }
        // Two more take several times as long.
        if seconds > time / 3.0 {
            break;
        }
    }
    let goal = at_least(proved.into(), 12.0);
    Ok(format!("{proved} philosophers in the {time:.1} s that JPF needs for 5 {goal}"))
}

pub fn long_search(session: &mut Session) -> Result<Search, String> {
    measure(session, Tool::Store(STATES_OF_LONG_SEARCH), LONG_SEARCH).map(search_of)
}

/// Transitions a second without reduction, against JPF's on the smaller size that it can finish.
pub fn rate(session: &mut Session) -> Result<String, String> {
    let ours = long_search(session)?;
    let theirs = search_of(measure(session, Tool::Jpf, "FilterLock")?).rate();
    let (ratio, transitions) = (ours.rate() / theirs, ours.transitions);
    let goal = at_least(ratio, 100.0);
    Ok(format!("{ratio:.0}x JPF's {theirs:.0} transitions a second, over {transitions} {goal}"))
}
