//! The support class `Lingering`. [`Vm::linger_on`] says what it is for.

use jvm::{ANY_DESCRIPTOR, Mode, Natives, Outcome, Ref, Trap, Vm};

use super::classes::{HASH_MAP, POOL, SKIP_LIST};
use super::{counters, thread_pool};
use crate::support::Support;

pub(super) const LINGERING: Support = Support("jdk/internal/heddle/Lingering");

/// Hands a native over to the method of this name, which calls it again and then lingers.
pub(super) fn wrap(vm: &Vm, name: &str, arguments: &[u64]) -> Trap {
    LINGERING.method(vm, name).map_or_else(|trap| trap, |it| Trap::tail_call(it, arguments))
}

fn leave_region(vm: &mut Vm, subject: Ref) -> Outcome<()> {
    Err(LINGERING.tail_call(vm, "outsideStep", &[subject]).apart_from_step())
}

fn linger(vm: &mut Vm, subject: Ref) -> Outcome<()> {
    match vm.class_of(subject).extends(POOL) {
        true => vm.linger_on(subject, thread_pool::shutdown_mark(vm)?, Mode::Read),
        false => vm.linger_on(subject, counters::first_of_sum(vm, subject), Mode::Write),
    }
}

pub fn register(natives: &mut Natives) {
    natives
        .class(LINGERING.0)
        .forward("addToHashMap", ANY_DESCRIPTOR, [HASH_MAP, "addCount", "(JI)V"])
        .forward("addToSkipList", ANY_DESCRIPTOR, [SKIP_LIST, "addCount", "(J)V"])
        .forward("handToPool", ANY_DESCRIPTOR, [POOL, "execute", "(Ljava/lang/Runnable;)V"])
        .add("leaveStep", ANY_DESCRIPTOR, leave_region)
        .add("linger", ANY_DESCRIPTOR, linger);
}
