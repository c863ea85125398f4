//! Starts Fray, which samples schedules on HotSpot, and reads its answer.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use crate::compare::Subject;
use crate::cost::Run;
use crate::tools::Tools;

/// Its fastest way to run POS. The timeout alone ends a run.
const OPTIONS: &str = "--scheduler pos --no-reset-class-loader --timeline-coverage none \
    --iter 2147483647 --output fray-report";

pub struct Fray {
    launcher: PathBuf,
    /// The shorter run. HotSpot warms up by time rather than by executions.
    warm_up_seconds: u16,
}

impl Fray {
    pub fn from_environment(warm_up_seconds: u16) -> Result<Option<Self>, String> {
        let Some(file) = env::var_os("FRAY").filter(|file| !file.is_empty()) else {
            return Ok(None);
        };
        let launcher = PathBuf::from(file).canonicalize();
        Ok(Some(Self {
            launcher: launcher.map_err(|error| format!("FRAY names no launcher: {error}"))?,
            warm_up_seconds,
        }))
    }

    /// The processor time of one execution, with start-up left out.
    pub fn seconds_of_execution(&self, tools: &Tools, subject: &Subject) -> Result<f64, String> {
        let seconds = u32::from(self.warm_up_seconds);
        let shorter = self.run(tools, subject, seconds)?;
        self.run(tools, subject, seconds + seconds.div_ceil(2))?.seconds_beyond(shorter)
    }

    fn run(&self, tools: &Tools, subject: &Subject, timeout: u32) -> Result<Run, String> {
        let Subject { case, class_path } = subject;
        let mut command = Command::new(&self.launcher);
        command.arg("-cp").arg(class_path).arg(&case.name).args(&case.arguments);
        command.arg("--").args(OPTIONS.split(' ')).arg("--timeout").arg(timeout.to_string());
        let finished = tools.succeed(&mut command)?;
        let executions = read_executions(&finished.output).ok_or("it printed no statistics")?;
        Ok(Run { executions, cpu_seconds: finished.cpu_seconds })
    }
}

fn read_executions(output: &str) -> Option<u64> {
    output.rsplit_once("Total iter: ")?.1.split_once(',')?.0.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_closing_line_counts() {
        let progress = "Iterations: 200\nIterations/sec: 51.20\n";
        let end = "Run finished. Total iter: 263, Elapsed time: 5004ms, Iterations/sec: 52.56\n";
        assert_eq!(read_executions(&format!("{progress}{end}")), Some(263));
        assert_eq!(read_executions(progress), None);
    }
}
