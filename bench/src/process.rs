//! Runs a command, and measures it from outside, so that every tool is measured alike.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Instant;

use rustix::process::Signal;
#[cfg(target_os = "linux")]
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use wait4::{ResUse, Wait4};

pub struct Finished {
    pub status: ExitStatus,
    /// Standard output and standard error together.
    pub output: String,
    /// By the wall clock.
    pub seconds: f64,
    /// Of all its threads, in the program and in the kernel.
    pub cpu_seconds: f64,
    /// Resident.
    pub peak_bytes: u64,
}

/// The system kills the command once it has had `cpu_seconds` of processor time.
pub fn run(command: &mut Command, cpu_seconds: u32) -> io::Result<Finished> {
    let mut log = tempfile::tempfile()?;
    let started = Instant::now();
    let ResUse { status, rusage } = spawn_limited(command, cpu_seconds, &log)?.wait4()?;
    let seconds = started.elapsed().as_secs_f64();

    let mut output = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut output)?;
    let output = String::from_utf8_lossy(&output).into_owned();
    let cpu_seconds = (rusage.utime + rusage.stime).as_secs_f64();
    Ok(Finished { status, output, seconds, cpu_seconds, peak_bytes: rusage.maxrss })
}

impl Finished {
    /// Whether the system has ended it, for its processor time or for its memory.
    pub fn was_killed(&self) -> bool {
        [Signal::KILL, Signal::XCPU].iter().any(|it| self.status.signal() == Some(it.as_raw()))
    }
}

fn spawn(command: &mut Command, log: &File) -> io::Result<Child> {
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?).spawn()
}

#[cfg(target_os = "linux")]
fn spawn_limited(command: &mut Command, cpu_seconds: u32, log: &File) -> io::Result<Child> {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    let mut child = spawn(command, log)?;
    let limit = Rlimit { current: Some(cpu_seconds.into()), maximum: Some(cpu_seconds.into()) };
    if let Err(error) = prlimit(Some(Pid::from_child(&child)), Resource::Cpu, limit) {
        child.kill()?;
        child.wait()?;
        return Err(error.into());
    }
    Ok(child)
}

/// Here a process can limit only itself, so a shell does that and then becomes the command.
#[cfg(not(target_os = "linux"))]
fn spawn_limited(command: &mut Command, cpu_seconds: u32, log: &File) -> io::Result<Child> {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -t {cpu_seconds} && exec \"$@\""), "sh"]);
    shell.arg(command.get_program()).args(command.get_args());
    shell.current_dir(command.get_current_dir().unwrap_or(".".as_ref()));
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    spawn(&mut shell, log)
}

/// Keeps this thread, and the processes that it starts, on the core where it runs now.
#[cfg(target_os = "linux")]
pub fn pin_to_one_core() -> Option<usize> {
    let core = Some(rustix::thread::sched_getcpu()).filter(|&core| core < CpuSet::MAX_CPU)?;
    let mut cores = CpuSet::new();
    cores.set(core);
    sched_setaffinity(None, &cores).is_ok().then_some(core)
}

#[cfg(not(target_os = "linux"))]
pub fn pin_to_one_core() -> Option<usize> {
    None
}

/// The processes that `work` starts may use every core that the system allows.
#[cfg(target_os = "linux")]
pub fn unpinned<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let (pinned, mut all) = (sched_getaffinity(None)?, CpuSet::new());
    (0..CpuSet::MAX_CPU).for_each(|core| all.set(core));
    sched_setaffinity(None, &all)?;
    let result = work();
    sched_setaffinity(None, &pinned)?;
    result
}

#[cfg(not(target_os = "linux"))]
pub fn unpinned<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    work()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_gives_its_status_output_and_memory() {
        let script = "echo out; echo err >&2; exit 3";
        let finished = run(Command::new("sh").args(["-c", script]), 60).unwrap();
        assert_eq!((finished.status.code(), finished.output.as_str()), (Some(3), "out\nerr\n"));
        assert!((100 << 10..1 << 30).contains(&finished.peak_bytes), "{}", finished.peak_bytes);
    }

    #[test]
    fn a_run_is_killed_at_its_limit() {
        assert!(
            run(Command::new("sh").args(["-c", "while :; do :; done"]), 1).unwrap().was_killed()
        );
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_run_is_pinned_unless_it_is_let_go() {
        let cores = || run(&mut Command::new("nproc"), 60).map(|it| it.output);
        let all = unpinned(cores).unwrap();
        pin_to_one_core().unwrap();
        assert_eq!(unpinned(cores).unwrap(), all);
        assert_eq!(cores().unwrap(), "1\n");
    }
}
