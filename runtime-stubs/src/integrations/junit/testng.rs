//! What TestNG does for its own ends, and that would add threads or schedules to every test.

use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap};

use super::foreign::call_on;

/// TestNG 7.5 has moved these classes from the second package to the first.
pub(super) const INVOKERS: [&str; 2] = ["org/testng/internal/invokers", "org/testng/internal"];

/// TestNG's log would start the user's logging, with its threads and appenders, before any test.
fn logger(cx: &mut Context, _: Ref) -> Outcome<Ref> {
    let caller = cx.frames().next().map(|place| place.method.class);
    let Some(class) = caller.filter(|it| it.name == "org/testng/log4testng/Logger") else {
        return Err(Trap::original());
    };
    let silent = cx.load_type(class, "Lorg/slf4j/helpers/NOPLogger;")?;
    cx.initialize(silent)?;
    Ok(cx.raw_get_static(silent, "NOP_LOGGER"))
}

/// TestNG looks through its methods and its results with the common pool.
fn unless_called_by_testng(cx: &Context) -> Outcome<()> {
    let caller = cx.frames().next().map(|place| place.method.class);
    let is_testng = caller.is_some_and(|it| it.is_platform() && it.name.starts_with("org/testng/"));
    if is_testng { Ok(()) } else { Err(Trap::original()) }
}

/// TestNG 6 has the DTD of suite files in its jar, but would fetch it if a file names it by HTTPS.
fn resolve_entity(cx: &mut Context, handler: Ref, public_id: Ref, address: Ref) -> Outcome<Ref> {
    let knows_https = cx.class_of(handler).methods().iter().any(|it| it.name == "isUnsecuredUrl");
    if knows_https || address.is_null() || !cx.text(address).starts_with("https://testng.org/") {
        return Err(Trap::original());
    }
    let known = cx.new_string("http://testng.org/testng-1.0.dtd");
    call_on(cx, handler, "resolveEntity", &[public_id, known])
}

pub fn register(natives: &mut Natives) {
    let of_class = "(Ljava/lang/Class;)Lorg/slf4j/Logger;";
    natives.class("org/slf4j/LoggerFactory").add("getLogger", of_class, logger);
    natives.class("java/util/Collection").add(
        "parallelStream",
        ANY_DESCRIPTOR,
        |cx: &mut Context, collection: Ref| {
            unless_called_by_testng(cx)?;
            call_on::<Ref>(cx, collection, "stream", &[])
        },
    );
    natives.class("java/util/stream/AbstractPipeline").add(
        "parallel",
        ANY_DESCRIPTOR,
        |cx: &mut Context, stream: Ref| unless_called_by_testng(cx).map(|()| stream),
    );
    natives.class("org/testng/xml/TestNGContentHandler").add(
        "resolveEntity",
        ANY_DESCRIPTOR,
        resolve_entity,
    );
    for package in INVOKERS {
        // On the threads of a pool too, TestNG's code between two of the user's methods is atomic.
        let in_regions = |_: &mut Context, _: &[u64]| Err(Trap::original().as_framework_regions());
        let class = |name| format!("{package}/{name}").leak() as &str;
        natives
            .class(class("TestMethodWorker"))
            .add_raw("run", "()V", Box::new(in_regions))
            // Each invocation has its own time limit. That of the pool would cancel them in silence.
            .add("getTimeOut", "()J", |_: &mut Context, _: Ref| Ok(0_i64));
        natives.class(class("TestMethodWithDataProviderMethodWorker")).add_raw(
            "call",
            ANY_DESCRIPTOR,
            Box::new(in_regions),
        );
    }
}
