//! The waits of `Object`, `Thread` and `Unsafe`.

use vm::{Blocker, Context, Natives, Outcome, Ref, Trap, Vm};

use crate::models::classes::LOCK_SUPPORT;
use crate::models::permits;

const NANOS_PER_MILLI: u64 = 1_000_000;

/// Whether the user's code has itself called `wait`, `await` or `park`, and not some method that
/// calls one in a loop.
pub fn is_direct(vm: &Vm, blocker: Blocker) -> bool {
    let mut called = None;
    for class in vm.stack_of(vm.running.thread).places().map(|place| place.method.class) {
        if !class.is_system {
            let waiter = match blocker {
                Blocker::Notification { .. } => "java/lang/Object",
                Blocker::Park => LOCK_SUPPORT,
                _ => return class.acts_for_user(),
            };
            return class.acts_for_user() && called.is_none_or(|name| name == waiter);
        }
        called = Some(class.name);
    }
    false
}

fn wait(cx: &mut Context, object: Ref, millis: i64) -> Outcome<()> {
    let nanos = non_negative(millis)?.saturating_mul(NANOS_PER_MILLI);
    cx.wait(object, Some(nanos).filter(|&nanos| nanos > 0))
}

fn sleep_millis(cx: &mut Context, millis: i64) -> Outcome<()> {
    cx.sleep(non_negative(millis)?.saturating_mul(NANOS_PER_MILLI))
}

fn sleep_nanos(cx: &mut Context, nanos: i64) -> Outcome<()> {
    let nanos = cx.launch().clock.with_slack(non_negative(nanos)?);
    cx.sleep(nanos)
}

fn park(cx: &mut Context, _unsafe: Ref, is_absolute: bool, time: i64) -> Outcome<()> {
    let timeout = match (is_absolute, time) {
        (false, 0) => None,
        (false, nanos @ 1..) if is_pause(cx) => Some(cx.launch().clock.with_slack(nanos as u64)),
        (false, nanos) => Some(nanos.max(0) as u64),
        (true, millis) => {
            let now = cx.launch().clock.start.saturating_add(cx.state.clock.now);
            Some((millis.max(0) as u64).saturating_mul(NANOS_PER_MILLI).saturating_sub(now))
        }
    };
    permits::park(cx, timeout)
}

/// Whether a park is no part of one of the JDK's timed waits, which must end when their models do.
fn is_pause(vm: &Vm) -> bool {
    let mut classes = vm.frames().map(|place| place.method.class);
    classes.find(|it| it.name != LOCK_SUPPORT).is_some_and(|it| !it.is_system)
}

fn non_negative(timeout: i64) -> Outcome<u64> {
    u64::try_from(timeout)
        .map_err(|_| Trap::raise("java/lang/IllegalArgumentException", "timeout value is negative"))
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Object")
        .add("wait", "(J)V", wait)
        .add("notify", "()V", |cx: &mut Context, object: Ref| cx.notify(object, false))
        .add("notifyAll", "()V", |cx: &mut Context, object: Ref| cx.notify(object, true));
    natives
        .class("java/lang/Thread")
        .add("sleep", "(J)V", sleep_millis)
        .add("sleep0", "(J)V", sleep_nanos)
        .add("sleepNanos0", "(J)V", sleep_nanos);
    natives.class("jdk/internal/misc/Unsafe").add("park", "(ZJ)V", park).add(
        "unpark",
        "(Ljava/lang/Object;)V",
        |cx: &mut Context, _: Ref, thread: Ref| cx.unpark(thread),
    );
}
