//! What weak memory adds to a report: the stale reads, the repair, and the races that do no harm.

use explain::{Race, StaleRead};
use project::Sources;

use super::{harmless_race, snippet, violation};
use crate::page::{DOUBTFUL, GOOD, GUTTER, Page, count};
use crate::repair::Repair;

const MAX_STALE_READS: usize = 3;

/// The last ones, which are the nearest to the failure.
pub fn write_stale_reads(page: &mut Page, reads: &[StaleRead], sources: &Sources) {
    let (earlier, last) = reads.split_at(reads.len().saturating_sub(MAX_STALE_READS));
    for read in last {
        snippet::write(page, &read.clue, sources);
        page.wrapped(2, &read.reason);
    }
    if !earlier.is_empty() {
        let others = count(earlier.len() as u64, "earlier stale read");
        page.section(format!("... and {others}, which --json lists"));
    }
}

pub fn write_repair(page: &mut Page, repair: &Repair) {
    page.headline(if repair.is_proved { GOOD } else { DOUBTFUL }, "repair", repair.finding());
    repair.advice().for_each(|advice| page.wrapped(2, &advice));
}

/// `scope` names what has been proved.
pub fn write_harmless_race(page: &mut Page, race: &Race, scope: &str, sources: &Sources) {
    page.headline(GUTTER, "note", harmless_race(race));
    page.line(2, format!("No schedule of {scope} fails, even if its reads are stale."));
    violation::write_clues(page, &race.clues(), sources);
}
