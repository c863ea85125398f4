//! `java.lang.Class`, apart from its members and its nesting.

use classfile::descriptor::{self, BasicType};
use classfile::{ClassFile, access};
use execution::rules;
use vm::{
    ANY_DESCRIPTOR, ClassRef, Context, LoaderId, Mode, Natives, Operation, Origin, Outcome, Ref,
    Touches, Trap,
};

use super::class_loader::delegates_down;
use super::{CLASSES, attribute_bytes, class_array, new_instance, optional_mirror, signature};

fn for_name(cx: &mut Context, name: Ref, initialize: bool, loader: Ref) -> Outcome<Ref> {
    let name = cx.text(name.non_null()?);
    let missing = |name: &str| Trap::raise("java/lang/ClassNotFoundException", name);
    let internal = name.replace('.', "/");
    if name.contains('/') {
        return Err(missing(&name));
    }
    if descriptor::check_class(&internal).is_err() || internal.split('/').any(str::is_empty) {
        return Err(missing(&internal));
    }
    if let Some(class) = cx.find_loaded_class(loader, &internal)? {
        if initialize {
            cx.initialize(class)?;
        }
        return Ok(cx.mirror(class));
    }
    let element = descriptor::class_name(name.trim_start_matches('['));
    Err(match cx.loader_id(loader) {
        LoaderId::BOOT => missing(&internal),
        id if id.is_built_in() && !delegates_down(cx, id, &element.replace('.', "/")) => {
            missing(element)
        }
        _ => {
            let element = cx.new_string(element);
            CLASSES.call_and_retry(cx, "load", &[loader, element])
        }
    })
}

fn primitive_class(cx: &mut Context, name: Ref) -> Outcome<Ref> {
    let name = cx.text(name.non_null()?);
    match BasicType::PRIMITIVES.into_iter().find(|primitive| primitive.keyword() == name) {
        Some(primitive) => {
            let class = cx.basic_class(primitive);
            Ok(cx.mirror(class))
        }
        None => Err(Trap::raise("java/lang/ClassNotFoundException", name)),
    }
}

fn init_name(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let class = cx.mirrored_class(this);
    let mut name = class.java_name();
    // Since JDK 21 only the suffix tells the lambdas of a class apart.
    if matches!(class.origin, Origin::Generated { .. })
        && cx.jdk_release() >= 21
        && let (Some(marker), Some(suffix)) = (name.rfind("$$Lambda$"), name.rfind('/'))
    {
        name.replace_range(marker + "$$Lambda".len()..suffix, "");
    }
    let name = cx.literal(&name);
    if !rules(cx).is_searching(cx) {
        cx.raw_set(this, "name", name);
    }
    Ok(name)
}

/// During a search the cache is not kept, as if its soft reference were cleared at once.
fn new_reflection_data(cx: &mut Context) -> Outcome<Ref> {
    if !rules(cx).is_searching(cx) {
        return Err(Trap::original());
    }
    new_instance(cx, "java/lang/Class$ReflectionData")
}

fn superclass(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let class = cx.mirrored_class(this);
    Ok(optional_mirror(cx, class.superclass.filter(|_| !class.is_interface())))
}

fn is_assignable_from(cx: &mut Context, this: Ref, other: Ref) -> Outcome<bool> {
    Ok(cx.mirrored_class(other.non_null()?).is_subtype_of(cx.mirrored_class(this)))
}

/// Spares every class with an `assert` the loader's lock, unless the program has set a status.
fn desired_assertion_status(cx: &mut Context, this: Ref) -> Outcome<bool> {
    let loader = cx.raw_get::<Ref>(this, "classLoader");
    if loader.is_null() {
        return Ok(false);
    }
    let statuses = cx.jdk_class("java/lang/ClassLoader")?.field_named("classAssertionStatus");
    let statuses = statuses.ok_or_else(Trap::original)?;
    cx.announce_field(loader, statuses, Mode::Read)?;
    if cx.raw_read(loader, statuses) == 0 { Ok(true) } else { Err(Trap::original()) }
}

/// The classes that the VM loads get their domain when it is first asked for.
fn protection_domain(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let class = source_class(cx.mirrored_class(this));
    let (factory, location) = match &class.origin {
        Origin::ClassPath { entry } => ("defineFileDomain", entry.to_string_lossy()),
        Origin::Jdk { module } if class.loader != LoaderId::BOOT => {
            ("defineModuleDomain", (*module).into())
        }
        _ => return Ok(cx.table_get(&domain_key(class))),
    };
    let key = format!("domain {factory} {location}");
    let known = cx.table_get(&key);
    if !known.is_null() {
        return Ok(known);
    }
    let arguments = [cx.new_string(&key), cx.new_string(&location), cx.loader_of(class)];
    Err(CLASSES.call_and_retry(cx, factory, &arguments).atomically())
}

/// Since JDK 25 no native answers, but a field that the VM does not fill.
fn public_protection_domain(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    if cx.class_of(this).field_named("protectionDomain").is_none() {
        return Err(Trap::original());
    }
    let domain = protection_domain(cx, this)?;
    if domain.is_null() { Err(Trap::original()) } else { Ok(domain) }
}

pub(super) fn domain_key(class: ClassRef) -> String {
    format!("domain {}", class.id)
}

/// The class whose file an array or a generated class goes back to.
fn source_class(class: ClassRef) -> ClassRef {
    match (&class.origin, class.component) {
        (Origin::Generated { host, .. }, _) => source_class(host),
        (_, Some(component)) => source_class(component),
        _ => class,
    }
}

fn signers(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let signers = cx.table_get(&signers_key(cx.mirrored_class(this)));
    if signers.is_null() { Ok(signers) } else { cx.clone_object(signers) }
}

fn set_signers(cx: &mut Context, this: Ref, signers: Ref) -> Outcome<()> {
    let class = cx.mirrored_class(this);
    if class.file.is_some() {
        cx.synchronize(Operation::Visible)?;
        cx.table_put(&signers_key(class), signers);
    }
    Ok(())
}

fn signers_key(class: ClassRef) -> String {
    format!("signers {}", class.id)
}

fn file_version(class: ClassRef, release: u16) -> i32 {
    const VERSION_OFFSET: u16 = 44;
    let version = |file: &ClassFile| (file.major_version, file.minor_version);
    let (major, minor) = class.file.as_ref().map_or((release + VERSION_OFFSET, 0), version);
    i32::from(minor) << 16 | i32::from(major)
}

/// The flags in the class file, which for a nested class are not its modifiers.
pub(super) fn access_flags(class: ClassRef) -> i32 {
    i32::from(class.access & !access::MODULE)
}

/// A native that depends on the class alone.
fn property<T>(of: fn(ClassRef) -> T) -> impl Fn(&mut Context, Ref) -> Outcome<T> {
    move |cx, this| Ok(of(cx.mirrored_class(this)))
}

/// For a native that asks only which class its receiver stands for.
fn reach_of_question(touches: &mut Touches, arguments: &[u64]) -> Option<()> {
    touches.read_class(vm::Value::from_register(arguments[0]))
}

fn attribute(name: &'static str) -> impl Fn(&mut Context, Ref) -> Outcome<Ref> {
    move |cx, this| {
        let file = cx.mirrored_class(this).file.as_ref();
        Ok(file.map_or(Ref::NULL, |file| attribute_bytes(cx, &file.attributes, name)))
    }
}

fn generic_signature(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let class = cx.mirrored_class(this);
    Ok(class.file.as_ref().map_or(Ref::NULL, |file| signature(cx, class, &file.attributes)))
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Class")
        .ignore("registerNatives", "()V")
        .add("forName0", ANY_DESCRIPTOR, for_name)
        .add("getPrimitiveClass", ANY_DESCRIPTOR, primitive_class)
        .add("initClassName", ANY_DESCRIPTOR, init_name)
        .add("newReflectionData", ANY_DESCRIPTOR, new_reflection_data)
        .add("isArray", "()Z", property(|class| class.is_array()))
        .reaching(reach_of_question)
        .add("isPrimitive", "()Z", property(|class| class.is_primitive()))
        .reaching(reach_of_question)
        .add("isInterface", "()Z", property(|class| class.is_interface()))
        .add("isHidden", "()Z", property(|class| class.is_hidden()))
        .add("getModifiers", "()I", property(|class| i32::from(class.modifiers())))
        .add("getClassAccessFlagsRaw0", "()I", property(access_flags))
        .add("getClassFileVersion0", "()I", |cx: &mut Context, this: Ref| {
            Ok(file_version(cx.mirrored_class(this), cx.jdk_release()))
        })
        .add("isInstance", ANY_DESCRIPTOR, |cx: &mut Context, this: Ref, object: Ref| {
            Ok(cx.is_instance(object, cx.mirrored_class(this)))
        })
        .reaching(reach_of_question)
        .add("isAssignableFrom", ANY_DESCRIPTOR, is_assignable_from)
        .add("getSuperclass", ANY_DESCRIPTOR, superclass)
        .add("getInterfaces0", ANY_DESCRIPTOR, |cx: &mut Context, this: Ref| {
            let class = cx.mirrored_class(this);
            class_array(cx, &class.interfaces)
        })
        .add("getGenericSignature0", ANY_DESCRIPTOR, generic_signature)
        .add("getRawAnnotations", "()[B", attribute("RuntimeVisibleAnnotations"))
        .add("getRawTypeAnnotations", "()[B", attribute("RuntimeVisibleTypeAnnotations"))
        .add("desiredAssertionStatus", "()Z", desired_assertion_status)
        .add("desiredAssertionStatus0", ANY_DESCRIPTOR, property(|it| it.loader != LoaderId::BOOT))
        .add("getProtectionDomain0", ANY_DESCRIPTOR, protection_domain)
        .add("getProtectionDomain", ANY_DESCRIPTOR, public_protection_domain)
        .add("getSigners", ANY_DESCRIPTOR, signers)
        .add("setSigners", ANY_DESCRIPTOR, set_signers);

    natives.class("java/io/ObjectStreamClass").ignore("initNative", "()V").add(
        "hasStaticInitializer",
        ANY_DESCRIPTOR,
        |cx: &mut Context, class: Ref| {
            let class = cx.mirrored_class(class);
            cx.initialize(class)?;
            Ok(class.declared_method("<clinit>", "()V").is_some())
        },
    );
}
