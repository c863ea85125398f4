//! The checker's own assumptions about a program, and the methods of the JDK that invalidate them.

use execution::Assumption;
use vm::Context;

use super::classes::{THREAD, THREAD_BEAN};
use super::parking::{DESCRIBING_THREADS, DUMPING_STACKS, TAKING_A_STACK, if_in_company};
use crate::table::invalidation::Invalidation::{Call, CallIf, Event};
use crate::table::methods::of;
use crate::table::{Model, receiver};

const OF_OTHER: &str = "it asks about another thread that has started";

pub static UNOBSERVED_THREAD_STATES: Model = Model::of_checker(
    Assumption::UNOBSERVED_THREAD_STATES,
    "Nobody asks a thread for its state, so coming to rest needs no switch.",
)
.invalidated_by(&[
    CallIf(of(THREAD, "getState"), is_other_started, OF_OTHER),
    CallIf(of(THREAD, "threadState").since(21), is_other_started, OF_OTHER),
    DUMPING_STACKS,
    TAKING_A_STACK,
    DESCRIBING_THREADS,
    if_in_company(of(THREAD_BEAN, "findDeadlockedThreads0 findMonitorDeadlockedThreads0")),
]);

pub static UNOBSERVED_THREAD_ENDS: Model = Model::of_checker(
    Assumption::UNOBSERVED_THREAD_ENDS,
    "Nothing but `join` can tell when a thread ends, so its end needs no switch before \
     it.",
)
.invalidated_by(&[
    CallIf(
        of(THREAD, "getState isAlive()Z getThreadGroup getUncaughtExceptionHandler"),
        is_other_started,
        OF_OTHER,
    ),
    CallIf(of(THREAD, "threadState isTerminated()Z").since(21), is_other_started, OF_OTHER),
    Call(of(THREAD, "getThreads")),
    Call(of(THREAD_BEAN, "getThreads getThreadInfo1 dumpThreads0 resetPeakThreadCount0")),
    Call(of(
        "sun/management/VMManagementImpl",
        "getLiveThreadCount getDaemonThreadCount getPeakThreadCount",
    )),
    Call(of("java/lang/ThreadGroup", "activeCount destroy enumerate interrupt list setDaemon")),
    CallIf(
        of("jdk/internal/heddle/Threads", "exit"),
        is_in_daemon_group,
        "a thread of a daemon group ends, before JDK 19",
    ),
    Event(
        "another use of a thread's end that the checker notices, such as locking the \
     `Thread` object",
    ),
]);

pub static NO_INTERRUPTS: Model =
    Model::of_checker(Assumption::NO_INTERRUPTS, "No thread is interrupted.")
        .invalidated_by(&[Call(of(THREAD, "interrupt()V"))]);

pub static ATOMIC_COPIES: Model =
    Model::of_checker(Assumption::ATOMIC_COPIES, "No bulk copy races, so each can be one access.")
        .invalidated_by(&[Event("a race on an array or a buffer while it is copied")]);

pub static FIXED_SETTINGS: Model = Model::of_checker(
    Assumption::FIXED_SETTINGS,
    "The program changes no global setting that the JDK's class initialisers read, so \
     those can run before the search.",
)
.invalidated_by(&[
    Call(of("java/lang/System", "setIn setOut setErr setProperties setSecurityManager")),
    Call(of("java/util/Locale", "setDefault")),
    Call(of("java/util/TimeZone", "setDefault")),
    Call(of("java/security/Security", "setProperty insertProviderAt removeProvider")),
    Event("locking the system properties, as every change to them does"),
]);

fn is_other_started(cx: &mut Context, arguments: &[u64]) -> bool {
    let thread = receiver(arguments);
    thread != cx.current_thread() && cx.has_started(thread)
}

/// Before JDK 19, such a group is destroyed when its last thread ends.
fn is_in_daemon_group(cx: &mut Context, arguments: &[u64]) -> bool {
    cx.jdk_release() < 19 && cx.raw_get(cx.raw_get(receiver(arguments), "group"), "daemon")
}
