//! Takes each measurement once, and prints it as a row of the table.

use std::collections::HashMap;

use test_programs::Case;

use crate::tools::{Measurement, Program, Search, Tool, Tools};

/// A run that takes longer is steady enough without repeating.
const SHORT_RUN_SECONDS: f64 = 3.0;

pub struct Session {
    pub tools: Tools,
    /// The processor time of a sampled execution, by the name of the program.
    pub sampled_seconds: HashMap<String, Result<f64, String>>,
    cases: Vec<Case>,
    runs: usize,
    taken: HashMap<(Tool, Program), Result<Measurement, String>>,
}

impl Session {
    pub fn new(tools: Tools, cases: Vec<Case>, runs: usize) -> Self {
        Self { tools, sampled_seconds: HashMap::new(), cases, runs, taken: HashMap::new() }
    }

    /// A name alone stands for the program with the arguments in its header.
    pub fn program(&self, words: &str) -> Result<Program, String> {
        let mut program: Program = words.split_whitespace().map(String::from).collect();
        let Some(case) = self.cases.iter().find(|case| program.first() == Some(&case.name)) else {
            let names: Vec<_> = self.cases.iter().map(|case| case.name.as_str()).collect();
            return Err(format!("no program '{words}'; choose from {}", names.join(", ")));
        };
        if program.len() == 1 {
            program.extend(case.arguments.iter().cloned());
        }
        Ok(program)
    }

    pub fn program_names(&self) -> Vec<String> {
        self.cases.iter().map(|case| case.name.clone()).collect()
    }

    pub fn has_jpf(&self) -> bool {
        self.tools.jpf.is_some()
    }

    pub fn heddle_failed(&self) -> bool {
        let is_heddle = |tool| !matches!(tool, Tool::Jpf | Tool::Java | Tool::Interpreter);
        self.taken.iter().any(|((tool, _), result)| is_heddle(*tool) && result.is_err())
    }

    pub fn measure(&mut self, tool: Tool, program: &Program) -> Result<Measurement, String> {
        let result = self.taken.entry((tool, program.clone())).or_insert_with(|| {
            let result = median_run(self.runs, || self.tools.measure(tool, program));
            print_row(tool, program, &result);
            result
        });
        result.clone().map_err(|_| format!("{tool} failed on {}", program.join(" ")))
    }
}

pub fn measure(session: &mut Session, tool: Tool, words: &str) -> Result<Measurement, String> {
    let program = session.program(words)?;
    session.measure(tool, &program)
}

pub fn search_of(check: Measurement) -> Search {
    check.search.expect("a check counts its states")
}

fn median_run(
    runs: usize,
    mut run: impl FnMut() -> Result<Measurement, String>,
) -> Result<Measurement, String> {
    let mut measurements = vec![run()?];
    while measurements.len() < runs && measurements[0].seconds < SHORT_RUN_SECONDS {
        measurements.push(run()?);
    }
    measurements.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(measurements[measurements.len() / 2])
}

pub fn print_heading() {
    print_cells("program", "tool", ["seconds", "states", "transitions", "a second", "peak MiB"]);
}

fn print_row(tool: Tool, program: &Program, result: &Result<Measurement, String>) {
    let (program, tool) = (program.join(" "), tool.to_string());
    let Measurement { seconds, peak_bytes, search } = match result {
        Ok(measurement) => measurement,
        Err(error) => return println!("{program:<24} {tool:<10} failed: {error}"),
    };
    let [states, transitions, rate] = search.map_or_else(Default::default, |search| {
        [search.states, search.transitions, search.rate() as u64].map(|cell| cell.to_string())
    });
    let (seconds, mebibytes) = (format!("{seconds:.3}"), (peak_bytes >> 20).to_string());
    print_cells(&program, &tool, [&seconds, &states, &transitions, &rate, &mebibytes]);
}

fn print_cells(program: &str, tool: &str, numbers: [&str; 5]) {
    println!("{program:<24} {tool:<10}{}", numbers.map(|cell| format!("{cell:>12}")).concat());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn median_of(times: &[f64]) -> f64 {
        let mut times = times.iter();
        let run =
            || Ok(Measurement { seconds: *times.next().unwrap(), peak_bytes: 0, search: None });
        median_run(3, run).unwrap().seconds
    }

    #[test]
    fn only_short_runs_are_repeated() {
        assert_eq!(median_of(&[0.9, 0.1, 0.2]), 0.2);
        assert_eq!(median_of(&[40.0]), 40.0);
    }
}
