//! Tells for whom a native works. What the JDK or a test framework does for its own ends, such as
//! keeping a pool's workers in a `HashSet`, gives no occasion for a perturbation.

use vm::{Class, MethodRef, Vm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    User,
    Library,
    /// The JDK, JUnit or Mockito.
    Platform,
}

/// The packages whose classes only compute what their caller asks for.
const RELAYING_PACKAGES: [&str; 8] = [
    "java/util",
    "java/util/concurrent/atomic",
    "java/util/function",
    "java/util/random",
    "java/util/stream",
    "java/lang/ref",
    "java/math",
    "jdk/internal/util/random",
];

/// The classes among those that have caches or queues of their own, by the starts of their names.
const SERVICES: [&str; 7] = [
    "java/util/Calendar",
    "java/util/Currency",
    "java/util/Locale",
    "java/util/ResourceBundle",
    "java/util/ServiceLoader",
    "java/util/Time",
    "java/util/PropertyResourceBundle",
];

/// Other classes that relay, by the starts of their names.
const RELAYS: [&str; 18] = [
    "java/util/concurrent/Concurrent",
    "java/util/concurrent/CopyOnWrite",
    "java/util/concurrent/ThreadLocalRandom",
    "java/lang/AbstractStringBuilder",
    "java/lang/Iterable",
    "java/lang/Math",
    "java/lang/Object",
    "java/lang/StrictMath",
    "java/lang/String",
    "java/lang/reflect/Method",
    "java/io/Print",
    "java/text/MessageFormat",
    "jdk/internal/heddle/Invocation",
    "jdk/internal/heddle/Printing",
    "jdk/internal/util/ArraysSupport",
    "org/junit/jupiter/api/AssertIterableEquals",
    "org/junit/jupiter/api/Assertions",
    "org/mockito/internal/creation/bytebuddy/MockMethodInterceptor$ForHashCode",
];

impl Caller {
    /// Whoever gets what the running native returns, or what collections, streams and strings make
    /// of that.
    pub fn served(vm: &Vm) -> Self {
        let mut is_in_stream = false;
        for method in vm.frames().map(|place| place.method) {
            match Self::of_method(method) {
                // A worker has no frame of the code that made the parallel stream.
                Self::Platform
                    if is_in_stream && method.class.name.ends_with("/CountedCompleter") =>
                {
                    return Self::User;
                }
                Self::Platform if relays(method) => {
                    is_in_stream |= method.class.name.starts_with("java/util/stream/")
                }
                caller => return caller,
            }
        }
        Self::Platform
    }

    /// Whoever has called into the JDK, however deep the running native lies in it.
    pub fn nearest(vm: &Vm) -> Self {
        let mut methods = vm.frames().map(|place| place.method);
        let nearest = methods.find(|it| !it.class.is_system || it.name == "<clinit>");
        nearest.map_or(Self::Platform, Self::of_method)
    }

    /// Whoever has called the running native, or with `skip` one of the methods that led to it.
    pub fn direct(vm: &Vm, skip: usize) -> Self {
        vm.frames().nth(skip).map_or(Self::Platform, |place| Self::of_method(place.method))
    }

    pub fn is_program(self) -> bool {
        self != Self::Platform
    }

    fn of_method(method: MethodRef) -> Self {
        match method.class {
            class if class.is_platform() => Self::Platform,
            class if class.is_user_code || class.is_generated_for_user() => Self::User,
            // JUnit's failures are of these classes, which hash the values that they show.
            class if class.name.starts_with("org/opentest4j/") => Self::Platform,
            _ => Self::Library,
        }
    }
}

fn relays(method: MethodRef) -> bool {
    let class: &Class = method.class;
    let is_among = |starts: &[&str]| starts.iter().any(|start| class.name.starts_with(start));
    method.name != "<clinit>"
        && (class.is_hidden()
            || RELAYING_PACKAGES.contains(&class.package()) && !is_among(&SERVICES)
            || is_among(&RELAYS))
}
