//! The common `ForkJoinPool`, which has one worker fewer than there are processors.
//!
//! Many programs make it and never use it, as JUnit does before any test. So only a use is an
//! occasion, and a pool that was made for fewer processors is enlarged before the first.

use execution::checking;
use vm::{ClassRef, Context, Natives, Outcome, Ref, Value, Vm};

use super::processors::property;
use crate::jdk::callers::Caller;
use crate::table::methods::{Methods, of};

pub const POOL: &str = "java/util/concurrent/ForkJoinPool";
const FUTURE: &str = "java/util/concurrent/CompletableFuture";
const PUBLISHER: &str = "java/util/concurrent/SubmissionPublisher";
const STREAM_TASK: &str = "java/util/stream/AbstractTask";

/// The system property that sets its size.
const PARALLELISM: &str = "java.util.concurrent.ForkJoinPool.common.parallelism";

type IsUse = fn(&mut Vm, Ref) -> bool;

/// Each use, with what tells from its first argument that it is one. Before JDK 25, a future and a
/// publisher start a thread for each task in place of a pool of one.
const USES: [(Methods, IsUse); 7] = [
    (of(POOL, "createWorker()Z"), is_common),
    (of(POOL, "getParallelism()I"), |vm, pool| {
        Caller::direct(vm, 0).is_program() && is_common(vm, pool)
    }),
    (of(POOL, "getCommonPoolParallelism()I"), |vm, _| Caller::served(vm).is_program()),
    (
        of(
            FUTURE,
            "defaultExecutor \
             delayedExecutor(JLjava/util/concurrent/TimeUnit;)Ljava/util/concurrent/Executor; \
             runAsync(Ljava/lang/Runnable;)Ljava/util/concurrent/CompletableFuture; \
             supplyAsync(Ljava/util/function/Supplier;)Ljava/util/concurrent/CompletableFuture;",
        ),
        |_, _| true,
    ),
    (of(FUTURE, "screenExecutor"), is_common),
    (of(PUBLISHER, "<init>()V"), |_, _| true),
    (of(STREAM_TASK, "getLeafTarget"), |vm, _| {
        !vm.class_of(vm.current_thread()).extends("java/util/concurrent/ForkJoinWorkerThread")
    }),
];

fn is_common(vm: &mut Vm, pool: Ref) -> bool {
    initialized(vm, POOL).is_some_and(|class| pool == vm.raw_get_static(class, "common"))
}

/// See [`execution::Facts::on_more_processors`]. It changes what the initialisers have derived from
/// their number.
pub fn enlarge(vm: &mut Vm, processors: u32) {
    let Some(class) = initialized(vm, POOL) else { return };
    if has_preset_size(vm) {
        return;
    }
    let (pool, workers) = (vm.raw_get_static::<Ref>(class, "common"), processors as i32 - 1);
    if class.field_named("parallelism").is_some() {
        vm.raw_set(pool, "parallelism", workers);
    } else {
        enlarge_on_17(vm, pool, workers);
    }
    for (class, field, value) in [
        (POOL, "COMMON_PARALLELISM", workers.to_register()),
        (FUTURE, "USE_COMMON_POOL", true.to_register()),
        (FUTURE, "ASYNC_POOL", pool.to_register()),
        (PUBLISHER, "ASYNC_POOL", pool.to_register()),
        (STREAM_TASK, "LEAF_TARGET", (4 * workers).to_register()),
    ] {
        if let Some(field) = initialized(vm, class).and_then(|it| it.field_named(field)) {
            let mirror = vm.mirror(field.class);
            vm.raw_write(mirror, field, value);
        }
    }
}

/// There the size is the low half of `mode`. It has been subtracted from the low half of `bounds`,
/// and from both counts in the high half of `ctl`.
fn enlarge_on_17(vm: &mut Vm, pool: Ref, workers: i32) {
    let mode = vm.raw_get::<i32>(pool, "mode");
    let added = workers - (mode & 0xffff);
    let lower = |bits: i64, shift: u32| {
        let count = (bits >> shift).wrapping_sub(added.into()) & 0xffff;
        bits & !(0xffff << shift) | count << shift
    };
    let (bounds, counts) = (vm.raw_get::<i32>(pool, "bounds"), vm.raw_get(pool, "ctl"));
    vm.raw_set(pool, "mode", mode + added);
    vm.raw_set(pool, "bounds", lower(bounds.into(), 0) as i32);
    vm.raw_set(pool, "ctl", lower(lower(counts, 32), 48));
}

fn initialized(vm: &Vm, name: &str) -> Option<ClassRef> {
    vm.jdk_class(name).ok().filter(|&class| vm.is_initialized(class))
}

/// The program may have set the property itself.
fn has_preset_size(vm: &mut Vm) -> bool {
    let system = initialized(vm, "java/lang/System").expect("the JDK has started");
    let properties = vm.raw_get_static(system, "props");
    let table = vm.raw_get::<Ref>(vm.raw_get(properties, "map"), "table");
    let bins = if table.is_null() { Vec::new() } else { vm.raw_elements::<Ref>(table) };
    let non_null = |node: Ref| Some(node).filter(|it| !it.is_null());
    let chain =
        |first| std::iter::successors(non_null(first), |&it| non_null(vm.raw_get(it, "next")));
    let mut keys = bins.into_iter().flat_map(chain).map(|node| vm.raw_get::<Ref>(node, "key"));
    keys.any(|key| vm.is_instance(key, vm.program.core().string) && vm.text(key) == PARALLELISM)
}

/// They go in front of the models' natives, so those must have been added.
pub fn add_guards(natives: &mut Natives) {
    for (methods, is_use) in USES {
        let guard = move |cx: &mut Context, arguments: &[u64]| -> Outcome<()> {
            let first = arguments.first().map_or(Ref::NULL, |&it| Ref::from_register(it));
            if is_use(cx, first) && property(cx.launch(), PARALLELISM).is_none() {
                checking(cx).processors()?;
            }
            Ok(())
        };
        for (name, descriptor) in methods.signatures() {
            natives.class(methods.class).guard(name, descriptor, guard);
        }
    }
}
