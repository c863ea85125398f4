//! The daemons that a test leaves behind. On a real JVM they live on while other tests run, so the
//! last other thread does not end the execution while one of them waits for a deadline.
//!
//! One that counts or reads the clock never repeats a state. So they meet only a number of deadlines,
//! and a proof that has left one out says so.

use execution::{MAX_DAEMON_DEADLINES, Premise, checking, rules};
use vm::{Blocker, ClassRef, Context, Outcome, Thread, Timer, Vm};

use super::holdings::held_objects;
use super::rest::has_company;
use crate::facts::TASKS;

/// A library's housekeeper does the same each time, and every round costs states.
const DEADLINES_OF_LIBRARIES: i32 = 2;

/// For the last thread that is no daemon. Returns when the execution is to end.
pub fn await_daemons(cx: &mut Context) -> Outcome<()> {
    if !rules(cx).has_test_ended(cx) || !has_company(cx) {
        return Ok(());
    }
    // A daemon that can move does so on another schedule, which then comes here again.
    if sleepers(cx).next().is_none() {
        // It may also spin until some time has come.
        if cx.state.clock.has_been_read {
            checking(cx).rules.notes.premises.insert(Premise::Daemons);
        }
        return Ok(());
    }
    if checking(cx).has_only_housekeepers() {
        return Ok(());
    }
    let met = checking(cx).count_daemon_deadlines()?;
    if met < DEADLINES_OF_LIBRARIES
        || met < MAX_DAEMON_DEADLINES && sleepers(cx).any(|it| works_for_user(cx, it))
    {
        return Err(cx.block_on(Blocker::Sleep));
    }
    checking(cx).rules.notes.premises.insert(Premise::Daemons);
    Ok(())
}

fn sleepers(vm: &Vm) -> impl Iterator<Item = &Thread> {
    vm.state.threads.iter().filter(|it| it.status.timer != Timer::None)
}

/// Whether it is in the user's code, or holds a task of the user's.
fn works_for_user(vm: &Vm, thread: &Thread) -> bool {
    let interfaces = Vec::from_iter(TASKS.iter().filter_map(|it| vm.jdk_class(it).ok()));
    let is_task = |class: ClassRef| {
        class.acts_for_user() && interfaces.iter().any(|&it| class.is_subtype_of(it))
    };
    thread.stack.places().any(|it| it.method.class.is_user_code)
        || !held_objects(vm, &thread.stack, is_task).is_empty()
}
