//! Logback and Log4j 2 read the clock for every event. That would make it part of every state, so that a loop
//! which logs and sleeps had no end of states.
//!
//! Their times are [stamps](execution::Checking::stamp_time) instead, for as long as they go only to the console.

use execution::{Assumption, checking};
use vm::{Context, Ref};

use crate::os::{is_console_unseen, is_standard_stream};
use crate::table::invalidation::Invalidation::CallIf;
use crate::table::methods::{all_of, of};
use crate::table::roles::{LOG_ENCODER, LOGGER, RELAYS_TIME, STAMP_COPIER, STAMPER, is_called_by};
use crate::table::{Model, receiver};

const APPENDER: &str = "ch/qos/logback/core/OutputStreamAppender";
const EVENT: &str = "ch/qos/logback/classic/spi/LoggingEvent";
const CONTEXT: &str = "ch/qos/logback/core/ContextBase";
const CONTEXT_VIEW: &str = "ch/qos/logback/classic/spi/LoggerContextVO";
const STATUS: &str = "ch/qos/logback/core/status/StatusBase";
const LOG4J_APPENDER: &str = "org/apache/logging/log4j/core/appender/AbstractOutputStreamAppender";
const LOG4J_EVENT: &str = "org/apache/logging/log4j/core/impl/Log4jLogEvent";
const LOG4J_REUSED_EVENT: &str = "org/apache/logging/log4j/core/impl/MutableLogEvent";
const LOG4J_STATUS: &str = "org/apache/logging/log4j/status/StatusData";
const IS_SEEN: &str = "the text can reach the program or the outcomes";
const ESCAPES: &str = "the time is not merely copied, or encoded for the console";

pub static UNREAD_STAMPS: Model = Model::of_checker(
    Assumption::UNREAD_STAMPS,
    "Nobody looks at a time stamp of Logback's or Log4j's, so those made during the search \
     need no clock.",
)
.invalidated_by(&[
    CallIf(of(EVENT, "getTimeStamp getInstant getNanoseconds"), lets_time_escape, ESCAPES),
    CallIf(of(CONTEXT, "getBirthTime"), lets_time_escape, ESCAPES),
    CallIf(of(CONTEXT_VIEW, "getBirthTime"), lets_time_escape, ESCAPES),
    CallIf(of(STATUS, "getTimestamp getDate"), lets_time_escape, ESCAPES),
    CallIf(of(APPENDER, "subAppend"), is_text_seen, IS_SEEN),
    CallIf(of(LOG4J_EVENT, "getTimeMillis getInstant"), lets_time_escape, ESCAPES),
    CallIf(of(LOG4J_REUSED_EVENT, "getTimeMillis getInstant"), lets_time_escape, ESCAPES),
    CallIf(of(LOG4J_STATUS, "getTimestamp getInstant"), lets_time_escape, ESCAPES),
    CallIf(of(LOG4J_APPENDER, "append"), is_text_of_log4j_seen, IS_SEEN),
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
    (RELAYS_TIME, all_of("org/apache/logging/log4j/core/util/SystemClock")),
    (RELAYS_TIME, all_of("org/apache/logging/log4j/core/time/MutableInstant")),
    (STAMPER, all_of("org/apache/logging/log4j/core/impl/Log4jLogEvent*")),
    (STAMPER, all_of(LOG4J_REUSED_EVENT)),
    (STAMPER, all_of("org/apache/logging/log4j/status/*")),
    (STAMPER, all_of("org/apache/logging/log4j/core/LoggerContext")),
    (STAMPER, of("org/apache/logging/log4j/core/appender/DefaultErrorHandler", "<init>")),
    (STAMPER, all_of("org/apache/logging/log4j/core/config/plugins/util/PluginRegistry")),
    (STAMPER, all_of("org/apache/logging/log4j/core/util/WatchManager*")),
    (STAMPER, all_of("org/apache/logging/log4j/core/util/internal/instant/*")),
    (STAMP_COPIER, all_of("org/apache/logging/log4j/core/impl/Log4jLogEvent*")),
    (STAMP_COPIER, all_of(LOG4J_REUSED_EVENT)),
    (LOGGER, all_of("org/apache/logging/log4j/**")),
    (LOG_ENCODER, of(LOG4J_APPENDER, "append")),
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

fn is_text_of_log4j_seen(cx: &mut Context, arguments: &[u64]) -> bool {
    let manager: Ref = cx.raw_get(receiver(arguments), "manager");
    let has_stream = cx.class_of(manager).field_named("outputStream").is_some();
    let stream = if has_stream { cx.raw_get(manager, "outputStream") } else { Ref::NULL };
    let is_console = !stream.is_null()
        && match cx.class_of(stream).name.rsplit('/').next() {
            Some("ConsoleAppender$SystemOutStream" | "ConsoleAppender$SystemErrStream") => true,
            Some("CloseShieldOutputStream") => {
                is_standard_stream(cx, cx.raw_get(stream, "delegate"))
            }
            _ => false,
        };
    !(is_console && is_console_unseen(cx))
}
