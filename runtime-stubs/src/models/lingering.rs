//! The support class `Lingering`. [`execution::Checking::linger_on`] says what it is for.

use execution::checking;
use vm::{ANY_DESCRIPTOR, Context, Mode, Natives, Outcome, Ref, Trap, Vm};

use super::classes::{HASH_MAP, POOL, SKIP_LIST};
use super::{counters, shutdown};
use crate::support::Support;

pub(super) const LINGERING: Support = Support("jdk/internal/heddle/Lingering");

/// Hands a native over to the method of this name, which calls it again and then lingers.
pub(super) fn wrap(vm: &Vm, name: &str, arguments: &[u64]) -> Trap {
    LINGERING.method(vm, name).map_or_else(|trap| trap, |it| Trap::tail_call(it, arguments))
}

fn leave_region(cx: &mut Context, subject: Ref) -> Outcome<()> {
    Err(LINGERING.tail_call(cx, "outsideStep", &[subject]).outside_region())
}

fn linger(cx: &mut Context, subject: Ref) -> Outcome<()> {
    let (field, mode) = match cx.class_of(subject).extends(POOL) {
        true => (shutdown::mark(cx, subject), Mode::Read),
        false => (counters::first_of_sum(cx, subject), Mode::Write),
    };
    checking(cx).linger_on(subject, field, mode)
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
