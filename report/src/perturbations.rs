//! The perturbations in words: what a violation needs, and what a search has covered.

use execution::{Needs, Perturbation, Perturbations, Semantics, SpuriousWakeups};
use explain::{Observations, Reordering, Violation};
use vm::describe_nanos;

/// Its name in JSON and in a suite's summary.
pub(crate) fn name(perturbation: Perturbation) -> &'static str {
    match perturbation {
        Perturbation::Stall => "stall",
        Perturbation::Sleep => "sleep",
        Perturbation::Timeout => "timeout",
        Perturbation::SpuriousWakeup => "spurious-wakeup",
        Perturbation::Collection => "collection",
        Perturbation::Random => "random",
        Perturbation::Reordering => "reordering",
        Perturbation::Processors => "processors",
        Perturbation::Arbitrary => "arbitrary",
    }
}

pub(crate) fn names(perturbations: Perturbations) -> Vec<&'static str> {
    perturbations.iter().map(name).collect()
}

/// The rounds that were proved.
pub(crate) fn covered(observations: &Observations) -> Vec<&'static str> {
    observations.covered.map_or(Vec::new(), |it| [vec!["plain"], names(it)].concat())
}

/// A sentence for each perturbation that a violation needs.
pub(crate) fn conditions(
    Violation { needs, reordering, .. }: &Violation,
) -> impl Iterator<Item = String> {
    needs.perturbations.iter().map(|perturbation| {
        let condition = match perturbation {
            Perturbation::Stall => &stall(needs),
            Perturbation::Sleep => "a sleep ends while other threads could still run",
            Perturbation::Timeout => "a timed wait expires while other threads could still run",
            Perturbation::SpuriousWakeup => "a wait returns for no reason, as Java allows",
            Perturbation::Collection => "the garbage collector clears a weak reference",
            Perturbation::Random => "an unseeded random number has the value that is shown",
            Perturbation::Reordering => &out_of_order(reordering),
            Perturbation::Processors => "the machine has 4 processors, and not 2",
            Perturbation::Arbitrary => {
                "identity hashes, UUIDs, ports or an unspecified order come out differently"
            }
        };
        format!("This happens only if {condition} ({} turns that off).", switch(perturbation))
    })
}

/// Sentences on what a proof covers beyond the plain executions, and on what it leaves out.
pub(crate) fn extent_of_proof(observations: &Observations, semantics: Semantics) -> Vec<String> {
    let covered = observations.covered.unwrap_or_default();
    let mut sentences = Vec::from_iter(
        (!covered.is_empty()).then(|| format!("It covers {}.", list(covered, semantics))),
    );
    if observations.occasions.contains(Perturbation::Arbitrary) {
        sentences
            .push("Other identity hashes, UUIDs and unspecified orders were only sampled.".into());
    }
    // A timed wait is a premise of its own.
    let turned_off = observations.turned_off.without(Perturbation::Timeout).iter();
    sentences.extend(turned_off.map(|it| match it {
        Perturbation::Processors => "It holds only for the number of --processors.".to_owned(),
        _ => format!("It leaves out {} ({}).", noun(it, semantics), switch(it)),
    }));
    sentences
}

/// What an incomplete search has proved.
pub(crate) fn proved_rounds(observations: &Observations, semantics: Semantics) -> Option<String> {
    let covered = observations.covered?;
    let also = match covered.is_empty() {
        true => String::new(),
        false => format!(", also with {}", list(covered, semantics)),
    };
    let open = (observations.occasions - covered).without(Perturbation::Arbitrary);
    let rest = match open.is_empty() {
        true => String::new(),
        false => format!(" Still open: {}.", list(open, semantics)),
    };
    Some(format!("It is proved that no plain execution fails{also}.{rest}"))
}

/// The options with which the rounds that were proved would have been all.
pub(crate) fn switches_for_a_proof(observations: &Observations) -> Option<String> {
    let open = (observations.occasions - observations.covered?).without(Perturbation::Arbitrary);
    (!open.is_empty()).then(|| Vec::from_iter(open.iter().map(switch)).join(" "))
}

fn stall(Needs { stall, stalled, .. }: &Needs) -> String {
    let who = match &stalled[..] {
        [one] => format!("{one} stalls"),
        [one, other] => format!("{one} and {other} stall"),
        _ => "the running threads stall".to_owned(),
    };
    if *stall == 0 {
        format!("{who} for a moment")
    } else {
        format!("{who} for {}", describe_nanos(*stall))
    }
}

fn out_of_order(Reordering { stale_reads, weak_failure, .. }: &Reordering) -> String {
    let reads = Vec::from_iter(stale_reads.iter().map(|it| (&it.thread, &it.variable)));
    let stale = reads.first().map(|first @ (thread, variable)| {
        if reads.iter().all(|it| it == first) {
            format!("{thread} reads a stale value of `{variable}`")
        } else if reads.iter().all(|it| it.0 == *thread) {
            format!("{thread} reads stale values")
        } else {
            "threads read stale values".to_owned()
        }
    });
    let failure = (weak_failure.as_ref())
        .map(|thread| format!("a weak compare-and-set of {thread} fails for no reason"));
    match (stale, failure) {
        (Some(stale), Some(failure)) => format!("{stale}, or {failure}"),
        (Some(one), None) | (None, Some(one)) => one,
        (None, None) => "memory is seen out of order, as the Java memory model allows".to_owned(),
    }
}

fn switch(perturbation: Perturbation) -> &'static str {
    match perturbation {
        Perturbation::Stall => "--max-stall 0",
        Perturbation::Sleep => "--sleeps ordered",
        Perturbation::Timeout => "--timeouts last",
        Perturbation::SpuriousWakeup => "--no-spurious-wakeups",
        Perturbation::Collection => "--no-collection",
        Perturbation::Random => "--no-random",
        Perturbation::Reordering => "--memory-model sc",
        Perturbation::Processors => "--processors 2",
        Perturbation::Arbitrary => "--no-arbitrary",
    }
}

fn noun(perturbation: Perturbation, semantics: Semantics) -> String {
    match perturbation {
        Perturbation::Stall if semantics.max_stall > 0 => {
            return format!("stalls of up to {} in all", describe_nanos(semantics.max_stall));
        }
        Perturbation::Stall => "stalls",
        Perturbation::Sleep => "short sleeps that overtake other threads",
        Perturbation::Timeout => "timeouts at any moment",
        Perturbation::SpuriousWakeup if semantics.spurious_wakeups == SpuriousWakeups::Once => {
            "one spurious wake-up"
        }
        Perturbation::SpuriousWakeup => "spurious wake-ups",
        Perturbation::Collection => "weak references that are cleared at any moment",
        Perturbation::Random => "every value of an unseeded random number",
        Perturbation::Reordering => "stale reads",
        Perturbation::Processors => "4 processors as well as 2",
        Perturbation::Arbitrary => "other identity hashes, UUIDs and unspecified orders",
    }
    .to_owned()
}

fn list(perturbations: Perturbations, semantics: Semantics) -> String {
    let mut nouns = Vec::from_iter(perturbations.iter().map(|it| noun(it, semantics)));
    let last = nouns.pop().unwrap_or_default();
    if nouns.is_empty() { last } else { format!("{} and {last}", nouns.join(", ")) }
}
