//! The JDK's lazily filled caches, for locales, reflection and the like.
//!
//! They are safe for threads, and a program cannot tell who filled one. So each lookup runs
//! atomically, and not in hundreds of transitions. `WarmUps.java` fills the large ones before a
//! search.

use execution::rules;
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Trap};

const LOOKUPS: &[(&str, &[&str])] = &[
    (
        "java/lang/Class",
        &[
            "annotationData",
            "enumConstantDirectory",
            "getCanonicalName",
            "getConstructor0",
            "getDeclaredConstructor",
            "getDeclaredConstructors",
            "getDeclaredField",
            "getDeclaredFields",
            "getDeclaredMethod",
            "getDeclaredMethods",
            "getEnumConstantsShared",
            "getField0",
            "getMethod0",
            "getPackage",
            "getSimpleName",
            "privateGetPublicFields",
            "privateGetPublicMethods",
        ],
    ),
    ("java/lang/reflect/Executable", &["declaredAnnotations"]),
    ("java/lang/reflect/Field", &["declaredAnnotations"]),
    ("java/lang/reflect/Proxy", &["getProxyConstructor"]),
    ("java/nio/charset/Charset", &["lookup"]),
    ("java/security/MessageDigest", &["getInstance"]),
    ("java/text/DateFormatSymbols", &["getInstance", "getInstanceRef", "initializeData"]),
    ("java/text/DecimalFormatSymbols", &["getInstance", "initialize", "initializeCurrency"]),
    ("java/text/NumberFormat", &["getInstance"]),
    ("java/time/ZoneId", &["of"]),
    ("java/time/ZoneOffset", &["ofTotalSeconds"]),
    ("java/time/format/DateTimeTextProvider", &["findStore"]),
    ("java/time/zone/ZoneRules", &["findTransitionArray"]),
    ("java/util/Calendar", &["createCalendar", "setWeekCountData"]),
    ("java/util/Currency", &["getInstance"]),
    ("java/util/Locale", &["getFormatLocale", "getDisplayLocale", "getInstance"]),
    ("java/util/ResourceBundle", &["getBundleImpl"]),
    ("java/util/TimeZone", &["getTimeZone", "setDefaultZone"]),
    ("java/util/logging/Logger", &["demandLogger"]),
    ("jdk/internal/loader/BuiltinClassLoader", &["findResource", "findResources"]),
    ("sun/util/locale/provider/LocaleProviderAdapter", &["forType", "getAdapter"]),
    ("sun/util/locale/provider/LocaleServiceProviderPool", &["getLocalizedObjectImpl", "getPool"]),
];

fn look_up(cx: &mut Context) -> Outcome<()> {
    Err(if rules(cx).is_searching(cx) { Trap::original().atomically() } else { Trap::original() })
}

pub fn register(natives: &mut Natives) {
    for (class, methods) in LOOKUPS {
        let mut class = natives.class(class);
        for method in *methods {
            class.add(method, ANY_DESCRIPTOR, look_up);
        }
    }
}
