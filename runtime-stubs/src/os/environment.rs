//! The program's surroundings: its variables, user, locale and time zone.

use std::fs;

use vm::{ANY_DESCRIPTOR, Context, Environment, Natives, Outcome, Ref};

use crate::system::{OsStrExt, group_id, is_locale_installed, user_id};

pub const USERS: &str = "/etc/passwd";
pub const GROUPS: &str = "/etc/group";
const ID_COLUMN: usize = 2;

/// The columns of the entry for a number in [`USERS`] or [`GROUPS`]. The name comes first.
pub fn account(list: &str, id: u32) -> Option<Vec<String>> {
    find_account(list, ID_COLUMN, &id.to_string())
}

/// The number for a name in [`USERS`] or [`GROUPS`].
pub fn account_named(list: &str, name: &str) -> Option<u32> {
    find_account(list, 0, name)?.get(ID_COLUMN)?.parse().ok()
}

fn find_account(list: &str, column: usize, wanted: &str) -> Option<Vec<String>> {
    let text = fs::read_to_string(list).ok()?;
    let line = text.lines().find(|line| line.split(':').nth(column) == Some(wanted))?;
    Some(line.split(':').map(str::to_owned).collect())
}

/// The name and home folder of the user, or `?` as `java` has it.
pub fn user_name_and_home(environment: &Environment) -> (String, String) {
    match account(USERS, user_id()).filter(|entry| entry.len() > 5) {
        Some(entry) => (entry[0].clone(), entry[5].clone()),
        None => {
            ["USER", "HOME"].map(|name| environment.variable(name).unwrap_or("?").to_owned()).into()
        }
    }
}

/// The locale for a category such as `LC_CTYPE`. It is `C` if the one asked for is not installed.
pub fn locale_name<'a>(environment: &'a Environment, category: &str) -> &'a str {
    let mut settings =
        ["LC_ALL", category, "LANG"].into_iter().filter_map(|it| environment.variable(it));
    let name = settings.find(|name| !name.is_empty());
    name.filter(|name| is_locale_installed(name) || is_on_locale_path(environment, name))
        .unwrap_or("C")
}

/// The C library searches only the `LOCPATH` of this process, which may not be the program's.
fn is_on_locale_path(environment: &Environment, name: &str) -> bool {
    let directory = environment.working_directory.clone().unwrap_or_default();
    let mut folders = environment.variable("LOCPATH").into_iter().flat_map(|it| it.split(':'));
    folders.any(|folder| directory.join(folder).join(name).join("LC_CTYPE").is_file())
}

/// Names and values in turn, sorted, so that the shell's order leaves no mark.
fn variables(cx: &mut Context) -> Outcome<Ref> {
    let variables = &cx.launch().environment.variables;
    let texts = variables.iter().flat_map(|(name, value)| [name, value]);
    let arrays: Vec<Ref> = texts.map(|text| cx.new_byte_array(text.as_bytes())).collect();
    let bytes = cx.jdk_class("[B")?;
    Ok(cx.new_reference_array(bytes, &arrays))
}

fn time_zone(cx: &mut Context) -> Outcome<Ref> {
    let linked = || {
        let target = fs::read_link("/etc/localtime").ok()?;
        Some(target.to_str()?.split_once("zoneinfo/")?.1.to_owned())
    };
    let zone = (cx.launch().environment.variable("TZ").filter(|zone| !zone.is_empty()))
        .map(str::to_owned)
        .or_else(linked)
        .or_else(|| fs::read_to_string("/etc/timezone").ok())
        .unwrap_or_else(|| "GMT".to_owned());
    Ok(cx.new_string(zone.trim().trim_start_matches(':').trim_start_matches("posix/")))
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/ProcessEnvironment").add("environ", "()[[B", variables);
    natives
        .class("java/util/TimeZone")
        .add("getSystemTimeZoneID", ANY_DESCRIPTOR, time_zone)
        // For a zone that the JDK does not know. It then takes GMT.
        .ignore("getSystemGMTOffsetID", ANY_DESCRIPTOR);
    let ids: [(_, fn() -> u32); 4] =
        [("getuid", user_id), ("geteuid", user_id), ("getgid", group_id), ("getegid", group_id)];
    for (name, id) in ids {
        natives
            .class("jdk/internal/misc/VM")
            .add(name, "()J", move |_: &mut Context| Ok(i64::from(id())));
    }
    // The program has no terminal, and no container to measure.
    natives
        .class("java/io/Console")
        .ignore("istty", "()Z")
        .ignore("ttyStatus", "()I")
        .ignore("encoding", ANY_DESCRIPTOR);
    natives.class("jdk/internal/platform/CgroupMetrics").ignore("isUseContainerSupport", "()Z");
}
