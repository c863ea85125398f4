//! Logback reads the clock for every event. That would make it part of every state, so that a loop
//! which logs and sleeps had no end of states.
//!
//! Its times are [stamps](execution::Checking::stamp_time) instead, for as long as they go only to the console.

use execution::{Assumption, checking};
use vm::{Context, Ref};

use crate::os::is_console_unseen;
use crate::table::invalidation::Invalidation::CallIf;
use crate::table::methods::{all_of, of};
use crate::table::roles::{LOG_ENCODER, LOGGER, STAMP_COPIER, STAMPER, is_called_by};
use crate::table::{Model, receiver};

const APPENDER: &str = "ch/qos/logback/core/OutputStreamAppender";
const EVENT: &str = "ch/qos/logback/classic/spi/LoggingEvent";
const CONTEXT: &str = "ch/qos/logback/core/ContextBase";
const CONTEXT_VIEW: &str = "ch/qos/logback/classic/spi/LoggerContextVO";
const STATUS: &str = "ch/qos/logback/core/status/StatusBase";
const ESCAPES: &str = "the time is not merely copied, or encoded for the console";

pub static UNREAD_STAMPS: Model = Model::of_checker(
    Assumption::UNREAD_STAMPS,
    "Nobody looks at one of Logback's time stamps, so those made during the search \
     need no clock.",
)
.invalidated_by(&[
    CallIf(of(EVENT, "getTimeStamp getInstant getNanoseconds"), lets_time_escape, ESCAPES),
    CallIf(of(CONTEXT, "getBirthTime"), lets_time_escape, ESCAPES),
    CallIf(of(CONTEXT_VIEW, "getBirthTime"), lets_time_escape, ESCAPES),
    CallIf(of(STATUS, "getTimestamp getDate"), lets_time_escape, ESCAPES),
    CallIf(
        of(APPENDER, "subAppend"),
        is_text_seen,
        "the text can reach the program or the outcomes",
    ),
])
.invalidated_through(|cx| checking(cx).read_time_stamps())
.roles(&[
    (STAMPER, all_of(EVENT)),
    (STAMPER, all_of(CONTEXT)),
    (STAMPER, all_of(STATUS)),
    (STAMPER, all_of("ch/qos/logback/classic/util/ContextInitializer")),
    (STAMPER, all_of("ch/qos/logback/core/joran/GenericXMLConfigurator")),
    (STAMP_COPIER, all_of(CONTEXT_VIEW)),
    (STAMP_COPIER, all_of("ch/qos/logback/core/status/StatusUtil")),
    (LOGGER, all_of("ch/qos/logback/**")),
    (LOG_ENCODER, of(APPENDER, "subAppend")),
]);

fn lets_time_escape(cx: &mut Context, _arguments: &[u64]) -> bool {
    let mut logger = cx.frames().map(|place| place.method).take_while(|it| it.has_role(LOGGER));
    !is_called_by(cx, STAMP_COPIER) && !logger.any(|it| it.has_role(LOG_ENCODER))
}

fn is_text_seen(cx: &mut Context, arguments: &[u64]) -> bool {
    let stream: Ref = cx.raw_get(receiver(arguments), "outputStream");
    let is_console = !stream.is_null()
        && cx.class_of(stream).name.starts_with("ch/qos/logback/core/joran/spi/ConsoleTarget$");
    !(is_console && is_console_unseen(cx))
}
