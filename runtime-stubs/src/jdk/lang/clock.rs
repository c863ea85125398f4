//! The natives that tell the time, all from the one virtual clock.

use jvm::report::Assumption;
use jvm::{Natives, Outcome, Vm};

use crate::models::withdrawal;

/// What `currentTimeMillis` shows when the program starts: the first moment of 2025, UTC.
pub const EPOCH_MILLIS: i64 = 1_735_689_600_000;

/// What `nanoTime` shows then. It is not zero, which many programs use for "not yet".
const ORIGIN_NANOS: i64 = 1_000 * NANOS_PER_SECOND;

const NANOS_PER_MILLI: i64 = 1_000_000;
const NANOS_PER_SECOND: i64 = 1_000_000_000;

/// These take the time only to seed a generator.
const SEEDERS: [&str; 7] = [
    "java/util/Random",
    "java/util/SplittableRandom",
    "java/util/concurrent/ThreadLocalRandom",
    "java/util/ImmutableCollections",
    "jdk/internal/util/random/RandomSupport",
    "sun/security/provider/NativePRNG$RandomIO",
    "sun/security/provider/SeedGenerator",
];

/// These take it only for performance counters, which the program cannot read.
const PROFILERS: [&str; 5] = [
    "java/lang/ClassLoader",
    "java/net/URLClassLoader",
    "java/util/zip/ZipFile",
    "jdk/internal/module/ModuleBootstrap$Counters",
    "jdk/internal/perf/PerfCounter",
];

/// The initialisers of these take it only for a time that is roughly now.
const ESTIMATORS: [&str; 2] = ["java/time/Clock", "sun/util/calendar/ZoneInfoFile"];

/// Nanoseconds since the program started. A clock that has been read is part of the state, so
/// callers that do not care for the time get a constant.
fn elapsed(vm: &mut Vm) -> Outcome<i64> {
    let (caller, method) =
        vm.frames().next().map_or(("", ""), |place| (place.method.class.name, place.method.name));
    if SEEDERS.contains(&caller) {
        vm.note(Assumption::RandomSeeds);
        Ok(0)
    } else if PROFILERS.contains(&caller) || ESTIMATORS.contains(&caller) && method == "<clinit>" {
        Ok(0)
    } else if crate::integrations::logback::is_stamping(vm) {
        Ok(vm.stamp_time()? as i64)
    } else {
        withdrawal::look_at_deadline(vm, caller);
        Ok(vm.read_clock()? as i64)
    }
}

/// The nanoseconds from a second of the epoch to now, or -1 if that second is too far away.
fn nano_time_adjustment(vm: &mut Vm, second: i64) -> Outcome<i64> {
    let nanos = elapsed(vm)?;
    let seconds = (EPOCH_MILLIS / 1000 + nanos / NANOS_PER_SECOND).saturating_sub(second);
    let is_near = seconds.unsigned_abs() < 1 << 32;
    Ok(if is_near { seconds * NANOS_PER_SECOND + nanos % NANOS_PER_SECOND } else { -1 })
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/System")
        .add("nanoTime", "()J", |vm: &mut Vm| Ok(ORIGIN_NANOS + elapsed(vm)?))
        .add("currentTimeMillis", "()J", |vm: &mut Vm| {
            Ok(EPOCH_MILLIS + elapsed(vm)? / NANOS_PER_MILLI)
        });
    natives.class("jdk/internal/misc/VM").add(
        "getNanoTimeAdjustment",
        "(J)J",
        nano_time_adjustment,
    );
    natives.class("jdk/internal/perf/Perf").add("highResCounter", "()J", elapsed).add(
        "highResFrequency",
        "()J",
        |_: &mut Vm| Ok(NANOS_PER_SECOND),
    );
}
