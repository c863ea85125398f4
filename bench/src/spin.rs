//! Transitions a second beside SPIN, which compiles a model of the filter lock to C.

use std::fs;
use std::process::Command;

use crate::goals::at_least;
use crate::proofs::long_search;
use crate::session::Session;
use crate::tools::Tools;

const MODEL: &str = include_str!("../promela/filter_lock.pml");

/// No reduction and whole states, as in Heddle's search. The limit in MiB ends it after some
/// millions of states. It goes depth first, since SPIN is much slower breadth first.
const COMPILER_OPTIONS: [&str; 5] = ["-O2", "-w", "-DSAFETY", "-DNOREDUCE", "-DMEMLIM=400"];

pub fn figure(session: &mut Session) -> Result<String, String> {
    let (transitions, theirs) = search(&session.tools)?;
    let ratio = long_search(session)?.rate() / theirs;
    let goal = at_least(ratio, 0.75);
    Ok(format!("{ratio:.2}x SPIN's {theirs:.0} transitions a second, over {transitions} {goal}"))
}

/// SPIN's transitions, and how many it makes in a second. Compiling does not count.
fn search(tools: &Tools) -> Result<(u64, f64), String> {
    fs::write(tools.scratch.join("filter_lock.pml"), MODEL)
        .map_err(|error| format!("cannot write the model: {error}"))?;
    tools.succeed(Command::new("spin").args(["-a", "filter_lock.pml"]))?;
    tools.succeed(Command::new("cc").args(COMPILER_OPTIONS).args(["-o", "pan", "pan.c"]))?;
    let finished = tools.succeed(Command::new(tools.scratch.join("pan")).arg("-n"))?;
    let transitions = read_transitions(&finished.output)?;
    Ok((transitions, transitions as f64 / finished.seconds))
}

/// SPIN exits with 0 whatever it finds, and prints a large count as a floating-point number.
fn read_transitions(output: &str) -> Result<u64, String> {
    if !output.contains("errors: 0") {
        return Err(format!("SPIN failed: {}", output.lines().next().unwrap_or_default()));
    }
    let count = output.lines().find_map(|it| it.strip_suffix("transitions (= stored+matched)"));
    let count = count.and_then(|it| it.trim().parse::<f64>().ok());
    count.map(|it| it as u64).ok_or_else(|| "SPIN printed no statistics".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: &str = "State-vector 64 byte, depth reached 808, errors: 0\n\
        1.5660881e+08 transitions (= stored+matched)\n";

    #[test]
    fn only_a_search_without_an_error_counts() {
        assert_eq!(read_transitions(REPORT), Ok(156_608_810));
        assert!(read_transitions(&REPORT.replace("errors: 0", "errors: 1")).is_err());
        assert!(read_transitions("errors: 0").is_err());
    }
}
