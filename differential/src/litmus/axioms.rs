//! Which executions the Java memory model allows. This shares nothing with Heddle's own model.
//!
//! Plain reads follow JLS 17.4.5, and volatile accesses JLS 17.4.4. The other modes and the fences
//! follow RC11 (Lahav et al., PLDI 2017), with opaque for relaxed. A comment that begins with
//! "Chosen" settles what those leave open, by what a JVM can do on x86, AArch64 or POWER.

use super::events::{Events, Execution};
use super::relation::Relation;

const ALL: u32 = u32::MAX;

/// Which cycles an execution may have in program order and reads-from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cycles {
    None,
    /// Those on which some read is not kept before a later write of its thread.
    LoadBuffering,
}

pub fn allow(events: &Events, execution: &Execution, cycles: Cycles) -> bool {
    let kept = match cycles {
        Cycles::None => events.program_order,
        Cycles::LoadBuffering => kept_order(events, execution),
    };
    if !(kept | execution.reads_from | execution.handovers).is_acyclic() {
        return false;
    }
    let known = events.thread_order | execution.handovers | releases(events, execution);
    let known = known.closure();
    // The total order adds to happens-before, so what fails without it fails with any.
    if !reads_are_right(events, execution, known) {
        return false;
    }
    volatile_order(events, execution, known).has_order(events.volatile, |order| {
        let order = Relation::chain(order);
        let happens_before = (known | volatile_edges(events, execution, order)).closure();
        reads_are_right(events, execution, happens_before)
            && (order | volatile_order(events, execution, happens_before)).is_acyclic()
    })
}

/// The accesses in opaque mode and above are coherent. A plain read sees any write that it does not
/// happen before, and that no other hides.
pub fn reads_are_right(events: &Events, execution: &Execution, happens_before: Relation) -> bool {
    let contradicts = |later: Relation| !happens_before.then(later).is_irreflexive();
    happens_before.is_irreflexive()
        && !contradicts(execution.reads_from)
        && !contradicts(coherence(events, execution))
        && !contradicts(missed_by_plain_reads(events, execution, happens_before))
}

/// The extended coherence order.
///
/// Chosen: plain writes have a place in the modification order, since caches are coherent. Plain
/// reads have none, since a compiler may move or merge them. The halves of an update that are
/// documented as plain count as opaque, since the update is one instruction or one exclusive pair.
fn coherence(events: &Events, execution: &Execution) -> Relation {
    let reads_from = execution.reads_from.between(ALL, !events.plain);
    let reads_before = reads_from.inverse().then(execution.modification_order).without_loops();
    (reads_from | execution.modification_order | reads_before).closure()
}

/// From each plain read to the writes that would hide the one that it sees.
fn missed_by_plain_reads(
    events: &Events,
    execution: &Execution,
    happens_before: Relation,
) -> Relation {
    let hides = (happens_before & events.same_variable).between(ALL, execution.writes);
    execution.reads_from.between(ALL, events.plain).inverse().then(hides)
}

/// From each release to the acquires that read from its release sequence.
///
/// Chosen: only updates continue a release sequence, as in C++20, since AArch64 does not order a
/// later plain store behind a releasing one. Fences act on plain accesses too, as their
/// documentation says and as every JVM does.
fn releases(events: &Events, execution: &Execution) -> Relation {
    let Events { program_order, fences, reads, acquiring, releasing, .. } = *events;
    let Execution { reads_from, writes, .. } = *execution;
    let release =
        Relation::on(writes & releasing) | program_order.between(fences & releasing, writes);
    let acquire =
        Relation::on(reads & acquiring) | program_order.between(reads, fences & acquiring);
    // Only an update has both a write that it reads and a read that sees it.
    release.then(reads_from.closure()).then(acquire)
}

/// A volatile write synchronises with every later volatile read of its variable, and a full fence
/// with every later one.
fn volatile_edges(events: &Events, execution: &Execution, order: Relation) -> Relation {
    (order & events.same_variable).between(execution.writes, events.reads)
        | order.between(events.fences, events.fences)
}

/// What the total order of the volatile accesses and the full fences must agree with.
///
/// Chosen: it agrees with the coherence order, as in C++20, and a fence stands for the accesses on
/// either side of it. That includes a plain read, which no compiler moves across a fence.
fn volatile_order(events: &Events, execution: &Execution, happens_before: Relation) -> Relation {
    let (volatile, fences) = (events.volatile, events.volatile & events.fences);
    let from = Relation::on(volatile) | happens_before.between(fences, ALL);
    let to = Relation::on(volatile) | happens_before.between(ALL, fences);
    let observed =
        coherence(events, execution) | missed_by_plain_reads(events, execution, happens_before);
    happens_before.between(volatile, volatile) | from.then(observed).then(to)
}

/// The part of program order that load buffering respects: all that follows an acquire, all that
/// precedes a release, and a read before a fence.
fn kept_order(events: &Events, execution: &Execution) -> Relation {
    let Events { program_order, fences, reads, acquiring, releasing, .. } = *events;
    let (stores, loads) = (execution.writes & !reads, reads & !execution.writes);
    program_order.between(acquiring & !stores | fences, ALL)
        | program_order.between(ALL, releasing & !loads)
        | program_order.between(reads, fences)
}
