//! The number of processors, and the carriers of virtual threads.

use execution::checking;
use vm::{Context, Launch, Natives, Outcome, Ref, Vm};

use super::common_pool::POOL;
use crate::jdk::callers::Caller;
use crate::table::roles::{SPINNER, is_called_by};

/// They pass the number on, or make a pool of that size.
const RELAYS: [&str; 3] = [POOL, "java/util/concurrent/Executors", "sun/management/"];

/// `Runtime.availableProcessors`. The JDK's other uses only tune its thread-safe classes.
pub fn available_processors(cx: &mut Context) -> Outcome<i32> {
    let caller = cx.top().body.method;
    let count = if is_called_by(cx, SPINNER) {
        1
    } else if (caller.class.name, caller.descriptor) == (POOL, "(B)V") {
        // This makes the common pool, which is no use of it.
        checking(cx).processor_count()
    } else if Caller::direct(cx, 0).is_program()
        || RELAYS.iter().any(|it| caller.class.name.starts_with(it))
            && Caller::nearest(cx).is_program()
    {
        checking(cx).processors()?
    } else {
        cx.launch().processors
    };
    Ok(count as i32)
}

/// Whether the thread is a virtual one that keeps its carrier while it waits with a monitor held.
pub fn can_pin(vm: &Vm, thread: Ref) -> bool {
    (19..24).contains(&vm.jdk_release()) && is_virtual(vm, thread)
}

/// Without continuations, the JDK makes a virtual thread of this class.
pub fn is_virtual(vm: &Vm, thread: Ref) -> bool {
    vm.class_of(thread).name == "java/lang/ThreadBuilders$BoundVirtualThread"
}

pub fn fixed_carriers(launch: &Launch) -> Option<u32> {
    property(launch, "jdk.virtualThreadScheduler.parallelism")?.parse().ok().filter(|&it| it > 0)
}

pub(super) fn property<'a>(launch: &'a Launch, key: &str) -> Option<&'a str> {
    launch.properties.iter().rfind(|it| it.0 == key).map(|it| it.1.as_str())
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/Runtime").add("availableProcessors", "()I", available_processors);
}
