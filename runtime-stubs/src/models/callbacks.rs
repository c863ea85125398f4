//! The JDK's code that an atomic method runs on the program's objects.
//!
//! A region takes in all of the JDK that it calls. That is wrong for the `equals` of a list, which
//! another thread can change meanwhile, so a method that may call such code is not atomic. The
//! program's own code needs no such care, since no region takes it in.

use vm::frame_flags::ATOMIC;
use vm::{ClassRef, Ref, Role, Vm};

use super::lingering::LINGERING;
use crate::table::methods::{Methods, all_of};
use crate::table::roles::{MAP_INTERNALS, USES_GIVEN_MAPS};

pub const MAP_CALLERS: &[(Role, Methods)] = &[
    (MAP_INTERNALS, all_of("java/util/concurrent/Concurrent*")),
    (MAP_INTERNALS, all_of("java/util/Collections$*")),
    (MAP_INTERNALS, all_of("java/util/Abstract*")),
    (MAP_INTERNALS, all_of(LINGERING.0)),
    (USES_GIVEN_MAPS, all_of("java/util/**")),
    (USES_GIVEN_MAPS, all_of("java/lang/invoke/LambdaForm$*")),
    (USES_GIVEN_MAPS, all_of("jdk/internal/heddle/Invocation")),
    (USES_GIVEN_MAPS, all_of("jdk/internal/reflect/*")),
];

/// Whether the program may hold the map whose method is running. The JDK's own maps have keys that
/// never change, and nobody measures them.
pub(super) fn is_programs_map(vm: &Vm) -> bool {
    map_user(vm) != MapUser::Jdk
}

/// Who has called the running method of a map.
#[derive(PartialEq, Eq)]
pub(super) enum MapUser {
    Program,
    JdkForProgram,
    Jdk,
}

pub(super) fn map_user(vm: &Vm) -> MapUser {
    let mut frames = vm.running.stack.frames.iter().rev();
    let caller = frames.find(|it| !it.body.method.has_role(MAP_INTERNALS));
    match caller.filter(|it| it.body.method.class.is_system) {
        None => MapUser::Program,
        Some(it) if it.body.method.has_role(USES_GIVEN_MAPS) && it.flags & ATOMIC == 0 => {
            MapUser::JdkForProgram
        }
        Some(_) => MapUser::Jdk,
    }
}

/// Whether a region may hash the object, and compare it with others. It may be null.
pub(super) fn may_compare(vm: &Vm, object: Ref) -> bool {
    const METHODS: [(&str, &str); 3] = [
        ("equals", "(Ljava/lang/Object;)Z"),
        ("hashCode", "()I"),
        ("compareTo", "(Ljava/lang/Object;)I"),
    ];
    let compares = |class: ClassRef| {
        METHODS.iter().any(|(name, descriptor)| class.declared_method(name, descriptor).is_some())
    };
    object.is_null()
        || (vm.class_of(object).lineage())
            .find(|&class| class.is_system && (is_immutable(class) || compares(class)))
            .is_none_or(is_immutable)
}

/// Whether a region may call a function. One of the JDK's may do anything to its arguments.
pub(super) fn may_apply(vm: &Vm, function: Ref) -> bool {
    function.is_null() || !vm.class_of(function).is_system
}

/// Whether a region may find the place of `key` in a collection with this comparator, or none.
pub(super) fn may_sort(vm: &Vm, comparator: Ref, key: Ref) -> bool {
    const NATURAL: [&str; 3] = [
        "java/util/Comparators$NaturalOrderComparator",
        "java/util/Collections$ReverseComparator",
        "java/lang/String$CaseInsensitiveComparator",
    ];
    match comparator.is_null() || NATURAL.contains(&vm.class_of(comparator).name) {
        true => may_compare(vm, key),
        false => may_apply(vm, comparator),
    }
}

/// As far as the comparisons that the class itself declares can tell.
fn is_immutable(class: ClassRef) -> bool {
    const LANGUAGE: [&str; 13] = [
        "String",
        "Integer",
        "Long",
        "Object",
        "Enum",
        "Record",
        "Class",
        "Boolean",
        "Character",
        "Byte",
        "Short",
        "Float",
        "Double",
    ];
    const PREFIXES: [&str; 10] = [
        "java/io/File",
        "java/lang/reflect/",
        "java/math/Big",
        "java/net/Inet",
        "java/net/URI",
        "java/nio/charset/Charset",
        "java/time/",
        "java/util/Locale",
        "java/util/UUID",
        "sun/nio/fs/UnixPath",
    ];
    class.name.strip_prefix("java/lang/").is_some_and(|name| LANGUAGE.contains(&name))
        || PREFIXES.iter().any(|prefix| class.name.starts_with(prefix))
}
