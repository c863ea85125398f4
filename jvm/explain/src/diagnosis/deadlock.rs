//! Who holds what since where, and who waits for it where.

use execution::{Stuck, Wait, find_deadlock};
use vm::simplify;

use super::{Survivor, dropped_task, notification};
use crate::findings::{Clue, Explanation, Mark, enumeration};
use crate::narration::{Entry, Narrator};
use crate::vocabulary::{StarvedPool, receivings};

/// A thread that waits for good.
pub(super) struct Waiter<'a> {
    pub thread: &'a Survivor<'a>,
    pub stuck: &'a Stuck,
}

pub(super) fn explain(
    narrator: &mut Narrator<'_>,
    threads: &[Survivor<'_>],
    stuck: &[Stuck],
) -> Explanation {
    let cycle = find_deadlock(stuck, true);
    let numbers = cycle.clone().unwrap_or_else(|| stuck.iter().map(|it| it.thread).collect());
    let waiter = |&number: &usize| {
        let thread = threads.iter().find(|it| it.number == number)?;
        Some(Waiter { thread, stuck: stuck.iter().find(|it| it.thread == number)? })
    };
    let all: Vec<Waiter<'_>> = numbers.iter().filter_map(waiter).collect();
    // A thread that only waits for another to end, or for work, is not where the trouble began.
    let (mut waiters, mut idle): (Vec<_>, Vec<_>) = all.into_iter().partition(|waiter| {
        let joins =
            narrator.vm.is_instance(waiter.stuck.wait.object(), narrator.vm.program.core().thread);
        cycle.is_some() || !joins && waiter.thread.place().is_some()
    });
    if waiters.is_empty() {
        (waiters, idle) = (idle, Vec::new());
    }

    let mut clues: Vec<Clue> = waiters.iter().map(|waiter| waiting(narrator, waiter)).collect();
    let cause = match cycle {
        Some(_) => Some(Explanation { summary: cycle_summary(&waiters), clues: Vec::new() }),
        None => (pinned_carriers(stuck))
            .or_else(|| waiters.iter().find_map(|waiter| dropped(narrator, waiter)))
            .or_else(|| starvation(narrator, stuck))
            .or_else(|| waiters.iter().find_map(|waiter| abandoned_lock(narrator, waiter)))
            .or_else(|| {
                waiters.iter().find_map(|waiter| held_while_waiting(narrator, waiter, &waiters))
            })
            .or_else(|| notification::missed(narrator, &waiters)),
    };
    let Explanation { summary, clues: causes } = cause.unwrap_or_else(|| Explanation {
        summary: standstill_summary(&waiters),
        clues: Vec::new(),
    });
    clues.extend(causes);
    clues.extend(idle.iter().map(|waiter| waiter.thread.aside()));
    clues.extend(threads.iter().filter(|it| !numbers.contains(&it.number)).map(Survivor::aside));
    Explanation { summary, clues }
}

fn pinned_carriers(stuck: &[Stuck]) -> Option<Explanation> {
    const SUMMARY: &str = "virtual threads that wait with a monitor held, or for one, have pinned \
        every carrier, so no other can run";
    let is_starved = stuck.iter().any(|it| matches!(it.wait, Wait::Carrier(_)));
    is_starved.then(|| Explanation { summary: SUMMARY.to_owned(), clues: Vec::new() })
}

fn waiting(narrator: &mut Narrator<'_>, waiter: &Waiter<'_>) -> Clue {
    let (thread, stack) = (waiter.thread, &waiter.thread.report.stack);
    if !stack.iter().any(|frame| narrator.focus.shows(frame)) {
        return Clue::aside(thread.sentence(), Vec::new());
    }
    let mut clue = thread.waiting(narrator.focus);
    let mut users = stack.iter().enumerate().filter(|(_, frame)| frame.is_user_code);
    if let Some((position, initializer)) = users.find(|(_, frame)| frame.method == "<clinit>") {
        let class = simplify(&initializer.class);
        let name = &thread.report.name;
        clue.text = clue.text.replacen(name, &format!("{name} is initialising `{class}`, and"), 1);
        let user = stack[position + 1..].iter().find(|frame| frame.is_user_code);
        let label = format!("first uses `{class}`, and so runs its initialiser");
        clue.marks.splice(..0, user.map(|place| Mark::leading(place.clone(), label)));
    }
    if let Some(test) = notification::test_before_wait(narrator, waiter) {
        clue.marks.splice(..0, narrator.cite(test, false));
    }
    clue
}

fn names(waiters: &[Waiter<'_>]) -> String {
    enumeration(waiters.iter().map(|waiter| waiter.thread.report.name.clone()))
}

fn cycle_summary(waiters: &[Waiter<'_>]) -> String {
    let classes = waiters.iter().filter_map(|waiter| match waiter.stuck.wait {
        Wait::Initialization { class, .. } => Some(format!("`{}`", class.simple_name())),
        _ => None,
    });
    let (threads, classes) = (names(waiters), classes.collect::<Vec<_>>());
    match (waiters.len(), classes.len()) {
        (1, _) => format!("{threads} waits for a lock that it would first have to release itself"),
        (2, 0) => format!("{threads} each wait for a lock that the other holds"),
        (_, 0) => format!("{threads} each wait for a lock that the next one holds"),
        (all, some) if all == some => {
            format!(
                "the initialisers of {} wait for each other, in {threads}",
                enumeration(classes)
            )
        }
        _ => format!("{threads} wait for each other, through a lock and a class's initialiser"),
    }
}

fn standstill_summary(waiters: &[Waiter<'_>]) -> String {
    let is_idle = |waiter: &Waiter<'_>| waiter.thread.place().is_none();
    match waiters {
        [one] if is_idle(one) => {
            format!("the program cannot end, because {}", one.thread.sentence())
        }
        [one] => format!("no thread can move, and {}", one.thread.sentence()),
        _ if waiters.iter().all(is_idle) => {
            format!("the program cannot end, because {} stay idle for ever", names(waiters))
        }
        _ => format!("{} wait for ever, and no other thread can move", names(waiters)),
    }
}

fn dropped(narrator: &mut Narrator<'_>, waiter: &Waiter<'_>) -> Option<Explanation> {
    let last = narrator.narration.last_event_of(waiter.thread.object);
    let called = last.and_then(|event| event.call()?.receiver);
    let futures = called.into_iter().chain([waiter.stuck.wait.object()]);
    let (future, clue) =
        { futures }.find_map(|it| Some((it, dropped_task::clue(narrator, it)?)))?;
    let (name, future) = (&waiter.thread.report.name, narrator.object(future));
    let summary =
        format!("{name} waits for `{future}`, but `shutdownNow` has dropped the task behind it");
    Some(Explanation { summary, clues: vec![clue] })
}

fn starvation(narrator: &mut Narrator<'_>, stuck: &[Stuck]) -> Option<Explanation> {
    let vm = narrator.vm;
    let stacks: Vec<_> =
        stuck.iter().map(|it| receivings(&vm.state.threads[it.thread].stack)).collect();
    let StarvedPool { pool, workers, queued } = (narrator.vocabulary().starved_pool)(vm, &stacks)?;
    let pool = narrator.object(pool);
    let workers = match workers {
        1 => format!("the only thread of `{pool}` waits inside a task"),
        2 => format!("both threads of `{pool}` wait inside tasks"),
        _ => format!("all {workers} threads of `{pool}` wait inside tasks"),
    };
    let queued = if queued == 1 { "the task".to_owned() } else { format!("the {queued} tasks") };
    let summary = format!("{workers}, so {queued} in its queue can never start");
    Some(Explanation { summary, clues: Vec::new() })
}

fn held_while_waiting(
    narrator: &mut Narrator<'_>,
    waiter: &Waiter<'_>,
    all: &[Waiter<'_>],
) -> Option<Explanation> {
    let Wait::Monitor { object, owner: Some(owner) } = waiter.stuck.wait else { return None };
    let is_resting = |it: &&Waiter<'_>| !matches!(it.stuck.wait, Wait::Monitor { .. });
    let holder = all.iter().filter(is_resting).find(|it| it.thread.number == owner)?.thread.report;
    let (lock, name) = (narrator.object(object), &waiter.thread.report.name);
    let summary =
        format!("{} keeps `{lock}`, which {name} needs, while it {}", holder.name, holder.activity);
    Some(Explanation { summary, clues: Vec::new() })
}

fn abandoned_lock(narrator: &mut Narrator<'_>, waiter: &Waiter<'_>) -> Option<Explanation> {
    let vm = narrator.vm;
    let lock = Some(waiter.stuck.wait.object()).filter(|it| !it.is_null())?;
    let owner = (narrator.vocabulary().owner)(vm, lock)
        .filter(|it| !it.is_null() && !vm.is_thread_alive(*it))?;
    let (name, holder) = (narrator.object(lock), narrator.thread(owner));
    let taking = narrator.taking_of(owner, lock).and_then(Entry::place).map(|place| {
        Clue::within(
            narrator.focus,
            format!("{holder} took `{name}`, and never released it"),
            vec![place],
            "takes it here",
            &[],
        )
    });
    let summary = format!(
        "{holder} has ended without releasing `{name}`, which {} waits for",
        waiter.thread.report.name
    );
    Some(Explanation { summary, clues: taking.into_iter().collect() })
}
