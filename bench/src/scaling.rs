//! How a search scales with cores and with states.

use crate::goals::{at_least, at_most};
use crate::session::{Session, measure, search_of};
use crate::tools::Tool;

/// Ever larger, so that one of them takes long enough on any machine.
const PROOFS: [&str; 5] =
    ["LockFreeStack 3 3", "FilterLock 4", "LockFreeStack 3 4", "LockFreeStack 4 3", "FilterLock 5"];
const LONG_PROOF_SECONDS: f64 = 10.0;

/// It has far more states than any run stores.
const VAST: &str = "FilterLock 5";

pub fn two_jobs(session: &mut Session) -> Result<String, String> {
    for program in PROOFS {
        let one = measure(session, Tool::Check, program)?.seconds;
        if one >= LONG_PROOF_SECONDS {
            let ratio = one / measure(session, Tool::TwoJobs, program)?.seconds;
            let goal = at_least(ratio, 1.7);
            return Ok(format!("{ratio:.2}x as fast as one job's {one:.1} s on {program} {goal}"));
        }
    }
    Err(format!("no proof takes {LONG_PROOF_SECONDS} s"))
}

/// Charges the states with all of the process's memory, the booted JDK included.
pub fn memory(session: &mut Session, states: u64) -> Result<String, String> {
    let measurement = measure(session, Tool::Store(states), VAST)?;
    let stored = search_of(measurement).stored_states;
    let bytes = measurement.peak_bytes as f64 / stored as f64;
    Ok(format!("{bytes:.1} bytes for each of {stored} states {}", at_most(bytes, 14.0)))
}

pub fn many_states(session: &mut Session, states: u64) -> Result<String, String> {
    let mut rate =
        |states| measure(session, Tool::Store(states), VAST).map(|it| search_of(it).rate());
    let ratio = rate(states)? / rate(states / 10)?;
    let goal = at_least(ratio, 0.7);
    Ok(format!("{ratio:.2}x the rate over {states} states as over a tenth of them {goal}"))
}
