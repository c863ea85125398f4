//! What the rules of an execution need to know of the JDK and the libraries around it.

use execution::Facts;
use vm::{Class, FieldRef, Origin};

use crate::catalog;
use crate::integrations::{assertions, jpf};
use crate::jdk::chance::{self, common_pool, processors};
use crate::jdk::safety;
use crate::jdk::threads::waits;
use crate::models::{counters, inner_locks, ownership, parking};

pub const TASKS: &[&str] = &["java/lang/Runnable", "java/util/concurrent/Callable"];

pub const FACTS: Facts = Facts {
    is_harmless,
    is_not_thread_safe,
    passes_races_on,
    acts_for_caller,
    safety: safety::safety,
    borrows_collection: safety::borrows_collection,
    is_direct_weak_update: safety::is_direct_weak_update,
    is_in_addition: counters::is_in_addition,
    is_read_raw,
    is_watched_raw,
    is_mutator,
    synchronizer: ownership::synchronizer,
    awaited_field: parking::awaited_field,
    parks_interruptibly: ownership::parks_interruptibly,
    is_held_in_passing: inner_locks::is_held_in_passing,
    is_direct_wait: waits::is_direct,
    can_pin: processors::can_pin,
    fixed_carriers: processors::fixed_carriers,
    is_internal,
    on_more_processors: common_pool::enlarge,
    on_new_seed: chance::use_seed,
    unlocked: catalog::assumption_named,
    on_branching: jpf::counters::blur,
    test_framework: "JUnit",
    runs_tasks: |class| class.name.starts_with("java/util/concurrent/"),
    task_interfaces: TASKS,
    test_assertion: assertions::classify,
};

/// Whether the JDK writes this field without a lock even where the program shares or changes
/// nothing.
fn is_harmless(field: FieldRef, holder: &Class) -> bool {
    // These views are made lazily, and it does no harm if two threads each make one.
    const VIEWS: [&str; 5] = ["keySet", "values", "entrySet", "navigableKeySet", "descendingMap"];
    // Two cache their size, and the third takes the positions that no caller has asked for.
    const HOLDERS: [&str; 3] = [
        "java/util/TreeMap$AscendingSubMap$AscendingEntrySetView",
        "java/util/TreeMap$DescendingSubMap$DescendingEntrySetView",
        "java/text/DontCareFieldPosition",
    ];
    field.class.is_system
        && (field.is_static()
            || VIEWS.contains(&field.name.trim_end_matches("View"))
            || HOLDERS.contains(&holder.name))
}

/// Classes of the JDK that are documented as unsafe for threads, or that only help such classes.
/// Any other library class may race on purpose.
fn is_not_thread_safe(class: &Class) -> bool {
    const PACKAGES: [&str; 4] = ["java/util", "java/util/regex", "java/text", "java/nio"];
    const HELPERS: [&str; 10] = [
        "java/util/zip/Adler32",
        "java/util/zip/CRC32",
        "java/lang/AbstractStringBuilder",
        "java/lang/StringBuilder",
        "java/lang/String",
        "java/lang/StringLatin1",
        "java/lang/StringUTF16",
        "java/lang/Integer",
        "java/lang/Long",
        "java/lang/Iterable",
    ];
    // These are safe for threads, and cache or read values without a lock.
    const SAFE: [&str; 15] = [
        "java/util/Hashtable",
        "java/util/Vector",
        "java/util/Locale",
        "java/util/TimeZone",
        "java/util/Currency",
        "java/util/ResourceBundle",
        "java/util/Properties",
        "java/util/Random",
        "java/util/Timer",
        "java/util/UUID",
        "java/util/ImmutableCollections",
        "java/util/Formatter",
        "java/util/regex/Pattern",
        "java/text/DecimalFormatSymbols",
        "java/text/DateFormatSymbols",
    ];
    let outer = class.name.split('$').next().unwrap_or(class.name);
    class.is_system
        && (HELPERS.contains(&outer) || PACKAGES.contains(&class.package()))
        && !SAFE.iter().any(|safe| outer.starts_with(safe))
}

fn passes_races_on(class: &Class) -> bool {
    matches!(class.package(), "java/lang/invoke" | "java/lang/reflect" | "sun/misc")
        || class.package().starts_with("jdk/internal/")
        || class.name.starts_with("java/util/concurrent/atomic/Atomic")
}

fn acts_for_caller(class: &Class) -> bool {
    const PACKAGES: [&str; 6] = [
        "java/lang/invoke",
        "java/lang/reflect",
        "java/util/concurrent/atomic",
        "jdk/internal/misc",
        "jdk/internal/reflect",
        "sun/misc",
    ];
    PACKAGES.contains(&class.package())
}

fn is_internal(class: &Class) -> bool {
    const EXPORTED: [&str; 2] = ["sun/misc", "sun/reflect"];
    let package = class.package();
    matches!(class.origin, Origin::Jdk { .. })
        && (package.starts_with("sun/") || package.contains("/internal"))
        && !EXPORTED.contains(&package)
}

fn is_read_raw(field: FieldRef) -> bool {
    let package = field.class.package();
    package == "java/lang/ref" || package.starts_with("java/util/concurrent")
}

fn is_watched_raw(class: &Class) -> bool {
    const WATCHED: [&str; 7] = [
        "java/util/concurrent/",
        "java/lang/Thread",
        "java/lang/VirtualThread",
        "java/lang/ref/",
        "java/nio/channels/",
        "sun/nio/ch/",
        "jdk/internal/vm/",
    ];
    // Their models, if they have any, are only atomic regions of the real code.
    const EXCEPTED: [&str; 4] = [
        "java/util/concurrent/atomic/",
        "java/util/concurrent/Concurrent",
        "java/util/concurrent/CopyOnWrite",
        "java/lang/ThreadLocal",
    ];
    let is_among = |prefixes: &[&str]| prefixes.iter().any(|it| class.name.starts_with(it));
    is_among(&WATCHED) && !is_among(&EXCEPTED)
}

fn is_mutator(name: &str) -> bool {
    const VERBS: &str = "accumulate acquire add append arraycopy clear compareAnd complete compute \
        countDown decrement delete drain fill getAnd increment insert interrupt lazySet merge next \
        offer poll pop push put release remove replace reset retain set shuffle sort take update \
        weakCompareAnd write";
    let mut rests = VERBS.split(' ').filter_map(|verb| name.strip_prefix(verb));
    rests.any(|rest| !rest.starts_with(char::is_lowercase))
}
