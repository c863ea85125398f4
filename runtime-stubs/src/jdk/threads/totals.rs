//! How many threads there are and have been, as `ThreadMXBean` tells it.

use execution::checking;
use vm::{Context, Natives, Outcome, Ref, Vm};

use super::thread::platform_threads;
use crate::models::classes::THREAD_BEAN;
use crate::table::Model;
use crate::table::invalidation::Invalidation::Call;
use crate::table::methods::of;

const MANAGEMENT: &str = "sun/management/VMManagementImpl";

pub static UNREAD: Model = Model::always(
    "unread-thread-totals",
    "Nobody asks how many threads there have been, so no state needs those counts.",
)
.invalidated_by(&[
    Call(of(MANAGEMENT, "getTotalThreadCount getPeakThreadCount")),
    Call(of(THREAD_BEAN, "resetPeakThreadCount0")),
]);

/// The key of how many threads have started, and of the most that were alive at once.
const TOTALS: &str = "thread totals";

/// For a thread that has just been started.
pub fn count_start(cx: &mut Context, thread: Ref) {
    if UNREAD.holds(cx) {
        return;
    }
    let (alive, [started, peak]) = (platform_threads(cx), totals(cx));
    if alive.contains(&thread) {
        // The peak depends on which threads have ended.
        checking(cx).announce_late_read();
        set_totals(cx, [started + 1, peak.max(alive.len() as i64)]);
    }
}

/// At first there is the main thread.
fn totals(vm: &Vm) -> [i64; 2] {
    match vm.table_get(TOTALS) {
        Ref::NULL => [1, 1],
        totals => [0, 1].map(|position| vm.raw_element(totals, position)),
    }
}

fn set_totals(vm: &mut Vm, totals: [i64; 2]) {
    let totals = vm.new_array_from(&totals);
    vm.table_put(TOTALS, totals);
}

fn look<T>(cx: &mut Context, at: impl FnOnce(&mut Vm) -> T) -> Outcome<T> {
    checking(cx).see_threads()?;
    Ok(at(cx))
}

fn count_daemons(vm: &mut Vm) -> i32 {
    let numbers = platform_threads(vm).into_iter().filter_map(|it| vm.thread_number(it));
    numbers.filter(|&it| vm.state.threads[it].status.is_daemon).count() as i32
}

pub fn register(natives: &mut Natives) {
    natives
        .class(MANAGEMENT)
        .add("getLiveThreadCount", "()I", |cx: &mut Context| {
            look(cx, |vm| platform_threads(vm).len() as i32)
        })
        .add("getDaemonThreadCount", "()I", |cx: &mut Context| look(cx, count_daemons))
        .add("getTotalThreadCount", "()J", |cx: &mut Context| look(cx, |vm| totals(vm)[0]))
        .add("getPeakThreadCount", "()I", |cx: &mut Context| look(cx, |vm| totals(vm)[1] as i32));
    natives.class(THREAD_BEAN).add("resetPeakThreadCount0", "()V", |cx: &mut Context| {
        look(cx, |vm| set_totals(vm, [totals(vm)[0], platform_threads(vm).len() as i64]))
    });
}
