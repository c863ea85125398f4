//! The cost of one execution with start-up left out, from runs of two lengths.

/// The executions of the shorter run take at least this long, so that it ends warmed up.
const WARM_UP_SECONDS: f64 = 0.25;
/// The longer run takes at least this much longer.
const MEASURED_SECONDS: f64 = 2.0;
/// A tool that does this many executions in no time is not doing them.
const MOST_EXECUTIONS: u64 = 1 << 30;

#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub executions: u64,
    pub cpu_seconds: f64,
}

impl Run {
    /// The processor time of each execution that this run has beyond those of `shorter`.
    pub fn seconds_beyond(self, shorter: Self) -> Result<f64, String> {
        if self.executions <= shorter.executions || self.cpu_seconds <= shorter.cpu_seconds {
            return Err(format!("{self:?} is no longer than {shorter:?}"));
        }
        Ok((self.cpu_seconds - shorter.cpu_seconds) / (self.executions - shorter.executions) as f64)
    }
}

/// Chooses the two lengths for a tool that `run` starts with a number of executions.
pub fn marginal_seconds(mut run: impl FnMut(u64) -> Result<Run, String>) -> Result<f64, String> {
    // This run fills the cache.
    run(1)?;
    let first = run(1)?;
    let (mut count, mut shorter) = (1, first);
    // The noise of a long start-up must not pass for executions.
    let warm_up = WARM_UP_SECONDS.max(first.cpu_seconds / 2.0);
    while shorter.cpu_seconds < first.cpu_seconds + warm_up && count < MOST_EXECUTIONS {
        count *= 4;
        shorter = run(count)?;
    }
    // The runs so far predict nothing, since a cost that comes only once may be most of them.
    let enough = shorter.cpu_seconds + MEASURED_SECONDS.max(2.0 * first.cpu_seconds);
    loop {
        count *= 2;
        let longer = run(count)?;
        if longer.cpu_seconds >= enough || count >= MOST_EXECUTIONS {
            return longer.seconds_beyond(shorter);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn start_up_is_left_out() {
        for each in [1e-5, 0.01, 3.0] {
            let run =
                |executions| Ok(Run { executions, cpu_seconds: 7.0 + each * executions as f64 });
            assert!((marginal_seconds(run).unwrap() / each - 1.0).abs() < 1e-6);
        }
    }

    #[test]
    fn a_cost_among_the_first_executions_is_left_out() {
        let run = |executions| {
            let once = if executions >= 3 { 2.0 } else { 0.0 };
            Ok(Run { executions, cpu_seconds: 0.05 + once + 0.005 * executions as f64 })
        };
        assert!((marginal_seconds(run).unwrap() / 0.005 - 1.0).abs() < 1e-6);
    }

    #[test]
    fn a_tool_that_finishes_no_further_execution_has_no_figure() {
        assert!(
            marginal_seconds(|count| Ok(Run { executions: 0, cpu_seconds: count as f64 })).is_err()
        );
        assert!(marginal_seconds(|_| Ok(Run { executions: 1, cpu_seconds: 1.0 })).is_err());
    }
}
