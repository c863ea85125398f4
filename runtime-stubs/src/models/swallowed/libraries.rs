//! The same for the futures of Guava and Netty, which build on none of the JDK's.

use vm::{ANY_DESCRIPTOR, ClassRef, Context, Natives, Outcome, Ref, Vm};

use super::{argument, handed_over, looking, note_read, note_stored, noting};
use crate::table::receiver;

/// The names that one library has for the parts of a future.
struct Futures {
    class: &'static str,
    /// The field that holds the outcome, under each name that some release gives it.
    outcome: &'static [&'static str],
    /// The class of an outcome that is a failure, and its field for the throwable.
    failure: (&'static str, &'static str),
    /// The methods that store a throwable.
    stores: &'static [&'static str],
    /// The method that is given an outcome to hand out.
    hands_out: &'static str,
    /// The method that looks whether the future has failed.
    looks: &'static str,
    /// The classes whose `run` runs a task, and stores what that throws.
    tasks: &'static [&'static str],
}

static LIBRARIES: [Futures; 2] = [
    Futures {
        class: "com/google/common/util/concurrent/AbstractFuture",
        outcome: &["valueField", "value"],
        failure: ("com/google/common/util/concurrent/AbstractFuture$Failure", "exception"),
        stores: &["setException", "setExceptionInternal"],
        hands_out: "getDoneValue",
        looks: "tryInternalFastPathGetFailure",
        tasks: &["com/google/common/util/concurrent/InterruptibleTask"],
    },
    Futures {
        class: "io/netty/util/concurrent/DefaultPromise",
        outcome: &["result"],
        failure: ("io/netty/util/concurrent/DefaultPromise$CauseHolder", "cause"),
        stores: &["setFailure0"],
        hands_out: "cause0",
        looks: "isSuccess",
        tasks: &[
            "io/netty/util/concurrent/PromiseTask",
            "io/netty/util/concurrent/ScheduledFutureTask",
        ],
    },
];

pub(super) fn is_task(class: &str) -> bool {
    LIBRARIES.iter().any(|it| it.tasks.contains(&class))
}

/// The field for the outcome, if the class is one of these futures.
pub(super) fn outcome_field(class: ClassRef) -> Option<&'static str> {
    LIBRARIES.iter().find_map(|library| {
        let future = class.lineage().skip_while(|it| it.name != library.class);
        future.flat_map(|it| it.fields()).map(|it| it.name).find(|it| library.outcome.contains(it))
    })
}

/// The field for the throwable, if the class is that of a failed outcome.
pub(super) fn failure_field(class: ClassRef) -> Option<&'static str> {
    LIBRARIES.iter().find(|it| it.failure.0 == class.name).map(|it| it.failure.1)
}

fn outcome(vm: &Vm, arguments: &[u64]) -> Ref {
    let future = receiver(arguments);
    outcome_field(vm.class_of(future)).map_or(Ref::NULL, |name| vm.raw_get(future, name))
}

/// Only what a task has thrown counts in full. Anything else is handed over on purpose.
fn storing(cx: &mut Context, library: &Futures, arguments: &[u64]) -> Outcome<()> {
    /// The calls that lead from a task's `run` to the store.
    const NEAR: usize = 4;
    let (future, throwable) = (receiver(arguments), argument(arguments, 1));
    // A release that has other names could not be seen to read the failure.
    let class = cx.class_of(future);
    let hands_out = |it: ClassRef| it.methods().iter().any(|it| it.name == library.hands_out);
    if outcome_field(class).is_none() || !class.lineage().any(hands_out) {
        return Ok(());
    }
    let callers = cx.frames().take(NEAR).map(|it| it.method);
    let is_thrown = (callers.take_while(|it| !it.class.is_user_code))
        .any(|it| it.name == "run" && library.tasks.contains(&it.class.name));
    if is_thrown { note_stored(cx, future, throwable) } else { handed_over(cx, future, throwable) }
}

pub(super) fn register(natives: &mut Natives) {
    for library in &LIBRARIES {
        // The outcome is the last argument, whether or not the method is static.
        let hand_out = noting(|cx, it| {
            note_read(cx, argument(it, it.len() - 1));
            Ok(())
        });
        let mut class = natives.class(library.class);
        for name in library.stores {
            class.add_raw(name, ANY_DESCRIPTOR, noting(|cx, it| storing(cx, library, it)));
        }
        class.add_raw(library.hands_out, ANY_DESCRIPTOR, hand_out).add_raw(
            library.looks,
            ANY_DESCRIPTOR,
            looking(outcome),
        );
    }
}
