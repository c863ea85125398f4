//! Which executions the Java memory model allows. This shares nothing with Heddle's own model.
//!
//! Plain reads follow JLS 17.4.5, and volatile accesses JLS 17.4.4. The other modes and the fences
//! follow RC11 (Lahav et al., PLDI 2017), with opaque for relaxed. A comment that begins with
//! "Chosen" settles what those leave open, by what a JVM can do on x86, AArch64 or POWER.

use super::events::{Events, Execution};
use super::relation::{Relation, Set};

const ALL: Set = Set::MAX;

/// Where modes are mixed, the specifications allow more than any JVM can do. Heddle may show what
/// the first of these allows, and must show or warn of what the others do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standard {
    /// The specifications, with no cycle in program order and reads-from.
    Specified,
    /// What a JVM can do, with such a cycle too if a read on it is not kept before a later write.
    LoadBuffering,
    /// What a JVM can do without such a cycle.
    Acyclic,
}

pub fn allow(events: &Events, execution: &Execution, standard: Standard) -> bool {
    let axioms = Axioms { events, execution, standard };
    let (kept, communication) = (axioms.kept_order(), execution.reads_from | execution.handovers);
    let causes = if standard == Standard::LoadBuffering { kept } else { events.program_order };
    if !(causes | communication).is_acyclic() {
        return false;
    }
    let known = (events.thread_order | execution.handovers | axioms.releases()).closure();
    // The total order adds to happens-before, so what fails without it fails with any.
    if !axioms.reads_are_right(known) {
        return false;
    }
    let causality = match standard {
        Standard::Specified => Relation::default(),
        // Chosen: a volatile access comes after another that it follows through reads-from and kept
        // order, since the barriers of all three processors are cumulative.
        Standard::LoadBuffering | Standard::Acyclic => kept | communication,
    };
    (axioms.volatile_order(known) | causality.closure()).has_order(events.volatile, |order| {
        let order = Relation::chain(order);
        let happens_before = (known | axioms.volatile_edges(order)).closure();
        axioms.reads_are_right(happens_before)
            && (order | axioms.volatile_order(happens_before)).is_acyclic()
    })
}

/// If it says no, no standard allows an execution that has this part.
pub fn may_allow(events: &Events, part: &Execution) -> bool {
    let axioms = Axioms { events, execution: part, standard: Standard::Specified };
    axioms.reads_are_right(events.thread_order)
}

struct Axioms<'a> {
    events: &'a Events,
    execution: &'a Execution,
    standard: Standard,
}

impl Axioms<'_> {
    /// No read sees a write that it happens before, or one that another hides. Nothing happens
    /// before what precedes it in the coherence order, except that a compiler may move a plain read
    /// below later reads, as far as the next fence.
    fn reads_are_right(&self, happens_before: Relation) -> bool {
        let Events { program_order, plain, reads, fences, .. } = *self.events;
        let fenced = program_order.between(ALL, fences).then(program_order);
        let movable = program_order.between(plain & reads, reads & !self.execution.writes) - fenced;
        let missed = self.missed_by_plain_reads(happens_before);
        happens_before.is_irreflexive()
            && happens_before.then(self.execution.reads_from | missed).is_irreflexive()
            && (happens_before - movable).then(self.coherence()).is_irreflexive()
            && (self.standard == Standard::Specified || self.reads_are_settled(happens_before))
    }

    /// Chosen: no read sees a write that precedes, in the coherence order, one that happens before
    /// the read. No compiler can have kept the earlier value, and caches are coherent.
    fn reads_are_settled(&self, happens_before: Relation) -> bool {
        let Execution { reads_from, modification_order, .. } = *self.execution;
        let missed = reads_from.inverse().then(modification_order).without_loops();
        missed.then(happens_before).is_irreflexive()
    }

    /// The extended coherence order.
    ///
    /// Chosen: plain writes have a place in it, since caches are coherent. So have the halves of an
    /// update that are documented as plain, since it is one instruction or one exclusive pair.
    fn coherence(&self) -> Relation {
        let order = self.execution.modification_order;
        let reads_from = self.execution.reads_from.between(ALL, self.coherent_reads());
        (reads_from | order | reads_from.inverse().then(order).without_loops()).closure()
    }

    /// Chosen: a JVM need not show a plain read that defies coherence where the JLS does not speak,
    /// which is for a variable that has accesses in other modes too, and in a program with fences.
    fn coherent_reads(&self) -> Set {
        let Events { plain, fences, beside_other_modes, .. } = *self.events;
        match self.standard {
            Standard::Specified => !plain,
            _ if fences != 0 => ALL,
            _ => beside_other_modes,
        }
    }

    /// From each plain read to the writes that would hide the one that it sees.
    fn missed_by_plain_reads(&self, happens_before: Relation) -> Relation {
        let Execution { reads_from, writes, .. } = *self.execution;
        let hides = (happens_before & self.events.same_variable).between(ALL, writes);
        reads_from.between(ALL, self.events.plain).inverse().then(hides)
    }

    /// From each release to the acquires that read from its release sequence.
    ///
    /// Chosen: only updates continue a release sequence, as in C++20, since AArch64 does not order a
    /// later plain store behind a releasing one. Fences act on plain accesses too, as their
    /// documentation says.
    fn releases(&self) -> Relation {
        let Events { program_order, fences, reads, acquiring, releasing, .. } = *self.events;
        let Execution { reads_from, writes, .. } = *self.execution;
        let release =
            Relation::on(writes & releasing) | program_order.between(fences & releasing, writes);
        let acquire =
            Relation::on(reads & acquiring) | program_order.between(reads, fences & acquiring);
        // Only an update has both a write that it reads and a read that sees it.
        release.then(reads_from.closure()).then(acquire)
    }

    /// A volatile write synchronises with every later volatile read of its variable, and a full
    /// fence with every later one.
    fn volatile_edges(&self, order: Relation) -> Relation {
        let Events { same_variable, reads, fences, .. } = *self.events;
        (order & same_variable).between(self.execution.writes, reads)
            | order.between(fences, fences)
    }

    /// What the total order of the volatile accesses and the full fences must agree with.
    ///
    /// Chosen: it agrees with the coherence order, as in C++20, and a fence stands for the accesses
    /// on either side of it. That includes a plain read, which no compiler moves across a fence.
    fn volatile_order(&self, happens_before: Relation) -> Relation {
        let Events { volatile, fences, .. } = *self.events;
        let from = Relation::on(volatile) | happens_before.between(volatile & fences, ALL);
        let to = Relation::on(volatile) | happens_before.between(ALL, volatile & fences);
        let observed = self.coherence() | self.missed_by_plain_reads(happens_before);
        happens_before.between(volatile, volatile) | from.then(observed).then(to)
    }

    /// The part of program order that every JVM respects: all that follows an acquire, all that
    /// precedes a release, and a read before a fence.
    ///
    /// Chosen: an access also stays before a write to its own variable, as on every processor.
    fn kept_order(&self) -> Relation {
        let Events { program_order, same_variable, fences, reads, acquiring, releasing, .. } =
            *self.events;
        let writes = self.execution.writes;
        program_order.between(acquiring & !(writes & !reads) | fences, ALL)
            | program_order.between(ALL, releasing & !(reads & !writes))
            | program_order.between(reads, fences)
            | (program_order & same_variable).between(ALL, writes)
    }
}
