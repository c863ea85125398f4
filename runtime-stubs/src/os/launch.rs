//! Keeps the program out of the boot, so that one booted JDK serves all programs.
//!
//! During a generic boot, the JDK is not told the working directory, the class path, the
//! command or the program's own properties. `Boot.applyLaunch` adds them afterwards.

use vm::{ANY_DESCRIPTOR, Context, Launch, Natives, Outcome, Ref, Trap};

use super::properties;

const CLASS_PATH: &str = "jdk/internal/loader/URLClassPath";

/// The boot reads no property whose name starts otherwise.
const JDK_PREFIXES: [&str; 12] = [
    "file.", "java.", "jdk.", "line.", "native.", "os.", "path.", "stderr.", "stdin.", "stdout.",
    "sun.", "user.",
];

/// Those of the JDK's properties that hold no secret, and cannot make the boot read a file, print a
/// warning or run the program's code.
const HARMLESS_PREFIXES: [&str; 16] = [
    "file.encoding",
    "java.awt.",
    "java.locale.",
    "java.net.prefer",
    "java.util.",
    "jdk.attach.",
    "jdk.virtualThreadScheduler.",
    "line.separator",
    "stderr.encoding",
    "stdout.encoding",
    "user.country",
    "user.language",
    "user.region",
    "user.script",
    "user.timezone",
    "user.variant",
];

/// See `Library::boot_key`.
pub fn boot_key(launch: &Launch) -> Option<String> {
    let settings: Vec<_> = launch.properties.iter().filter(|it| is_for_boot(&it.0)).collect();
    let are_harmless = settings.iter().all(|it| starts_with_any(&it.0, &HARMLESS_PREFIXES));
    let of_host = properties::of_host(&launch.environment);
    are_harmless.then(|| format!("{:?}", (launch.processors, of_host, settings)))
}

/// Whether a boot that defers the launch is given this property all the same.
pub(super) fn is_for_boot(name: &str) -> bool {
    starts_with_any(name, &JDK_PREFIXES)
}

fn starts_with_any(name: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}

/// The value of `user.dir`. The JDK keeps this very string in several places. A deferring boot gets
/// one without content, so that it fails if it looks inside.
pub(super) fn directory(cx: &mut Context) -> Outcome<Ref> {
    if cx.defers_launch() {
        let string = cx.jdk_class("java/lang/String")?;
        return Ok(cx.allocate(string));
    }
    let directory = cx.launch().environment.working_directory.as_deref().unwrap_or("/".as_ref());
    Ok(cx.new_string(&directory.to_string_lossy()))
}

fn fill_in_directory(cx: &mut Context, empty: Ref) -> Outcome<()> {
    let directory = directory(cx)?;
    let value = cx.raw_get::<Ref>(directory, "value");
    cx.raw_set(empty, "value", value);
    let coder = cx.raw_get::<i8>(directory, "coder");
    cx.raw_set(empty, "coder", coder);
    Ok(())
}

/// Keys and values in turn.
fn deferred_properties(cx: &mut Context) -> Outcome<Ref> {
    let launch = cx.launch();
    let given = launch.properties.iter().filter(|it| !is_for_boot(&it.0)).cloned();
    let all = properties::of_command(launch).into_iter().chain(given);
    Ok(cx.new_strings(&all.flat_map(<[String; 2]>::from).collect::<Vec<_>>()))
}

/// Without a class path the JDK would take the working directory. It skips an entry without a URL.
fn entry_url(cx: &mut Context) -> Outcome<Ref> {
    if cx.defers_launch() { Ok(Ref::NULL) } else { Err(Trap::original()) }
}

pub fn register(natives: &mut Natives) {
    natives.class(CLASS_PATH).add("toFileURL", ANY_DESCRIPTOR, entry_url);
    let loader = "jdk/internal/loader/BuiltinClassLoader";
    let set_class_path = [loader, "setClassPath", "(Ljdk/internal/loader/URLClassPath;)V"];
    natives
        .class("jdk/internal/heddle/Boot")
        .add("fillInDirectory", ANY_DESCRIPTOR, fill_in_directory)
        .add("deferredProperties", ANY_DESCRIPTOR, deferred_properties)
        .add("savedProperties", ANY_DESCRIPTOR, |cx: &mut Context| {
            let class = cx.jdk_class("jdk/internal/misc/VM")?;
            Ok(cx.raw_get_static::<Ref>(class, "savedProps"))
        })
        .forward(
            "constructClassPath",
            ANY_DESCRIPTOR,
            [CLASS_PATH, "<init>", "(Ljava/lang/String;Z)V"],
        )
        .forward("setClassPath", ANY_DESCRIPTOR, set_class_path);
}
