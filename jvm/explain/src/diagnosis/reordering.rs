//! Which write each stale read has missed, and why nothing orders the two.

use vm::{Location, LocationId, Mode, Order};

use crate::findings::{
    Clue, Mark, MissedWrite, Owner, Reordering, StaleRead, WeakLocation, enumeration,
};
use crate::narration::{Made, Memory, Missed, Narrator, STALE, Signal, Staleness};

pub(super) fn explain(narrator: &mut Narrator<'_>) -> Reordering {
    let Some(memory) = &narrator.narration.memory else { return Reordering::default() };
    let mut weak_locations = Vec::new();
    // The last stale read is the nearest to the failure.
    for location in memory.stale_reads.iter().rev().flat_map(locations_to_order) {
        let weak = weak_location(narrator, memory, location);
        weak_locations.extend(weak.filter(|it| !weak_locations.contains(it)));
    }
    Reordering {
        stale_reads: memory.stale_reads.iter().map(|it| stale_read(narrator, it)).collect(),
        weak_failure: memory.weak_failure.map(|thread| narrator.thread(thread)),
        weak_locations,
    }
}

/// A flag that hands data over is what must order them. Data that are volatile themselves could
/// still be written after the flag, and a volatile field of a new object can be seen as zero.
fn locations_to_order(stale: &Staleness) -> impl Iterator<Item = LocationId> {
    let access = match (&stale.signal, &stale.missed) {
        (Some(Signal { write, .. }), _) | (None, Missed::Publication(write)) => write.access,
        (None, _) => stale.read.access,
    };
    let own = matches!(stale.missed, Missed::Write(_)).then_some(stale.read.access.location);
    std::iter::once(access.location).chain(own)
}

fn weak_location(narrator: &Narrator<'_>, memory: &Memory, id: LocationId) -> Option<WeakLocation> {
    let location = narrator.vm.program.location(id);
    let has_access_modes = memory.with_access_modes.contains(&id);
    let owner = match location {
        Location::Field(field) if field.is_final() => return None,
        Location::Field(field) if field.is_volatile() && !has_access_modes => return None,
        Location::Field(field) if field.class.is_user_code => Owner::User,
        Location::Field(field) => Owner::Library(field.class.simple_name()),
        Location::Elements(_) => Owner::Array,
    };
    Some(WeakLocation { name: location.to_string(), owner, has_access_modes })
}

fn stale_read(narrator: &mut Narrator<'_>, stale: &Staleness) -> StaleRead {
    let Staleness { read, missed, signal, .. } = stale;
    let (thread, variable) = (narrator.thread(read.thread), variable_of(narrator, read));
    let (seen, latest) = (narrator.value(read.value), narrator.value(stale.latest));
    let verb = if read.access.mode == Mode::Write { "updates" } else { "reads" };
    let writer = missed.write().map(|write| narrator.thread(write.thread));
    let although = match (missed, &writer) {
        (Missed::Publication(_), Some(writer)) => {
            format!("{writer} had written {latest} before it shared the object")
        }
        (_, Some(writer)) => format!("{writer} has written {latest}"),
        (_, None) => format!("{latest} has been written"),
    };
    let text = format!("{thread} {verb} `{variable}` and sees {seen}, although {although}");

    let mut lines = Vec::new();
    if let Some(write) = missed.write() {
        let is_publication = matches!(missed, Missed::Publication(_));
        let remark = if is_publication { ", which shares the object" } else { "" };
        lines.push((write, writing(narrator, write) + remark));
        let later = signal.iter().map(|it| &it.write).filter(|it| it.slot() != write.slot());
        lines.extend(later.map(|it| (it, writing(narrator, it))));
    }
    lines.push((read, format!("reads {variable} -> {seen} ({STALE})")));
    lines.retain(|(made, _)| !made.places.is_empty());
    let marks = lines.into_iter().zip(1..).map(|((made, label), order)| Mark {
        place: made.places[0].describe(),
        label: format!("{order}. {}: {label}", narrator.thread(made.thread)),
        is_primary: std::ptr::eq(made, read),
    });
    let stack = read.places.iter().map(|place| place.describe()).collect();
    let mut clue = Clue { text, marks: marks.collect(), stack };
    clue.mark_users_call();

    let place_of = |made: &Made| made.places.first().map(|place| place.describe());
    StaleRead {
        location: narrator.vm.program.location(read.access.location).to_string(),
        place: place_of(read),
        missed: missed.write().zip(writer).map(|(write, thread)| MissedWrite {
            thread,
            place: place_of(write),
            is_publication: matches!(missed, Missed::Publication(_)),
        }),
        reason: reason(narrator, stale),
        thread,
        variable,
        seen,
        latest,
        clue,
    }
}

fn reason(narrator: &mut Narrator<'_>, stale: &Staleness) -> String {
    let Staleness { read, missed, signal, .. } = stale;
    let is_element = read.access.element_size != 0;
    let mut sentences = vec![match missed {
        Missed::Unknown => "Nothing orders that write before this read.".to_owned(),
        Missed::Write(write) if write.thread == read.thread => {
            "Nothing orders the two writes, so they may take effect in either order.".to_owned()
        }
        Missed::Write(write) => modes(write.access.order, read.access.order, is_element),
        Missed::Publication(_) if is_element => {
            "The elements of a new array can be seen only as far as its publication orders them."
                .to_owned()
        }
        Missed::Publication(_) => {
            "The field is not final, so only a safe publication would order it.".to_owned()
        }
    }];
    let reader = narrator.thread(read.thread);
    if let Some(Signal { write, read_order }) = signal {
        let (flag, writer) = (variable_of(narrator, write), narrator.thread(write.thread));
        let learnt = match missed {
            Missed::Publication(first) if first.slot() == write.slot() => {
                format!("{reader} has got the object through `{flag}`")
            }
            _ => format!("{reader} has seen the later write of {writer} to `{flag}`"),
        };
        let weak = match write.access.order.releases() {
            true => format!("its read is {}", mode(*read_order)),
            false => format!("that write is {}", mode(write.access.order)),
        };
        sentences.push(format!("{learnt}, but {weak}, which orders nothing."));
    }
    if let Some(write) = missed.write().filter(|it| it.thread != read.thread) {
        let writer = narrator.thread(write.thread);
        let mut locks_of = |one: &Made, other: &Made| {
            let own = one.locks.iter().filter(|it| !other.locks.contains(it));
            enumeration(own.map(|&lock| format!("`{}`", narrator.object(lock))))
        };
        sentences.extend(match (&*locks_of(write, read), &*locks_of(read, write)) {
            ("", "") => None,
            (held, "") => {
                Some(format!("{writer} holds {held} as it writes, but {reader} does not."))
            }
            ("", held) => {
                Some(format!("{reader} holds {held} as it reads, but {writer} does not."))
            }
            (one, other) => Some(format!("{writer} holds {one}, but {reader} holds {other}.")),
        });
    }
    sentences.join(" ")
}

fn modes(write: Order, read: Order, is_element: bool) -> String {
    match (write, read) {
        (Order::Plain, Order::Plain) => {
            let what = if is_element { "an array's element" } else { "the field" };
            format!("Both accesses to {what} are plain, so the read need never see the write.")
        }
        (Order::Release, Order::Acquire | Order::Volatile) => {
            "The write is only a release, so the writer's later reads may pass it, and other \
             threads may see it late."
                .to_owned()
        }
        (Order::Volatile, Order::Volatile) => {
            "Both accesses are volatile, but nothing puts the write before the read in the order \
             of all volatile accesses."
                .to_owned()
        }
        _ => format!(
            "The write is {} and the read is {}, so the read need not see the latest write.",
            mode(write),
            mode(read)
        ),
    }
}

fn mode(order: Order) -> &'static str {
    match order {
        Order::Plain => "plain",
        Order::Opaque => "opaque",
        Order::Acquire => "an acquire",
        Order::Release => "a release",
        Order::Volatile => "volatile",
    }
}

fn writing(narrator: &mut Narrator<'_>, write: &Made) -> String {
    format!("writes {} = {}", variable_of(narrator, write), narrator.value(write.value))
}

fn variable_of(narrator: &mut Narrator<'_>, made: &Made) -> String {
    narrator.names.slot(narrator.vm, made.slot())
}
