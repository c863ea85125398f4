//! The natives that tell the time, all from the one virtual clock.

use execution::checking;
use vm::{Context, MethodRef, Natives, Outcome, Role, Vm};

use crate::models::withdrawal;
use crate::table::methods::{Methods, all_of, of};
use crate::table::roles::{
    AWAITS_DATE, IGNORES_TIME, RELAYS_TIME, SEEDER, STAMPER, TIMES_OWN_WAIT, is_called_by,
};

/// The time for the boot and for seeds, which are the same on every day: the first moment of 2025.
const FIXED_START: i64 = 1_735_689_600 * NANOS_PER_SECOND;

/// The whole seconds that `nanoTime` shows when the program starts. It is not zero, which many programs use for "not yet".
const ORIGIN_NANOS: i64 = 1_000 * NANOS_PER_SECOND;

const NANOS_PER_MILLI: i64 = 1_000_000;
const NANOS_PER_SECOND: i64 = 1_000_000_000;

/// Dates and stopwatches, which tell their caller the time, by the beginnings of their names.
const TIMEPIECES: &[&str] = &[
    "java/util/Date",
    "java/util/Calendar",
    "java/util/GregorianCalendar",
    "sun/util/locale/provider/CalendarProviderImpl",
    "com/google/common/base/Platform",
    "com/google/common/base/Stopwatch",
    "com/google/common/base/Ticker",
    "kotlin/time/",
    "org/apache/commons/lang3/time/StopWatch",
    "org/joda/time/",
    "org/springframework/util/StopWatch",
];

pub const ROLES: &[(Role, Methods)] = &[
    (SEEDER, all_of("java/util/Random")),
    (SEEDER, all_of("java/util/SplittableRandom")),
    (SEEDER, all_of("java/util/concurrent/ThreadLocalRandom")),
    (SEEDER, all_of("java/util/ImmutableCollections")),
    (SEEDER, all_of("jdk/internal/util/random/RandomSupport")),
    (SEEDER, all_of("sun/security/provider/NativePRNG$RandomIO")),
    (SEEDER, all_of("sun/security/provider/SeedGenerator")),
    // These take it only for performance counters, which the program cannot read.
    (IGNORES_TIME, all_of("java/lang/ClassLoader")),
    (IGNORES_TIME, all_of("java/net/URLClassLoader")),
    (IGNORES_TIME, all_of("java/util/zip/ZipFile")),
    (IGNORES_TIME, all_of("jdk/internal/module/ModuleBootstrap$Counters")),
    (IGNORES_TIME, all_of("jdk/internal/perf/PerfCounter")),
    // These take it only for a time that is roughly now.
    (IGNORES_TIME, of("java/time/Clock", "<clinit>")),
    (IGNORES_TIME, of("sun/util/calendar/ZoneInfoFile", "<clinit>")),
    // The host's name never changes, so it does not matter when this cache expires.
    (IGNORES_TIME, of("java/net/InetAddress", "getLocalHost")),
    (IGNORES_TIME, all_of("java/net/InetAddress$CachedLocalHost")),
    (RELAYS_TIME, all_of("java/time/**")),
    (TIMES_OWN_WAIT, all_of("java/util/concurrent/AbstractExecutorService*")),
    (TIMES_OWN_WAIT, all_of("java/util/concurrent/CompletableFuture*")),
    (TIMES_OWN_WAIT, all_of("java/util/concurrent/Exchanger*")),
    (TIMES_OWN_WAIT, all_of("java/util/concurrent/FutureTask*")),
    (TIMES_OWN_WAIT, all_of("java/util/concurrent/LinkedTransferQueue*")),
    (TIMES_OWN_WAIT, all_of("java/util/concurrent/SynchronousQueue*")),
    (TIMES_OWN_WAIT, all_of("java/util/concurrent/locks/AbstractQueued*")),
    (TIMES_OWN_WAIT, all_of("java/util/concurrent/locks/StampedLock*")),
    (TIMES_OWN_WAIT, of("java/lang/Thread", "join")),
    (TIMES_OWN_WAIT, all_of("sun/nio/ch/NioSocketImpl")),
    (TIMES_OWN_WAIT, all_of("sun/nio/ch/SocketChannelImpl")),
    (TIMES_OWN_WAIT, all_of("sun/nio/ch/ServerSocketChannelImpl")),
    (TIMES_OWN_WAIT, all_of("sun/nio/ch/DatagramChannelImpl")),
    (TIMES_OWN_WAIT, all_of("sun/nio/ch/EPollSelector*")),
    (AWAITS_DATE, of("java/util/concurrent/locks/AbstractQueued*", "awaitUntil")),
];

/// Nanoseconds since the program started. A clock that has been read is part of the state, so
/// callers that do not care for the time get a constant.
fn elapsed(cx: &mut Context) -> Outcome<i64> {
    if is_called_by(cx, SEEDER) || is_called_by(cx, IGNORES_TIME) {
        Ok(0)
    } else if is_stamping(cx) {
        Ok(checking(cx).stamp_time()? as i64)
    } else if is_for_user(cx) {
        Ok(checking(cx).read_clock_for_user()? as i64)
    } else {
        withdrawal::before_reading_clock(cx);
        let is_stopwatch = is_called_by(cx, TIMES_OWN_WAIT) && !is_called_by(cx, AWAITS_DATE);
        let mut checking = checking(cx);
        Ok(if is_stopwatch { checking.read_stopwatch() } else { checking.read_clock() }? as i64)
    }
}

/// The nanoseconds from 1970 to the start of the program.
fn start(cx: &Context) -> i64 {
    let is_fixed = !cx.is_booted() || is_called_by(cx, SEEDER);
    if is_fixed { FIXED_START } else { cx.launch().clock.start as i64 }
}

/// Nanoseconds since 1970.
fn now(cx: &mut Context) -> Outcome<i64> {
    Ok(start(cx).saturating_add(elapsed(cx)?))
}

/// Whether the user's code reads the clock: itself, or through a date or a stopwatch.
fn is_for_user(vm: &Vm) -> bool {
    let is_relay = |method: &MethodRef| {
        method.has_role(RELAYS_TIME)
            || method.class.is_hidden() && !method.class.acts_for_user()
            || TIMEPIECES.iter().any(|it| method.class.name.starts_with(it))
    };
    let caller = vm.frames().map(|place| place.method).find(|it| !is_relay(it));
    caller.is_some_and(|it| it.class.acts_for_user())
}

/// Whether the running thread reads the clock for a library's [stamp](execution::Checking::stamp_time).
fn is_stamping(vm: &Vm) -> bool {
    let caller = vm.frames().map(|place| place.method).find(|it| !it.has_role(RELAYS_TIME));
    caller.is_some_and(|it| it.has_role(STAMPER) && !it.class.is_user_code)
}

/// The nanoseconds from a second of the epoch to now, or -1 if that second is too far away.
fn nano_time_adjustment(cx: &mut Context, second: i64) -> Outcome<i64> {
    let nanos = now(cx)?;
    let seconds = (nanos / NANOS_PER_SECOND).saturating_sub(second);
    let is_near = seconds.unsigned_abs() < 1 << 32;
    Ok(if is_near { seconds * NANOS_PER_SECOND + nanos % NANOS_PER_SECOND } else { -1 })
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/System")
        .add("nanoTime", "()J", |cx: &mut Context| {
            Ok(ORIGIN_NANOS + start(cx) % NANOS_PER_SECOND + elapsed(cx)?)
        })
        .add("currentTimeMillis", "()J", |cx: &mut Context| Ok(now(cx)? / NANOS_PER_MILLI));
    natives.class("jdk/internal/misc/VM").add(
        "getNanoTimeAdjustment",
        "(J)J",
        nano_time_adjustment,
    );
    natives.class("jdk/internal/perf/Perf").add("highResCounter", "()J", elapsed).add(
        "highResFrequency",
        "()J",
        |_: &mut Context| Ok(NANOS_PER_SECOND),
    );
}
