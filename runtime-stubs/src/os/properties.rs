//! The system properties that the JDK starts with.

use std::env;
use std::path::Path;

use vm::{Context, Environment, Launch, Natives, Outcome, Ref};

use super::environment::{locale_name, user_name_and_home};
use super::launch::{directory, is_for_boot};

const RAW: &str = "jdk/internal/util/SystemProps$Raw";

/// Keys and values in turn. Of two with one key, the later counts.
fn vm_properties(cx: &mut Context) -> Outcome<Ref> {
    let launch = cx.launch();
    let own = [
        ("java.home", &*text(launch.jdk.home())),
        ("java.library.path", "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"),
        ("sun.boot.library.path", &text(&launch.jdk.home().join("lib"))),
        ("sun.java.launcher", "SUN_STANDARD"),
        ("java.vm.specification.name", "Java Virtual Machine Specification"),
        ("java.vm.specification.vendor", "Oracle Corporation"),
        ("java.vm.specification.version", &launch.jdk.release().to_string()),
        ("java.vm.name", "Heddle 64-Bit VM"),
        ("java.vm.vendor", "Heddle"),
        ("java.vm.version", launch.jdk.version()),
        ("java.vm.info", "interpreted mode"),
        ("jdk.debug", "release"),
    ];
    let given: Vec<_> = if cx.defers_launch() {
        launch.properties.iter().filter(|it| is_for_boot(&it.0)).cloned().collect()
    } else {
        [&of_command(launch)[..], &launch.properties].concat()
    };
    let given = given.iter().map(|(key, value)| (key.as_str(), value.as_str()));
    let all = own.into_iter().chain(jdk_settings(cx.jdk_release()).iter().copied()).chain(given);
    Ok(cx.new_strings(&all.flat_map(<[&str; 2]>::from).map(String::from).collect::<Vec<_>>()))
}

/// What `java` would take from its command line, apart from `-D`.
pub(super) fn of_command(launch: &Launch) -> [(String, String); 2] {
    let class_path: Vec<String> = launch.class_path.entries().iter().map(|it| text(it)).collect();
    let command = [std::slice::from_ref(&launch.main_class), &launch.arguments].concat();
    [
        ("java.class.path".into(), class_path.join(":")),
        ("sun.java.command".into(), command.join(" ")),
    ]
}

/// These make reflection call its natives and generate no classes.
fn jdk_settings(release: u16) -> &'static [(&'static str, &'static str)] {
    const NO_INFLATION: (&str, &str) = ("sun.reflect.inflationThreshold", "2147483647");
    match release {
        ..=17 => &[NO_INFLATION],
        18..=21 => &[NO_INFLATION, ("jdk.reflect.useDirectMethodHandle", "false")],
        _ => &[("jdk.reflect.useNativeAccessorOnly", "true")],
    }
}

/// The platform's properties but for the working directory, by the names of their positions.
pub(super) fn of_host(environment: &Environment) -> Vec<(&'static str, String)> {
    let (display, format) =
        (Locale::of(environment, "LC_MESSAGES"), Locale::of(environment, "LC_CTYPE"));
    let (user, home) = user_name_and_home(environment);
    let version = crate::system::kernel_version();
    let values = [
        ("display_language", &*display.language),
        ("display_country", &display.country),
        ("format_language", &format.language),
        ("format_country", &format.country),
        ("file_encoding", "UTF-8"),
        ("native_encoding", "UTF-8"),
        ("sun_jnu_encoding", "UTF-8"),
        ("file_separator", "/"),
        ("path_separator", ":"),
        ("line_separator", "\n"),
        ("java_io_tmpdir", "/tmp"),
        ("os_name", "Linux"),
        ("os_arch", if cfg!(target_arch = "x86_64") { "amd64" } else { env::consts::ARCH }),
        ("os_version", &version),
        ("sun_arch_data_model", "64"),
        ("sun_cpu_endian", "little"),
        ("sun_io_unicode_encoding", "UnicodeLittle"),
        ("user_home", &home),
        ("user_name", &user),
    ];
    let known =
        values.into_iter().filter(|&(name, value)| !value.is_empty() || name == "os_version");
    known.map(|(name, value)| (name, value.to_owned())).collect()
}

/// Each release has its own positions, which the class holds in constants.
fn platform_properties(cx: &mut Context) -> Outcome<Ref> {
    let raw = cx.jdk_class(RAW)?;
    let length = cx.raw_get_static(raw, "FIXED_LENGTH");
    let array = cx.new_array(cx.jdk_class("java/lang/String")?, length)?;
    let mut values = vec![("user_dir", directory(cx)?)];
    values.extend(
        of_host(&cx.launch().environment)
            .into_iter()
            .map(|(name, value)| (name, cx.new_string(&value))),
    );
    for (name, value) in values {
        let constant = format!("_{name}_NDX");
        if raw.field_named(&constant).is_some() {
            let position = cx.raw_get_static::<i32>(raw, &constant);
            cx.raw_set_element(array, position as usize, value);
        }
    }
    Ok(array)
}

struct Locale {
    language: String,
    country: String,
}

impl Locale {
    /// As `java` derives it from the environment, for a category of `setlocale`.
    fn of(environment: &Environment, category: &str) -> Self {
        let name = match locale_name(environment, category) {
            "C" | "POSIX" => "en_US",
            name => name.split(['.', '@']).next().unwrap_or(name),
        };
        let (language, country) = name.split_once('_').unwrap_or((name, ""));
        let language = if language == "C" { "en" } else { language };
        Self { language: language.to_owned(), country: country.to_owned() }
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

pub fn register(natives: &mut Natives) {
    natives.class(RAW).add("vmProperties", "()[Ljava/lang/String;", vm_properties).add(
        "platformProperties",
        "()[Ljava/lang/String;",
        platform_properties,
    );
}
