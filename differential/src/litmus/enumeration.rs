//! Lists every candidate execution of a litmus program, and keeps those that the axioms allow.

use std::collections::BTreeSet;

use super::axioms::{self, Standard};
use super::events::{Events, Execution};
use super::relation::{MAX_EVENTS, Relation, Set, members};
use super::syntax::{Access, Action, Operation, Outcome, Program};

/// The outcomes under each [`Standard`]. From the second on, each includes those after it.
#[derive(Clone, Debug, Default)]
pub struct Allowed {
    pub specified: BTreeSet<Outcome>,
    pub load_buffering: BTreeSet<Outcome>,
    pub acyclic: BTreeSet<Outcome>,
}

pub fn enumerate(program: &Program) -> Allowed {
    let events = Events::of(program);
    let mut parts: Vec<_> = (0..program.homes.len()).map(|it| histories(&events, it)).collect();
    parts.extend((0..2).map(|monitor| lock_orders(&events, monitor)));
    let mut allowed = Allowed::default();
    combine(&Execution::default(), &parts, &mut |execution| {
        let outcome: Outcome = members(events.reads).map(|it| execution.results[it]).collect();
        let add = |known: &mut BTreeSet<Outcome>, standard| {
            known.contains(&outcome)
                || axioms::allow(&events, execution, standard) && known.insert(outcome.clone())
        };
        add(&mut allowed.specified, Standard::Specified);
        if add(&mut allowed.load_buffering, Standard::LoadBuffering) {
            add(&mut allowed.acyclic, Standard::Acyclic);
        }
    });
    allowed
}

/// Visits each way to choose one of every list.
fn combine(chosen: &Execution, parts: &[Vec<Execution>], visit: &mut impl FnMut(&Execution)) {
    match parts.split_first() {
        Some((first, rest)) => first.iter().for_each(|it| combine(&chosen.with(it), rest, visit)),
        None => visit(chosen),
    }
}

fn lock_orders(events: &Events, monitor: usize) -> Vec<Execution> {
    let unlocks = events.select(|it| it == Action::Unlock);
    let ends = members(events.select(|it| it == Action::Lock(monitor))).map(|lock| {
        let unlock = members(events.program_order.after(lock) & unlocks).next();
        (unlock.expect("each block ends"), lock)
    });
    let ends = Relation::of(ends);
    let orders = events.program_order.orders(events.select(|it| it == Action::Lock(monitor)));
    let execution = |order: Vec<_>| Execution {
        handovers: ends.then(Relation::chain(&order)),
        ..Execution::default()
    };
    orders.into_iter().map(execution).collect()
}

/// Each choice, for one variable, of the updates that succeed, of the order of the writes, and of
/// the write that each read sees.
fn histories(events: &Events, variable: usize) -> Vec<Execution> {
    use Operation::{Add, Exchange, Set as CompareAndSet, Write};
    let select = |test: fn(Operation) -> bool| {
        events.select(|it| {
            it.access().is_some_and(|it| it.variable == variable && test(it.operation))
        })
    };
    let certain = select(|it| matches!(it, Write(_) | Add(_)));
    let optional = members(select(|it| matches!(it, Exchange(..) | CompareAndSet(..))));
    let choices = optional.fold(vec![certain], |sets: Vec<Set>, update| {
        sets.into_iter().flat_map(|it| [it, it | 1 << update]).collect()
    });
    let mut histories = Vec::new();
    for writes in choices {
        for order in events.thread_order.orders(writes) {
            let Some((written, values)) = write_in_order(events, &order) else { continue };
            let sources = |read| {
                let seeing = |&write: &usize| {
                    let mut part = Execution::default();
                    part.results[read] =
                        result_without_writing(access(events, read), values[write])?;
                    Some(Execution { reads_from: Relation::of([(write, read)]), ..part })
                };
                order.iter().filter_map(seeing).collect()
            };
            let reads: Vec<_> = members(select(|_| true) & !writes).map(sources).collect();
            combine(&written, &reads, &mut |history| {
                // This only saves time.
                if axioms::may_allow(events, history) {
                    histories.push(*history);
                }
            });
        }
    }
    histories
}

/// An update is atomic, so it reads the write just before it. There is no result if one would fail
/// on that. The array has the value of each write.
fn write_in_order(events: &Events, order: &[usize]) -> Option<(Execution, [i32; MAX_EVENTS])> {
    let mut part = Execution {
        writes: order.iter().map(|it| 1 << it).sum(),
        modification_order: Relation::chain(order),
        ..Execution::default()
    };
    let mut values = [0; MAX_EVENTS];
    for pair in order.windows(2) {
        let (previous, write, old) = (pair[0], pair[1], values[pair[0]]);
        (values[write], part.results[write]) = match access(events, write).operation {
            Operation::Write(value) => (value, 0),
            Operation::Add(value) => (old + value, old),
            Operation::Exchange(expected, value) if expected == old => (value, old),
            Operation::Set(expected, value) if expected == old => (value, 1),
            _ => return None,
        };
        if events.actions[write].has_result() {
            part.reads_from = part.reads_from | Relation::of([(previous, write)]);
        }
    }
    Some((part, values))
}

/// That of a read or of an update that fails, if it can when it sees this value.
fn result_without_writing(access: Access, value: i32) -> Option<i32> {
    match access.operation {
        Operation::Exchange(expected, _) => (value != expected).then_some(value),
        Operation::Set(expected, _) => {
            (value != expected || access.may_fail_for_no_reason()).then_some(0)
        }
        _ => Some(value),
    }
}

fn access(events: &Events, event: usize) -> Access {
    events.actions[event].access().expect("the event concerns a variable")
}
