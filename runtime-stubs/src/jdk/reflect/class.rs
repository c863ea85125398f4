//! `java.lang.Class`, apart from its members and its nesting.

use classfile::descriptor::{self, BasicType};
use classfile::{ClassFile, access};
use jvm::{ANY_DESCRIPTOR, ClassRef, LoaderId, Mode, Natives, Origin, Outcome, Ref, Trap, Vm};

use super::class_loader::delegates_down;
use super::{CLASSES, attribute_bytes, class_array, new_instance, optional_mirror, signature};

fn for_name(vm: &mut Vm, name: Ref, initialize: bool, loader: Ref) -> Outcome<Ref> {
    let name = vm.text(name.non_null()?);
    let missing = |name: &str| Trap::raise("java/lang/ClassNotFoundException", name);
    let internal = name.replace('.', "/");
    if name.contains('/') {
        return Err(missing(&name));
    }
    if descriptor::check_class(&internal).is_err() || internal.split('/').any(str::is_empty) {
        return Err(missing(&internal));
    }
    if let Some(class) = vm.find_loaded_class(loader, &internal)? {
        if initialize {
            vm.initialize(class)?;
        }
        return Ok(vm.mirror(class));
    }
    let element = descriptor::class_name(name.trim_start_matches('['));
    Err(match vm.loader_id(loader) {
        LoaderId::BOOT => missing(&internal),
        id if id.is_built_in() && !delegates_down(vm, id, &element.replace('.', "/")) => {
            missing(element)
        }
        _ => {
            let element = vm.new_string(element);
            CLASSES.call_and_retry(vm, "load", &[loader, element])
        }
    })
}

fn primitive_class(vm: &mut Vm, name: Ref) -> Outcome<Ref> {
    let name = vm.text(name.non_null()?);
    match BasicType::PRIMITIVES.into_iter().find(|primitive| primitive.keyword() == name) {
        Some(primitive) => Ok(vm.mirror(vm.basic_class(primitive))),
        None => Err(Trap::raise("java/lang/ClassNotFoundException", name)),
    }
}

fn init_name(vm: &mut Vm, this: Ref) -> Outcome<Ref> {
    let class = vm.mirrored_class(this);
    let mut name = class.java_name();
    // Since JDK 21 only the suffix tells the lambdas of a class apart.
    if matches!(class.origin, jvm::Origin::Generated { .. })
        && vm.jdk_release() >= 21
        && let (Some(marker), Some(suffix)) = (name.rfind("$$Lambda$"), name.rfind('/'))
    {
        name.replace_range(marker + "$$Lambda".len()..suffix, "");
    }
    let name = vm.literal(&name);
    if !vm.is_searching() {
        vm.set(this, "name", name);
    }
    Ok(name)
}

/// During a search the cache is not kept, as if its soft reference were cleared at once.
fn new_reflection_data(vm: &mut Vm) -> Outcome<Ref> {
    if !vm.is_searching() {
        return Err(Trap::original());
    }
    new_instance(vm, "java/lang/Class$ReflectionData")
}

fn superclass(vm: &mut Vm, this: Ref) -> Outcome<Ref> {
    let class = vm.mirrored_class(this);
    Ok(optional_mirror(vm, class.superclass.filter(|_| !class.is_interface())))
}

fn is_assignable_from(vm: &mut Vm, this: Ref, other: Ref) -> Outcome<bool> {
    Ok(vm.mirrored_class(other.non_null()?).is_subtype_of(vm.mirrored_class(this)))
}

/// Spares every class with an `assert` the loader's lock, unless the program has set a status.
fn desired_assertion_status(vm: &mut Vm, this: Ref) -> Outcome<bool> {
    let loader = vm.get::<Ref>(this, "classLoader");
    if loader.is_null() {
        return Ok(false);
    }
    let statuses = vm.jdk_class("java/lang/ClassLoader")?.field_named("classAssertionStatus");
    let statuses = statuses.ok_or_else(Trap::original)?;
    vm.access_field(loader, statuses, Mode::Read)?;
    if vm.read_field(loader, statuses) == 0 { Ok(true) } else { Err(Trap::original()) }
}

/// The classes that the VM loads get their domain when it is first asked for.
fn protection_domain(vm: &mut Vm, this: Ref) -> Outcome<Ref> {
    let class = source_class(vm.mirrored_class(this));
    let (factory, location) = match &class.origin {
        Origin::ClassPath { entry } => ("defineFileDomain", entry.to_string_lossy()),
        Origin::Jdk { module } if class.loader != LoaderId::BOOT => {
            ("defineModuleDomain", (*module).into())
        }
        _ => return Ok(vm.table_get(&domain_key(class))),
    };
    let key = format!("domain {factory} {location}");
    let known = vm.table_get(&key);
    if !known.is_null() {
        return Ok(known);
    }
    let arguments = [vm.new_string(&key), vm.new_string(&location), vm.loader_of(class)];
    Err(CLASSES.call_and_retry(vm, factory, &arguments).as_one_step())
}

/// Since JDK 25 no native answers, but a field that the VM does not fill.
fn public_protection_domain(vm: &mut Vm, this: Ref) -> Outcome<Ref> {
    if vm.class_of(this).field_named("protectionDomain").is_none() {
        return Err(Trap::original());
    }
    let domain = protection_domain(vm, this)?;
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

fn signers(vm: &mut Vm, this: Ref) -> Outcome<Ref> {
    let signers = vm.table_get(&signers_key(vm.mirrored_class(this)));
    if signers.is_null() { Ok(signers) } else { vm.clone_object(signers) }
}

fn set_signers(vm: &mut Vm, this: Ref, signers: Ref) -> Outcome<()> {
    let class = vm.mirrored_class(this);
    if class.file.is_some() {
        vm.visible_step()?;
        vm.table_put(&signers_key(class), signers);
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
fn property<T>(of: fn(ClassRef) -> T) -> impl Fn(&mut Vm, Ref) -> Outcome<T> {
    move |vm, this| Ok(of(vm.mirrored_class(this)))
}

fn attribute(name: &'static str) -> impl Fn(&mut Vm, Ref) -> Outcome<Ref> {
    move |vm, this| {
        let file = vm.mirrored_class(this).file.as_ref();
        Ok(file.map_or(Ref::NULL, |file| attribute_bytes(vm, &file.attributes, name)))
    }
}

fn generic_signature(vm: &mut Vm, this: Ref) -> Outcome<Ref> {
    let class = vm.mirrored_class(this);
    Ok(class.file.as_ref().map_or(Ref::NULL, |file| signature(vm, class, &file.attributes)))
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
        .add("isPrimitive", "()Z", property(|class| class.is_primitive()))
        .add("isInterface", "()Z", property(|class| class.is_interface()))
        .add("isHidden", "()Z", property(|class| class.is_hidden()))
        .add("getModifiers", "()I", property(|class| i32::from(class.modifiers())))
        .add("getClassAccessFlagsRaw0", "()I", property(access_flags))
        .add("getClassFileVersion0", "()I", |vm: &mut Vm, this: Ref| {
            Ok(file_version(vm.mirrored_class(this), vm.jdk_release()))
        })
        .add("isInstance", ANY_DESCRIPTOR, |vm: &mut Vm, this: Ref, object: Ref| {
            Ok(vm.is_instance(object, vm.mirrored_class(this)))
        })
        .add("isAssignableFrom", ANY_DESCRIPTOR, is_assignable_from)
        .add("getSuperclass", ANY_DESCRIPTOR, superclass)
        .add("getInterfaces0", ANY_DESCRIPTOR, |vm: &mut Vm, this: Ref| {
            class_array(vm, &vm.mirrored_class(this).interfaces)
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
        |vm: &mut Vm, class: Ref| {
            let class = vm.mirrored_class(class);
            vm.initialize(class)?;
            Ok(class.declared_method("<clinit>", "()V").is_some())
        },
    );
}
