//! The permits that interrupts and the JDK's own waits leave behind.
//!
//! Such a permit ends the thread's next `park` at once. The JDK parks in loops that look again at
//! what they wait for, so the permits are left out until other code parks.

use execution::rules;
use vm::{Context, Outcome, Ref};

use super::classes::LOCK_SUPPORT;
use crate::table::Model;
use crate::table::invalidation::Invalidation;
use crate::table::invalidation::Invalidation::Hazard;
use crate::table::methods::of;

pub static UNPARKED: Model =
    Model::new("no-direct-parks", "Only the JDK parks, so nobody can tell a stray permit.")
        .invalidated_by(&[PARKING, PARKING_UNSAFELY]);

pub static STRAY: Model = Model::always(
    "stray-permits",
    "Without `no-direct-parks`, an interrupt leaves a permit, and so may an atomic method that \
     had to wait.",
)
.never_invalidated("It adds schedules, and a trace that lacks it has none of them.");

/// A real wait uses a permit up or leaves one, and a wait without a queue does neither.
pub const PARKING: Invalidation =
    Hazard(of(LOCK_SUPPORT, "park parkNanos parkUntil"), is_direct, IS_DIRECT);
pub const PARKING_UNSAFELY: Invalidation =
    Hazard(of("sun/misc/Unsafe", "park"), is_direct, IS_DIRECT);

const IS_DIRECT: &str = "the caller is not the JDK";

fn is_direct(cx: &mut Context, _: &[u64]) -> bool {
    cx.frames().next().is_some_and(|caller| !caller.method.class.is_system)
}

fn are_left(cx: &mut Context) -> bool {
    !rules(cx).is_searching(cx) || !UNPARKED.holds(cx) && STRAY.holds(cx)
}

/// What HotSpot does once the flag is set. A waiting thread looks at that flag itself, and may be
/// on its way before the permit comes.
pub fn unpark_interrupted(cx: &mut Context, thread: Ref) -> Outcome<()> {
    if !are_left(cx) {
        return Ok(());
    }
    if thread != cx.current_thread() && rules(cx).is_searching(cx) {
        cx.end_region();
    }
    cx.unpark(thread)
}

/// A waiter joins a queue, looks once more and parks. If it is released in between, it gets through
/// without parking and keeps the permit. A region has no such gap, so there this is a choice.
pub fn park(cx: &mut Context, timeout: Option<u64>) -> Outcome<()> {
    let is_released = cx.status().has_permit && !cx.status().is_permit_stray;
    cx.park(timeout)?;
    let may_keep = is_released && cx.is_in_region() && rules(cx).is_searching(cx) && are_left(cx);
    if may_keep && cx.choose(2) == 1 {
        let status = cx.status_mut();
        (status.has_permit, status.is_permit_stray) = (true, true);
    }
    Ok(())
}
