//! Log4j 2 counts the events that are being logged, so that it can wait for them before it stops
//! the appenders. Each count would be a place to switch.

use vm::{Context, Native, Trap};

use crate::table::Model;
use crate::table::atomicity::Rule::Custom;
use crate::table::invalidation::Invalidation::CallIf;
use crate::table::methods::{all_of, of};
use crate::table::roles::HOOK_RUNNER;

const COUNTER: &str = "org/apache/logging/log4j/core/config/AwaitCompletionReliabilityStrategy";

pub static STOPPED_ALONE: Model = Model::new(
    "log4j-counts",
    "Log4j 2 is not stopped or configured anew while another thread could be logging.",
)
.rules(&[Custom(of(COUNTER, "beforeLogEvent afterLogEvent"), count, "without a switch")])
.invalidated_by(&[CallIf(
    of(COUNTER, "waitForCompletion"),
    has_company,
    "another thread is alive, and does more than wait for the shutdown hooks",
)])
.roles(&[(HOOK_RUNNER, all_of("java/lang/ApplicationShutdownHooks"))]);

fn count() -> Native {
    Box::new(|cx, _| {
        Err(if STOPPED_ALONE.holds(cx) { Trap::original().unobserved() } else { Trap::original() })
    })
}

fn has_company(cx: &mut Context, _arguments: &[u64]) -> bool {
    let others = cx.living_numbers().map(usize::from).filter(|&it| it != cx.running.thread);
    others
        .map(|it| cx.stack_of(it))
        .any(|it| !it.places().any(|it| it.method.has_role(HOOK_RUNNER)))
}
