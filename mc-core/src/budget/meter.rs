//! Adds up the memory of a search.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::{Budget, Phase};
use crate::sync::Apart;

/// A meter tells the others of a change once it is this large.
const NOTABLE_BYTES: usize = 64 << 10;

/// The process is measured once in so many checks, even if the books have not changed.
const CHECKS_BETWEEN_AUDITS: u32 = 1 << 14;

/// One entry in the books of a search's memory. A clone is a further entry, which starts at zero.
pub struct Meter {
    books: Arc<Apart<Books>>,
    budget: Budget,
    /// When the search began.
    started: Instant,
    /// Its part of [`Books::booked`].
    told: usize,
    /// That of all entries, at its last check.
    total: usize,
}

#[derive(Default)]
struct Books {
    booked: AtomicUsize,
    /// What the process holds besides.
    unbooked: AtomicUsize,
}

impl Meter {
    pub fn new(budget: Budget, started: Instant) -> Self {
        Self { books: Arc::default(), budget, started, told: 0, total: 0 }
    }

    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// Gives the reason to stop if the phase has had its time.
    pub fn check_time(&self, phase: Phase) -> Option<String> {
        self.budget.check_time_of(phase, self.started, Duration::ZERO)
    }

    /// Whether work that takes this long would end within the time of the phase.
    pub fn has_time_for(&self, work: Duration, phase: Phase) -> bool {
        self.budget.check_time_of(phase, self.started, work).is_none()
    }

    /// Sets this entry. Gives the reason to stop if all together are beyond the budget.
    pub fn check(&mut self, bytes: usize) -> Option<String> {
        if bytes.abs_diff(self.told) >= NOTABLE_BYTES {
            let before = std::mem::replace(&mut self.told, bytes);
            self.books.booked.fetch_add(bytes.wrapping_sub(before), Relaxed);
        }
        self.total = self.books.booked.load(Relaxed) - self.told + bytes;
        self.budget.check_memory(self.total + self.books.unbooked.load(Relaxed))
    }

    /// Sets this entry to zero.
    #[inline]
    pub fn clear(&mut self) {
        if self.told != 0 {
            self.books.booked.fetch_sub(std::mem::take(&mut self.told), Relaxed);
        }
    }
}

impl Clone for Meter {
    fn clone(&self) -> Self {
        Self { books: Arc::clone(&self.books), told: 0, ..*self }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.clear();
    }
}

/// A worker's entry. Now and then it holds the books against the size of the process.
pub(crate) struct AuditedMeter {
    meter: Meter,
    resident_bytes: Option<fn() -> Option<usize>>,
    /// The total at the last audit.
    audited: usize,
    checks: u32,
    /// What was unbooked at the first audit. Later the books may run ahead of the process, and
    /// must not hide that.
    overhead: usize,
}

impl AuditedMeter {
    pub fn new(meter: Meter, resident_bytes: Option<fn() -> Option<usize>>) -> Self {
        Self { meter, resident_bytes, audited: 0, checks: CHECKS_BETWEEN_AUDITS - 1, overhead: 0 }
    }

    pub fn check(&mut self, bytes: usize) -> Option<String> {
        let reason = self.meter.check(bytes);
        self.checks += 1;
        let growth = self.meter.total.abs_diff(self.audited);
        if self.checks == CHECKS_BETWEEN_AUDITS || growth >= growth_between_audits(self.audited) {
            self.audit();
        }
        reason
    }

    /// What the budget had left at the last check, by the books alone, so the same on every run.
    pub fn room(&self) -> usize {
        self.meter.budget.max_memory.unwrap_or(usize::MAX).saturating_sub(self.meter.total)
    }

    #[cold]
    fn audit(&mut self) {
        (self.audited, self.checks) = (self.meter.total, 0);
        let Some(resident) = self.resident_bytes.and_then(|measure| measure()) else { return };
        let books = &self.meter.books;
        let unbooked = resident.saturating_sub(books.booked.load(Relaxed));
        if self.overhead == 0 {
            self.overhead = unbooked;
        }
        // The process may grow faster than the books until the next audit.
        let margin = 3 * growth_between_audits(self.audited);
        books.unbooked.store(unbooked.max(self.overhead) + margin, Relaxed);
    }
}

fn growth_between_audits(total: usize) -> usize {
    (total / 256).max(1 << 20)
}
