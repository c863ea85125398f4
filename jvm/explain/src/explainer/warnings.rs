//! Puts the signs of a possible race or deadlock into words.

use execution::{Logged, LoggedKind};
use vm::{LocationId, Mode, describe_frames};

use super::Explainer;
use super::races::name_at_start;
use crate::findings::{Warning, WarningKind, WarningSite};

/// A sign in a log of events, by their positions.
pub enum Suspect {
    /// Two accesses to a location that no one lock protects.
    UnprotectedAccess(LocationId, [usize; 2]),
    /// For each link of the cycle, the outer and the inner acquisition.
    LockCycle(Vec<[usize; 2]>),
}

impl Explainer<'_> {
    /// For an execution that is at the end of the log.
    pub fn warning(&mut self, log: &[Logged], suspect: &Suspect) -> Warning {
        let site = |position: usize, action| WarningSite {
            thread: name_at_start(&log[..position], log[position].thread).to_owned(),
            action,
            stack: describe_frames(log[position].stack.iter().copied()),
        };
        match suspect {
            Suspect::UnprotectedAccess(location, pair) => {
                let location = self.execution.vm.program.location(*location);
                let sites = pair.map(|position| match log[position].kind {
                    LoggedKind::Access { access, .. } if access.mode == Mode::Write => {
                        site(position, format!("writes {location}"))
                    }
                    _ => site(position, format!("reads {location}")),
                });
                let [first, second] = [&sites[0].thread, &sites[1].thread];
                let message = format!("{first} and {second} use {location} with no lock in common");
                Warning { kind: WarningKind::UnprotectedAccess, message, sites: sites.into() }
            }
            Suspect::LockCycle(links) => {
                let sites = links.iter().map(|link| {
                    let [outer, inner] = link.map(|position| match log[position].kind {
                        LoggedKind::Acquire(lock) => self.name(lock.object()),
                        _ => unreachable!("a lock cycle is about acquisitions"),
                    });
                    site(link[1], format!("locks `{inner}` while it holds `{outer}`"))
                });
                let message =
                    format!("{} threads take locks in orders that form a cycle", links.len());
                Warning { kind: WarningKind::LockCycle, message, sites: sites.collect() }
            }
        }
    }
}
