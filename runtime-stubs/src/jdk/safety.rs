//! What the JDK's classes promise to the threads that share their objects.

use execution::Safety;
use vm::{Class, Method, Origin, Vm};

/// These only carry out the accesses that their callers ask for.
const PLUMBING: [&str; 16] = [
    "java/lang/invoke/DirectMethodHandle",
    "java/lang/invoke/Invokers",
    "java/lang/invoke/LambdaForm",
    "java/lang/invoke/VarHandle",
    "java/lang/reflect/Array",
    "java/lang/reflect/Field",
    "java/util/concurrent/atomic/Atomic",
    "jdk/internal/heddle/Copies",
    "jdk/internal/heddle/FieldAccess",
    "jdk/internal/misc/ScopedMemoryAccess",
    "jdk/internal/misc/Unsafe",
    "jdk/internal/reflect/MethodHandle",
    "jdk/internal/reflect/Unsafe",
    "jdk/internal/util/ArraysSupport",
    "jdk/internal/util/Preconditions",
    "sun/misc/Unsafe",
];

/// What lies in these is safe for threads or immutable, and may race on purpose.
const SAFE: [&str; 33] = [
    "com/sun/",
    "java/io/",
    "java/lang/",
    "java/math/",
    "java/net/Inet",
    "java/net/URI",
    "java/net/URL",
    "java/nio/channels/",
    "java/nio/charset/",
    "java/nio/file/",
    "java/security/",
    "java/text/DateFormatSymbols",
    "java/text/DecimalFormatSymbols",
    "java/time/",
    "java/util/Currency",
    "java/util/Hashtable",
    "java/util/Locale",
    "java/util/Properties",
    "java/util/Random",
    "java/util/ResourceBundle",
    "java/util/ServiceLoader",
    "java/util/Stack",
    "java/util/TimeZone",
    "java/util/Timer",
    "java/util/UUID",
    "java/util/Vector",
    "java/util/jar/",
    "java/util/logging/",
    "java/util/regex/Pattern",
    "java/util/zip/ZipFile",
    "javax/management/",
    "jdk/",
    "sun/",
];

/// The exceptions among those.
const UNSAFE: [&str; 4] = [
    "java/lang/AbstractStringBuilder",
    "java/lang/Iterable",
    "java/lang/StringBuilder",
    "java/lang/StringLatin1",
];

/// These read and fill the arrays, builders and collections of their callers. The bytes of a string
/// are never shared.
const LENDING: [&str; 6] = [
    "java/io/ByteArray",
    "java/io/InputStream",
    "java/io/OutputStream",
    "java/io/PrintStream",
    "java/lang/String",
    "java/util/Formatter",
];

pub fn safety(class: &Class) -> Safety {
    let is_in = |prefixes: &[&str]| prefixes.iter().any(|it| class.name.starts_with(it));
    if is_in(&PLUMBING) {
        Safety::Plumbing
    } else if class.name.starts_with("java/util/concurrent/") {
        Safety::Concurrent
    } else if is_in(&LENDING) && !is_in(&UNSAFE) {
        Safety::Lending
    } else if matches!(class.origin, Origin::Support) || is_in(&SAFE) && !is_in(&UNSAFE) {
        Safety::ThreadSafe
    } else {
        Safety::Unsafe
    }
}

pub fn borrows_collection(method: &Method) -> bool {
    ["(Ljava/util/Collection;", "(Ljava/util/Map;"]
        .iter()
        .any(|it| method.descriptor.starts_with(it))
}

/// Whether the user's code has itself asked for the weak compare-and-set that is being made. A
/// method such as `updateAndGet` tries again by itself.
pub fn is_direct_weak_update(vm: &Vm) -> bool {
    let mut callers = vm.frames().map(|place| place.method);
    let caller =
        callers.find(|it| !it.class.is_system || !it.name.starts_with("weakCompareAndSet"));
    caller.is_some_and(|it| it.class.acts_for_user())
}
