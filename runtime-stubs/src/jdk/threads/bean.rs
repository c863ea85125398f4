//! The `ThreadInfo` of `ThreadMXBean`.
//!
//! It is filled in here and not by its constructor, which would hand the running thread objects that
//! only another can reach.

use execution::checking;
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap, Value, jvmti};

use super::deadlocks::{Awaited, awaited};
use super::stacks::{living_number, new_trace, shown_places};
use super::thread::{all_threads, platform_threads};
use crate::jdk::chance::hashes::hash_code;
use crate::jdk::collector::census::Graph;
use crate::models::classes::THREAD_BEAN;
use crate::models::ownership;

const INFO: &str = "java/lang/management/ThreadInfo";
const LOCK_INFO: &str = "java/lang/management/LockInfo";
const MONITOR_INFO: &str = "java/lang/management/MonitorInfo";

/// For a count or a time that nobody has measured.
const UNKNOWN: i64 = -1;

/// How much the caller wants to know.
struct Request {
    depth: usize,
    with_monitors: bool,
    /// Those that some thread owns, if they are wanted.
    synchronizers: Vec<Ref>,
}

fn describe_into(cx: &mut Context, ids: Ref, depth: i32, infos: Ref) -> Outcome<()> {
    for (position, info) in describe_all(cx, ids, false, false, depth)?.into_iter().enumerate() {
        cx.raw_set_element(infos, position, info);
    }
    Ok(())
}

fn dump(
    cx: &mut Context,
    ids: Ref,
    monitors: bool,
    synchronizers: bool,
    depth: i32,
) -> Outcome<Ref> {
    let infos = describe_all(cx, ids, monitors, synchronizers, depth)?;
    let class = cx.jdk_class(INFO)?;
    Ok(cx.new_reference_array(class, &infos))
}

/// Null `ids` are those of all threads, and a negative depth is no limit. An id that no living
/// thread has gets null.
fn describe_all(
    cx: &mut Context,
    ids: Ref,
    with_monitors: bool,
    with_synchronizers: bool,
    depth: i32,
) -> Outcome<Vec<Ref>> {
    let ids = if ids.is_null() { None } else { Some(cx.elements::<i64>(ids)?) };
    checking(cx).see_threads()?;
    let mut synchronizers =
        if with_synchronizers { Graph::of(cx)?.reachable() } else { Vec::new() };
    synchronizers.retain(|&it| ownership::owner(cx, it).is_some_and(|owner| !owner.is_null()));
    let depth = usize::try_from(depth).unwrap_or(usize::MAX);
    let request = Request { depth, with_monitors, synchronizers };

    let (threads, id_of) = (platform_threads(cx), |it: &Ref| cx.raw_get::<i64>(*it, "tid"));
    let ids = ids.unwrap_or_else(|| threads.iter().map(id_of).collect());
    let with_id = |id| living_number(cx, *threads.iter().find(|it| id_of(it) == id)?);
    let numbers = Vec::from_iter(ids.into_iter().map(with_id));
    numbers
        .into_iter()
        .map(|it| it.map_or(Ok(Ref::NULL), |it| describe(cx, it, &request)))
        .collect()
}

fn describe(cx: &mut Context, number: usize, request: &Request) -> Outcome<Ref> {
    let (info, status) = (cx.new_object(cx.jdk_class(INFO)?)?, cx.state.threads[number].status);
    let thread = status.object;
    let (holder, priority) = cx.thread_field(thread, "priority");
    let priority = i32::from_register(cx.raw_read(holder, priority));
    let state = state_of(cx, status.shown)?;
    name_thread(cx, info, ["threadId", "threadName"], thread);
    cx.raw_set(info, "threadState", state);
    cx.raw_set(info, "daemon", status.is_daemon);
    cx.raw_set(info, "priority", priority);
    cx.raw_set(info, "inNative", status.shown == jvmti::RUNNABLE);
    for counter in ["blockedCount", "blockedTime", "waitedCount", "waitedTime"] {
        cx.raw_set(info, counter, UNKNOWN);
    }

    let wait = awaited(cx, number);
    name_thread(cx, info, ["lockOwnerId", "lockOwnerName"], wait.map_or(Ref::NULL, |it| it.owner));
    if let Some(Awaited { object, .. }) = wait {
        let lock = new_lock_info(cx, LOCK_INFO, object)?;
        let hash: i32 = cx.raw_get(lock, "identityHashCode");
        let name = format!("{}@{hash:x}", cx.class_of(object).java_name());
        let name = cx.new_string(&name);
        cx.raw_set(info, "lock", lock);
        cx.raw_set(info, "lockName", name);
    }

    add_stack(cx, info, number, request)?;
    let mut owned = request.synchronizers.clone();
    owned.retain(|&it| ownership::owner(cx, it) == Some(thread));
    let owned = owned.into_iter().map(|it| new_lock_info(cx, LOCK_INFO, it));
    let owned = owned.collect::<Outcome<Vec<_>>>()?;
    set_array(cx, info, "lockedSynchronizers", LOCK_INFO, &owned)?;
    Ok(info)
}

/// The monitors too, since each names the frame that has entered it.
fn add_stack(cx: &mut Context, info: Ref, number: usize, request: &Request) -> Outcome<()> {
    let is_wanted = request.depth > 0 || request.with_monitors;
    let mut places = if is_wanted { shown_places(cx, number) } else { Vec::new() };
    places.truncate(request.depth);
    let (trace, mut monitors) = (new_trace(cx, &places)?, Vec::new());
    for held in cx.held_monitors(number).into_iter().rev().filter(|_| request.with_monitors) {
        // HotSpot leaves out those of the frames that it does not show.
        let Some(position) = places.iter().position(|it| it.0 == held.depth) else { continue };
        let monitor = new_lock_info(cx, MONITOR_INFO, held.object)?;
        let frame: Ref = cx.raw_element(trace, position);
        cx.raw_set(monitor, "stackDepth", position as i32);
        cx.raw_set(monitor, "stackFrame", frame);
        monitors.push(monitor);
    }
    cx.raw_set(info, "stackTrace", trace);
    set_array(cx, info, "lockedMonitors", MONITOR_INFO, &monitors)
}

/// Sets the fields for an id and a name. The thread may be null.
fn name_thread(cx: &mut Context, info: Ref, fields: [&str; 2], thread: Ref) {
    let (id, name) = match thread {
        Ref::NULL => (-1_i64, Ref::NULL),
        _ => (cx.raw_get(thread, "tid"), cx.raw_get(thread, "name")),
    };
    cx.raw_set(info, fields[0], id);
    cx.raw_set(info, fields[1], name);
}

fn state_of(cx: &mut Context, shown: u32) -> Outcome<Ref> {
    let class = cx.jdk_class("java/lang/Thread$State")?;
    cx.initialize(class)?;
    let name = match shown {
        jvmti::BLOCKED => "BLOCKED",
        jvmti::WAITING => "WAITING",
        jvmti::TIMED_WAITING => "TIMED_WAITING",
        _ => "RUNNABLE",
    };
    Ok(cx.raw_get_static(class, name))
}

fn new_lock_info(cx: &mut Context, class: &str, lock: Ref) -> Outcome<Ref> {
    let (info, hash) = (cx.new_object(cx.jdk_class(class)?)?, hash_code(cx, lock)?);
    let name = cx.class_of(lock).java_name();
    let name = cx.literal(&name);
    cx.raw_set(info, "className", name);
    cx.raw_set(info, "identityHashCode", hash);
    Ok(info)
}

fn set_array(cx: &mut Context, info: Ref, field: &str, class: &str, all: &[Ref]) -> Outcome<()> {
    let class = cx.jdk_class(class)?;
    let array = cx.new_reference_array(class, all);
    cx.raw_set(info, field, array);
    Ok(())
}

pub fn register(natives: &mut Natives) {
    natives
        .class(THREAD_BEAN)
        .add("getThreads", ANY_DESCRIPTOR, all_threads)
        .add("getThreadInfo1", ANY_DESCRIPTOR, describe_into)
        .add("dumpThreads0", ANY_DESCRIPTOR, dump);
    for (getter, field) in [("getBlockedCount", "blockedCount"), ("getWaitedCount", "waitedCount")]
    {
        natives.class(INFO).add(getter, "()J", move |cx: &mut Context, info: Ref| {
            match cx.raw_get(info, field) {
                UNKNOWN => Err(Trap::unsupported("how often a thread has blocked or waited")),
                count => Ok(count),
            }
        });
    }
}
