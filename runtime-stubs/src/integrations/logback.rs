//! Logback reads the clock for every event. That would make it part of every state, so that a loop
//! which logs and sleeps had no end of states.
//!
//! Its times are [stamps](Vm::stamp_time) instead, for as long as they go only to the console.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Trap, Vm};

use crate::os::is_console_unseen;

const APPENDER: &str = "ch/qos/logback/core/OutputStreamAppender";
const EVENT: &str = "ch/qos/logback/classic/spi/LoggingEvent";
const CONTEXT: &str = "ch/qos/logback/core/ContextBase";
const CONTEXT_VIEW: &str = "ch/qos/logback/classic/spi/LoggerContextVO";
const STATUS: &str = "ch/qos/logback/core/status/StatusBase";

/// These only store the time, or compare it with that of a status.
const STAMPERS: [&str; 5] = [
    EVENT,
    CONTEXT,
    STATUS,
    "ch/qos/logback/classic/util/ContextInitializer",
    "ch/qos/logback/core/joran/GenericXMLConfigurator",
];

const GETTERS: [(&str, &[&str]); 4] = [
    (EVENT, &["getTimeStamp", "getInstant", "getNanoseconds"]),
    (CONTEXT, &["getBirthTime"]),
    (CONTEXT_VIEW, &["getBirthTime"]),
    (STATUS, &["getTimestamp", "getDate"]),
];

/// These hand a time on only to what has a getter above, or sort statuses by it.
const COPIERS: [&str; 2] = [CONTEXT_VIEW, "ch/qos/logback/core/status/StatusUtil"];

/// Whether the running thread reads the clock for one of Logback's stamps.
pub fn is_stamping(vm: &Vm) -> bool {
    let mut callers = vm.frames().map(|place| place.method.class);
    let caller = callers.find(|class| !class.name.starts_with("java/time/"));
    caller.is_some_and(|class| STAMPERS.contains(&class.name) && !class.is_user_code)
}

fn get_time(vm: &mut Vm) -> Outcome<()> {
    let mut callers = vm.frames().map(|place| place.method).peekable();
    let is_copied = callers.peek().is_some_and(|it| COPIERS.contains(&it.class.name));
    // Where that text goes, `append` has seen.
    let is_encoded = (callers.take_while(|it| it.class.name.starts_with("ch/qos/logback/")))
        .any(|method| method.class.name == APPENDER && method.name == "subAppend");
    if !is_copied && !is_encoded {
        vm.read_time_stamps()?;
    }
    Err(Trap::original())
}

fn append(vm: &mut Vm, appender: Ref) -> Outcome<()> {
    let stream: Ref = vm.get(appender, "outputStream");
    let is_console = !stream.is_null()
        && vm.class_of(stream).name.starts_with("ch/qos/logback/core/joran/spi/ConsoleTarget$");
    if !is_console || !is_console_unseen(vm)? {
        vm.read_time_stamps()?;
    }
    Err(Trap::original())
}

pub fn register(natives: &mut Natives) {
    for (class, getters) in GETTERS {
        for getter in getters {
            natives.class(class).add(getter, ANY_DESCRIPTOR, get_time);
        }
    }
    natives.class(APPENDER).add("subAppend", ANY_DESCRIPTOR, append);
}
