//! Which races inside the JDK are the program's fault.

use jvm::{Class, FieldRef};

/// Whether the JDK writes this field without a lock even where the program shares or changes
/// nothing.
pub fn is_harmless(field: FieldRef, holder: &Class) -> bool {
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
pub fn is_not_thread_safe(class: &Class) -> bool {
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
