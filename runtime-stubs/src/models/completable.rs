//! `CompletableFuture`, as atomic regions of its real code.
//!
//! A completion is not atomic: others can see a future done before its dependents are, and a thread
//! that waits for it may run some of them. So other threads run before each result is set, and
//! before each dependent is taken off a stack. What lies between is bookkeeping.

use execution::{Awaited, checking};
use vm::{Context, Outcome, Ref, Trap, TypedNative, Value, Vm};

use crate::table::atomicity::Rule::{AfterSwitch, AfterSwitchIf, Atomic, Custom, OwnRegion};
use crate::table::atomicity::original_apart;
use crate::table::invalidation::Invalidation::{Hazard, Observer};
use crate::table::methods::of;
use crate::table::waits::parked_on;
use crate::table::{Model, UnderTest, receiver};

pub static MODEL: Model =
    Model::new("completable-future", "Nobody counts the dependents of a future.")
        .rules(&[
            Atomic(of(FUTURE, "unipush bipush orpush cleanStack waitingGet timedGet")),
            AfterSwitch(of(
                FUTURE,
                "internalComplete completeNull completeValue completeThrowable completeRelay",
            )),
            Custom(
                of(FUTURE, "postComplete()V"),
                || post_complete.erase(),
                "atomically, and apart from the caller",
            ),
            AfterSwitchIf(of(FUTURE, "postFire"), leads_to_dependent, "another dependent follows"),
            OwnRegion(of("java/util/concurrent/CompletableFuture$AsyncRun", "run")),
            OwnRegion(of("java/util/concurrent/CompletableFuture$AsyncSupply", "run")),
            OwnRegion(of("java/util/concurrent/CompletableFuture$Completion", "run exec")),
            Atomic(
                of("java/util/concurrent/CompletableFuture$ThreadPerTaskExecutor", "execute")
                    .until(21),
            ),
            AfterSwitchIf(
                of("java/util/concurrent/CompletableFuture$UniCompletion", "claim()Z"),
                |cx, arguments| !cx.raw_get::<Ref>(receiver(arguments), "executor").is_null(),
                "it hands the dependent to an executor",
            ),
            Custom(
                of("java/util/concurrent/CompletableFuture$Signaller", "tryFire"),
                || wake_waiter.erase(),
                "other threads may run after it has woken the waiter",
            ),
        ])
        .invalidated_by(&[
            Observer(of(FUTURE, "getNumberOfDependents")),
            Hazard(
                of(FUTURE, "toString"),
                |cx, it| has_dependents(cx, receiver(it)),
                "the future has dependents",
            ),
        ])
        .waits(&[parked_on(
            "CompletableFuture$",
            "CompletableFuture",
            "waits for {} that no thread will complete",
        )])
        .under_test(UnderTest::Dropped);

const FUTURE: &str = "java/util/concurrent/CompletableFuture";

fn has_dependents(vm: &Vm, future: Ref) -> bool {
    !future.is_null() && !vm.raw_get::<Ref>(future, "stack").is_null()
}

/// A dependent that is pushed after the result is set could as well have been pushed before, so an
/// empty stack needs no second look.
fn post_complete(cx: &mut Context, future: Ref) -> Outcome<()> {
    match MODEL.holds(cx) {
        true if !has_dependents(cx, future) => {
            // Had this thread come before the one that emptied it, it would have run a dependent.
            let stack = cx.jdk_class(FUTURE)?.field_named("stack").expect("a future has a stack");
            checking(cx).announce_awaited(Awaited::Field(future, stack));
            Ok(())
        }
        is_atomic => Err(original_apart(is_atomic)),
    }
}

/// `postFire` follows the completion of a dependent, and leads to the next one of it or its source.
fn leads_to_dependent(cx: &mut Context, arguments: &[u64]) -> bool {
    arguments[..2].iter().any(|&future| has_dependents(cx, Ref::from_register(future)))
}

/// The thread that is woken may get to the next dependent first.
fn wake_waiter(cx: &mut Context, signaller: Ref) -> Outcome<Ref> {
    if !MODEL.holds(cx) {
        return Err(Trap::original());
    }
    cx.unpark(cx.raw_get(signaller, "thread"))?;
    cx.raw_set(signaller, "thread", Ref::NULL);
    cx.end_region();
    Ok(Ref::NULL)
}
