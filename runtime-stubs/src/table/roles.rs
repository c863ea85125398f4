//! What a native may know of its callers. The table says which methods have each role.

use vm::{Role, Vm};

/// The loop in which a pool's worker takes tasks.
pub const WORKER_LOOP: Role = Role(0);
/// It makes the attempts of a thread that is joining a synchronizer's queue, or is in it.
pub const QUEUEING: Role = Role(1);
/// It calls an operation again on a native's behalf, and then lingers.
pub const LINGERING_WRAPPER: Role = Role(2);
/// It calls a condition's real wait on a native's behalf.
pub const CONDITION_WRAPPER: Role = Role(3);
/// A wait on a condition that returns the time which is left.
pub const RETURNS_TIME_LEFT: Role = Role(4);
/// It asks for the number of processors only to decide how long to spin.
pub const SPINNER: Role = Role(5);
/// It waits for an executor to end, and wakes once a day only to wait again.
pub const EXECUTOR_CLOSE: Role = Role(6);
/// It describes a pool only for the message of a rejection.
pub const REJECTION: Role = Role(7);
/// It searches a transfer queue for a partner.
pub const TRANSFER: Role = Role(8);
/// It passes an operation on to a concurrent map.
pub const MAP_INTERNALS: Role = Role(9);
/// It reads another thread's interrupt flag only to spare a second interrupt.
pub const SPARES_INTERRUPTS: Role = Role(10);
/// Nobody tests whether the locks that it takes are held.
pub const NEVER_TESTS_LOCKS: Role = Role(11);
/// It reads the clock for its deadline only after others can see it wait.
pub const READS_DEADLINE_LATE: Role = Role(12);
/// It starts a thread that serves only the garbage collector.
pub const CLEANER: Role = Role(13);
/// It takes the time only to seed a generator.
pub const SEEDER: Role = Role(14);
/// It takes the time only for something that the program cannot tell from a constant.
pub const IGNORES_TIME: Role = Role(15);
/// It reads the clock on its caller's behalf.
pub const RELAYS_TIME: Role = Role(16);
/// It only stores the time, or compares it with another stamp.
pub const STAMPER: Role = Role(17);
/// It hands a stamp on only to what guards its reading too, or sorts by it.
pub const STAMP_COPIER: Role = Role(18);
/// It is part of a logging library.
pub const LOGGER: Role = Role(19);
/// It turns an event into text, for a destination that has been checked.
pub const LOG_ENCODER: Role = Role(20);
/// It starts the shutdown hooks, and waits for them.
pub const HOOK_RUNNER: Role = Role(22);
/// It keeps the proxy classes that it has made.
pub const PROXY_CACHE: Role = Role(23);
/// It compares what it reads of the clock only with what its own thread reads during the same wait.
pub const TIMES_OWN_WAIT: Role = Role(24);
/// It waits until a time that the program has given.
pub const AWAITS_DATE: Role = Role(25);
/// An interrupt ends its wait for a synchronizer.
pub const INTERRUPTIBLE: Role = Role(26);
/// It waits for the readers of a read-write lock as well.
pub const WRITER: Role = Role(27);
/// It may work on a map that the program has given it.
pub const USES_GIVEN_MAPS: Role = Role(28);
/// It takes a worker's next task from its pool's queue.
pub const TASK_FETCH: Role = Role(29);

/// Whether the method that has called the running native has a role.
pub fn is_called_by(vm: &Vm, role: Role) -> bool {
    is_called_within(vm, 1, role)
}

/// Whether one of the innermost `depth` frames has a role.
pub fn is_called_within(vm: &Vm, depth: usize, role: Role) -> bool {
    vm.frames().take(depth).any(|place| place.method.has_role(role))
}

/// Whether a method with a role has led to the running native through the JDK's code alone.
pub fn is_working_for(vm: &Vm, role: Role) -> bool {
    let mut library = vm.frames().map(|place| place.method).take_while(|it| it.class.is_system);
    library.any(|method| method.has_role(role))
}
