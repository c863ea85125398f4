//! Ctrl-C and SIGTERM: the first ends the searches as a budget would, and the second ends the process.

use mc_core::ProgressMonitor;

/// If it cannot listen, the first signal ends the process.
#[cfg(unix)]
pub fn listen(monitor: &'static ProgressMonitor) {
    use std::time::{Duration, Instant};

    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    /// `timeout` and other wrappers pass one interrupt on twice.
    const ECHO: Duration = Duration::from_millis(100);

    // The thread installs the handler itself, so that no signal is caught with nobody to act on it.
    let _ = std::thread::Builder::new().spawn(|| {
        let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
        let mut first = None;
        for signal in signals.forever() {
            monitor.interrupt();
            if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
                signal_hook::low_level::exit(128 + signal);
            }
        }
    });
}

#[cfg(not(unix))]
pub fn listen(_: &'static ProgressMonitor) {}
