//! What the machine offers, and how much memory this process took.

use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;

use vm::Failure;

/// For a machine that does not say what it has.
const ASSUMED_MEMORY: u64 = 4 << 30;

/// Under `ulimit -v`: the address space that the JDK's image and the boot take, that which a
/// worker needs to be of use, and the least in which a JVM starts once the image is mapped.
const FIXED_ADDRESS_SPACE: u64 = 256 << 20;
const ADDRESS_SPACE_OF_A_WORKER: u64 = 192 << 20;
const ADDRESS_SPACE_OF_A_BOOT: u64 = 64 << 20;

/// The budget that was asked for, or one so small that a search ends as `incomplete` before the
/// system kills it. Beyond `ulimit -v` no search could go on, so that bounds both.
pub fn memory_budget(asked: Option<u64>) -> u64 {
    let default = || {
        let free = proc_bytes("/proc/meminfo", "MemAvailable:").or_else(system::physical_memory);
        free.into_iter().chain(cgroup_limit()).min().unwrap_or(ASSUMED_MEMORY) / 4 * 3
    };
    // A table that grows reserves twice what it uses, and each worker has a stack.
    let mappable = free_address_space().map_or(u64::MAX, |free| free / 3);
    asked.unwrap_or_else(default).min(mappable)
}

/// As many as were asked for, or one for each core, if `ulimit -v` has room for them.
pub fn workers(jobs: Option<NonZeroUsize>) -> usize {
    // Each has a JVM of its own, so a mistyped number must not fill the machine.
    const MOST: u64 = 256;
    let fitting = system::address_space_limit().map_or(MOST, |limit| {
        limit.saturating_sub(FIXED_ADDRESS_SPACE) / ADDRESS_SPACE_OF_A_WORKER
    });
    let wanted = jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
    wanted.min(fitting.clamp(1, MOST) as usize)
}

/// To be called before any thread starts.
pub fn spare_address_space() {
    if let Some(limit) = system::address_space_limit() {
        mc_core::store::limit_allocator_reserves(limit / 16);
    }
}

/// No budget can stop a boot, and an allocation that fails there would abort the process.
pub fn require_room_to_boot() -> Result<(), Failure> {
    match free_address_space().filter(|&free| free < ADDRESS_SPACE_OF_A_BOOT) {
        Some(free) => Err(Failure::Incomplete(format!(
            "the limit on address space (ulimit -v) leaves {} MiB, too little to start the JDK",
            free >> 20
        ))),
        None => Ok(()),
    }
}

/// What `ulimit -v` leaves, if it is set.
fn free_address_space() -> Option<u64> {
    let limit = system::address_space_limit()?;
    let used = proc_bytes("/proc/self/status", "VmSize:").unwrap_or(FIXED_ADDRESS_SPACE);
    Some(limit.saturating_sub(used))
}

/// The most bytes that this process has had resident.
pub fn peak_memory() -> Option<u64> {
    proc_bytes("/proc/self/status", "VmHWM:").or_else(system::peak_memory)
}

/// The width of the terminal that standard error goes to.
pub fn terminal_columns() -> Option<usize> {
    system::terminal_columns().filter(|&columns| columns > 0)
}

/// The bytes that this process has resident now.
pub fn resident_memory() -> Option<usize> {
    proc_bytes("/proc/self/status", "VmRSS:")?.try_into().ok()
}

fn proc_bytes(file: &str, key: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    let value = text.lines().find_map(|line| line.strip_prefix(key))?;
    Some(value.strip_suffix("kB")?.trim().parse::<u64>().ok()? << 10)
}

fn cgroup_limit() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    lowest_cgroup_limit(&groups, Path::new("/sys/fs/cgroup"))
}

/// A group is bound by its ancestors' limits too. What others in a group hold, such as the daemon of
/// a build tool, is taken off its limit. Cached files are not, since the system drops them at need.
fn lowest_cgroup_limit(groups: &str, mount: &Path) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, limits, usage) = match controllers {
            "" => (mount.to_owned(), &["memory.max", "memory.high"][..], "anon "),
            _ if controllers.split(',').any(|it| it == "memory") => {
                (mount.join(controllers), &["memory.limit_in_bytes"][..], "total_rss ")
            }
            _ => return None,
        };
        let room_in = |group: &Path| {
            let read = |file: &str| fs::read_to_string(root.join(group).join(file)).ok();
            let limit =
                limits.iter().filter_map(|file| read(file)?.trim().parse::<u64>().ok()).min();
            let used = read("memory.stat").and_then(|statistics| {
                statistics.lines().find_map(|line| line.strip_prefix(usage)?.parse().ok())
            });
            Some(limit?.saturating_sub(used.unwrap_or(0)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room_in).min()
    };
    groups.lines().filter_map(limit_of).min()
}

#[cfg(unix)]
mod system {
    use std::process::Command;

    use nix::sys::resource::{UsageWho, getrusage};
    use rustix::process::{Resource, getrlimit};

    /// For macOS, which has no `/proc`. Neither rustix nor nix offers the system call.
    pub fn physical_memory() -> Option<u64> {
        let answer = Command::new("/usr/sbin/sysctl").args(["-n", "hw.memsize"]).output().ok()?;
        str::from_utf8(&answer.stdout).ok()?.trim().parse().ok()
    }

    pub fn address_space_limit() -> Option<u64> {
        getrlimit(Resource::As).current
    }

    pub fn terminal_columns() -> Option<usize> {
        Some(rustix::termios::tcgetwinsize(std::io::stderr()).ok()?.ws_col.into())
    }

    pub fn peak_memory() -> Option<u64> {
        let most = getrusage(UsageWho::RUSAGE_SELF).ok()?.max_rss();
        let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        Some(u64::try_from(most).ok()? * unit)
    }
}

#[cfg(not(unix))]
mod system {
    pub fn physical_memory() -> Option<u64> {
        None
    }

    pub fn address_space_limit() -> Option<u64> {
        None
    }

    pub fn terminal_columns() -> Option<usize> {
        None
    }

    pub fn peak_memory() -> Option<u64> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_of_a_group_and_its_ancestors_counts() {
        let mount = tempfile::tempdir().unwrap();
        let write = |file: &str, text: &str| {
            let file = mount.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        };
        write("jobs/mine/memory.max", "max\n");
        assert_eq!(lowest_cgroup_limit("0::/jobs/mine\n", mount.path()), None);
        write("jobs/memory.max", "2000\n");
        write("memory.max", "3000\n");
        assert_eq!(lowest_cgroup_limit("0::/jobs/mine\n", mount.path()), Some(2000));
        write("memory.stat", "anon_thp 7\nanon 1500\nfile 900\n");
        assert_eq!(lowest_cgroup_limit("0::/jobs/mine\n", mount.path()), Some(1500));
        write("jobs/mine/memory.high", "1200\n");
        assert_eq!(lowest_cgroup_limit("0::/jobs/mine\n", mount.path()), Some(1200));
        // In a container, the group that the file names is the root of the mount.
        write("memory/memory.limit_in_bytes", "1000\n");
        assert_eq!(lowest_cgroup_limit("3:cpu:/x\n4:memory:/x\n", mount.path()), Some(1000));
        write("memory/memory.stat", "rss 1\ntotal_rss_huge 2\ntotal_rss 300\n");
        assert_eq!(lowest_cgroup_limit("4:memory:/x\n", mount.path()), Some(700));
    }
}
