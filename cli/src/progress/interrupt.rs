//! Ctrl-C: the first ends the searches as a budget would, and the second ends the process.

#[cfg(unix)]
pub fn listen() {
    use std::sync::OnceLock;
    use std::time::{Duration, Instant};

    /// `timeout` and other wrappers pass one interrupt on twice.
    const ECHO: Duration = Duration::from_millis(100);
    static FIRST: OnceLock<Instant> = OnceLock::new();

    extern "C" fn handle(signal: libc::c_int) {
        if !super::GAUGE.interrupt() {
            // Only this call ever sets it, so it cannot block.
            let _ = FIRST.set(Instant::now());
        } else if FIRST.get().is_some_and(|first| first.elapsed() > ECHO) {
            // SAFETY: `_exit` may be called in a signal handler.
            unsafe { libc::_exit(128 + signal) }
        }
    }

    // SAFETY: the handler takes no lock and allocates nothing.
    unsafe { libc::signal(libc::SIGINT, handle as extern "C" fn(_) as libc::sighandler_t) };
}

#[cfg(not(unix))]
pub fn listen() {}
