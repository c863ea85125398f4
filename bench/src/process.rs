//! Runs a command, and measures it from outside, so that every tool is measured alike.

use std::io::{self, Read, Seek};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

pub struct Finished {
    pub status: ExitStatus,
    /// Standard output and standard error together.
    pub output: String,
    /// By the wall clock.
    pub seconds: f64,
    /// Resident.
    pub peak_bytes: u64,
}

/// The system kills the command once it has had `cpu_seconds` of processor time.
pub fn run(command: &mut Command, cpu_seconds: u32) -> io::Result<Finished> {
    let mut log = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    let limit = libc::rlimit { rlim_cur: cpu_seconds.into(), rlim_max: cpu_seconds.into() };
    // SAFETY: the closure makes one system call, with a pointer to its own `rlimit`. It neither
    // allocates nor locks, so it may run between `fork` and `exec`.
    unsafe { command.pre_exec(move || succeeded(libc::setrlimit(libc::RLIMIT_CPU, &limit))) };

    let started = Instant::now();
    let child = command.spawn()?.id() as libc::pid_t;
    let mut status = 0;
    // SAFETY: `rusage` holds only integers, so all zeros is a value of it.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    succeeded(unsafe { libc::wait4(child, &mut status, 0, &mut usage) })?;
    let seconds = started.elapsed().as_secs_f64();

    let mut output = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut output)?;
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    Ok(Finished {
        status: ExitStatus::from_raw(status),
        output: String::from_utf8_lossy(&output).into_owned(),
        seconds,
        peak_bytes: usage.ru_maxrss as u64 * unit,
    })
}

fn succeeded(result: libc::c_int) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Keeps this process, and those that it starts, on the core where it runs now.
#[cfg(target_os = "linux")]
pub fn pin_to_one_core() -> Option<usize> {
    // SAFETY: all zeros is the empty `cpu_set_t`, the core is within it, and the pointer and the
    // size that the system gets are those of that local.
    unsafe {
        let core = usize::try_from(libc::sched_getcpu()).ok()?;
        if core >= libc::CPU_SETSIZE as usize {
            return None;
        }
        let mut cores: libc::cpu_set_t = std::mem::zeroed();
        libc::CPU_SET(core, &mut cores);
        (libc::sched_setaffinity(0, size_of_val(&cores), &cores) == 0).then_some(core)
    }
}

#[cfg(not(target_os = "linux"))]
pub fn pin_to_one_core() -> Option<usize> {
    None
}

/// Lets a command use every core that the system allows it, although this process is pinned.
#[cfg(target_os = "linux")]
pub fn unpin(command: &mut Command) {
    // SAFETY: a `cpu_set_t` is plain bits. The closure makes one system call, with a pointer to its
    // own set, so it may run between `fork` and `exec`.
    unsafe {
        let cores: libc::cpu_set_t = std::mem::transmute([u8::MAX; size_of::<libc::cpu_set_t>()]);
        command
            .pre_exec(move || succeeded(libc::sched_setaffinity(0, size_of_val(&cores), &cores)));
    }
}

#[cfg(not(target_os = "linux"))]
pub fn unpin(_: &mut Command) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_gives_its_status_output_and_memory() {
        let script = "echo out; echo err >&2; exit 3";
        let finished = run(Command::new("sh").args(["-c", script]), 60).unwrap();
        assert_eq!((finished.status.code(), finished.output.as_str()), (Some(3), "out\nerr\n"));
        assert!(finished.peak_bytes > 0);
    }
}
