//! Where the JDK's futures store a failure, and where they hand it out.

use vm::{
    ANY_DESCRIPTOR, ClassRef, Context, MethodRef, Native, Natives, Outcome, Ref, Trap, Value, Vm,
};

use super::{
    COMPLETABLE, Entry, FORK_JOIN_TASK, FUTURE_TASK, add, argument, entries, failure_in,
    handed_over, is_tracking, looking, note_read, note_stored, noting, store,
};
use crate::models::future_task::NEW;
use crate::table::receiver;

/// The method that has called into a future.
fn client(vm: &Vm) -> Option<MethodRef> {
    let is_future = |class: ClassRef| {
        class.is_system
            && [FUTURE_TASK, FORK_JOIN_TASK, COMPLETABLE].iter().any(|it| class.extends(it))
    };
    vm.frames().map(|place| place.method).find(|method| !is_future(method.class))
}

fn is_called_from(vm: &Vm, names: &[&str]) -> bool {
    client(vm).is_some_and(|it| it.class.is_system && names.contains(&it.name))
}

/// `invokeAny` has its result, and cancels the other tasks. It expects some to fail.
fn give_up(cx: &mut Context, arguments: &[u64]) -> Outcome<()> {
    if !is_tracking(cx) || !is_called_from(cx, &["invokeAny", "doInvokeAny", "cancelAll"]) {
        return Ok(());
    }
    let (task, mut entries) = (receiver(arguments), entries(cx));
    match entries.iter_mut().find(|it| it.task == task) {
        Some(entry) => {
            entry.is_unwanted = true;
            store(cx, &entries);
        }
        None if cx.raw_get::<i32>(task, "state") == NEW => {
            add(cx, Entry { throwable: Ref::NULL, task, is_unwanted: true })
        }
        None => {}
    }
    Ok(())
}

fn fork_join_failure(cx: &mut Context, task: Ref, throwable: Ref) -> Outcome<()> {
    let class = cx.class_of(task);
    // It passes its failure on to the whole, which keeps only the first.
    let is_part = class.extends("java/util/concurrent/CountedCompleter")
        && !cx.raw_get::<Ref>(task, "completer").is_null();
    // It passes its failure on to the thread's handler.
    let is_executed = class.name == "java/util/concurrent/ForkJoinTask$RunnableExecuteAction";
    if is_part {
        Ok(())
    } else if is_executed || cx.frames().take(2).any(|it| it.method.name == "completeExceptionally")
    {
        handed_over(cx, task, throwable)
    } else {
        note_stored(cx, task, throwable)
    }
}

/// `encodeThrowable`, which may only pass on the failure of an earlier stage.
fn stage_failure(cx: &mut Context, arguments: &[u64]) -> Outcome<()> {
    let earlier = arguments.get(1).map(|&it| failure_in(cx, Ref::from_register(it)));
    // Any other caller has just made the future.
    let is_shared = cx.top().body.method.name == "completeThrowable";
    let future = cx.frame_argument(0, 0).filter(|_| is_shared).unwrap_or(Ref::NULL);
    match argument(arguments, 0) {
        throwable if earlier == Some(failure_in(cx, throwable)) => Ok(()),
        throwable => note_stored(cx, future, throwable),
    }
}

/// For a method that hands out the outcome which `find` finds. `invokeAll` only waits for that.
fn reading(find: impl Fn(&Vm, &[u64]) -> Ref + Send + Sync + 'static) -> Native {
    noting(move |cx, arguments| {
        if !is_called_from(cx, &["invokeAll"]) {
            note_read(cx, find(cx, arguments));
        }
        Ok(())
    })
}

/// [`looking`], for a query which the JDK also makes for ends of its own.
fn asking(name: &'static str) -> Native {
    let look = looking(field(name));
    Box::new(move |cx, arguments| match cx.top().body.method.class.is_system {
        true => Err(Trap::original()),
        false => look(cx, arguments),
    })
}

fn field(name: &'static str) -> impl Fn(&Vm, &[u64]) -> Ref {
    move |vm, arguments| vm.raw_get(receiver(arguments), name)
}

/// The outcome that a stage hands to its function, unless that is the JDK's own, as in `orTimeout`.
fn handled(vm: &Vm, arguments: &[u64]) -> Ref {
    let is_own = vm.class_of(argument(arguments, 2)).name.starts_with(COMPLETABLE);
    if is_own { Ref::NULL } else { argument(arguments, 1) }
}

fn outcome_of_source(vm: &Vm, arguments: &[u64]) -> Ref {
    let source = vm.raw_get::<Ref>(receiver(arguments), "src");
    if source.is_null() { source } else { vm.raw_get(source, "result") }
}

pub(super) fn register(natives: &mut Natives) {
    natives
        .class(FUTURE_TASK)
        .add_raw("report", ANY_DESCRIPTOR, reading(field("outcome")))
        .add_raw("exceptionNow", ANY_DESCRIPTOR, asking("outcome"))
        .add_raw("state", ANY_DESCRIPTOR, asking("outcome"))
        .guard("cancel", "(Z)Z", give_up);
    let thrown = noting(|cx, it| fork_join_failure(cx, receiver(it), argument(it, 1)));
    natives
        .class(FORK_JOIN_TASK)
        .add_raw("trySetThrown", ANY_DESCRIPTOR, thrown)
        .add_raw("getThrowableException", ANY_DESCRIPTOR, reading(field("aux")))
        .add_raw("getException", ANY_DESCRIPTOR, reading(field("aux")))
        .add_raw("isCompletedAbnormally", ANY_DESCRIPTOR, asking("aux"))
        .add_raw("state", ANY_DESCRIPTOR, asking("aux"));
    let completing = noting(|cx, it| handed_over(cx, receiver(it), argument(it, 1)));
    let mut completable = natives.class(COMPLETABLE);
    completable
        .add_raw("encodeThrowable", ANY_DESCRIPTOR, noting(stage_failure))
        .add_raw("completeExceptionally", ANY_DESCRIPTOR, completing)
        .add_raw("reportGet", ANY_DESCRIPTOR, reading(|_, it| argument(it, 0)))
        .add_raw("reportJoin", ANY_DESCRIPTOR, reading(|_, it| argument(it, 0)))
        .add_raw("uniComposeExceptionallyStage", ANY_DESCRIPTOR, looking(field("result")));
    for query in ["exceptionNow", "isCompletedExceptionally", "state"] {
        completable.add_raw(query, ANY_DESCRIPTOR, asking("result"));
    }
    for handler in ["uniHandle", "uniExceptionally", "uniWhenComplete"] {
        completable.add_raw(handler, ANY_DESCRIPTOR, reading(handled));
    }
    natives.class("java/util/concurrent/CompletableFuture$UniComposeExceptionally").add_raw(
        "tryFire",
        ANY_DESCRIPTOR,
        looking(outcome_of_source),
    );
}
