//! `java.lang.ClassLoader` and the built-in loaders.

use execution::checking;
use vm::{
    ANY_DESCRIPTOR, ClassRef, Context, Hidden, LoaderId, Mode, Natives, Origin, Outcome, Ref, Trap,
    Value, Vm,
};

use super::class::domain_key;
use super::module::module_for;
use super::{CLASSES, new_instance, object_array, optional_mirror};

/// The flags of `defineClass0`, from `MethodHandleNatives.Constants`.
const NESTMATE_CLASS: i32 = 1;
const HIDDEN_CLASS: i32 = 2;

/// A class that the program wants defined.
struct Request {
    loader: Ref,
    /// The name that the class must have, or null.
    name: Ref,
    bytes: Vec<u8>,
    domain: Ref,
    /// The class of the `Lookup` that asks.
    lookup: Option<ClassRef>,
    hidden: Option<Hidden>,
}

fn define(cx: &mut Context, request: Request) -> Outcome<Ref> {
    let Request { loader, name, bytes, domain, lookup, hidden } = request;
    let file = cx.parse_class(&bytes)?;
    let id = cx.loader_id(loader);
    if hidden.is_none() {
        let expected = (!name.is_null()).then(|| cx.text(name).replace('.', "/"));
        if let Some(expected) = expected.filter(|expected| expected != file.name) {
            let message = format!("{expected} (wrong name: {})", file.name);
            return Err(Trap::raise("java/lang/NoClassDefFoundError", message));
        }
        check_name_is_free(cx, loader, file.name)?;
    }
    if let Some((package, _)) = file.name.rsplit_once('/')
        && file.name.starts_with("java/")
        && id > LoaderId::PLATFORM
    {
        let message = format!("Prohibited package name: {}", package.replace('/', "."));
        return Err(Trap::raise("java/lang/SecurityException", message));
    }
    let module = match lookup.map(|class| cx.mirror(class)) {
        Some(mirror) => cx.raw_get(mirror, "module"),
        None => module_for(cx, loader, &file)?,
    };
    // Of two threads that define one name, the second fails.
    let is_seen = hidden.is_none() && (loader.is_null() || cx.is_shared(loader));
    checking(cx).ordered_if(is_seen)?;
    let class = cx.define_class(file, loader, module, hidden)?;
    cx.table_put(&domain_key(class), domain);
    Ok(cx.mirror(class))
}

/// HotSpot's answer would depend on whether the loader has happened to load its own class yet.
fn check_name_is_free(cx: &mut Context, loader: Ref, name: &str) -> Outcome<()> {
    let id = cx.loader_id(loader);
    match cx.find_loaded_class(loader, name)? {
        Some(class) if class.loader == id && !matches!(class.origin, Origin::Defined) => {
            Err(Trap::unsupported(format!("defining {class:?} in a loader that has its file")))
        }
        _ => Ok(()),
    }
}

fn read_bytes(cx: &mut Context, array: Ref, offset: i32, length: i32) -> Outcome<Vec<u8>> {
    let size = cx.array_length(array.non_null()?);
    let range = usize::try_from(offset).ok().zip(usize::try_from(length).ok());
    let range = range.map(|(start, length)| start..start + length).filter(|it| it.end <= size);
    let range =
        range.ok_or_else(|| Trap::raise_plain("java/lang/ArrayIndexOutOfBoundsException"))?;
    cx.announce_elements(array, range.clone(), Mode::Read)?;
    Ok(cx.raw_bytes(array)[range].to_vec())
}

fn define_in_loader(
    cx: &mut Context,
    loader: Ref,
    name: Ref,
    array: Ref,
    offset: i32,
    length: i32,
    domain: Ref,
) -> Outcome<Ref> {
    let bytes = read_bytes(cx, array, offset, length)?;
    define(cx, Request { loader, name, bytes, domain, lookup: None, hidden: None })
}

/// `Unsafe.defineClass0`, which takes the same in another order.
fn define_unsafely(cx: &mut Context, registers: &[u64]) -> Outcome<u64> {
    let [name, array, loader, domain] = [1, 2, 5, 6].map(|at| Ref::from_register(registers[at]));
    let [offset, length] = [3, 4].map(|at| i32::from_register(registers[at]));
    define_in_loader(cx, loader, name, array, offset, length, domain).map(Value::to_register)
}

/// `ClassLoader.defineClass0`.
fn define_through_lookup(cx: &mut Context, registers: &[u64]) -> Outcome<u64> {
    let [loader, lookup, name, array, domain, data] =
        [0, 1, 2, 3, 6, 9].map(|at| Ref::from_register(registers[at]));
    let [offset, length, flags] = [4, 5, 8].map(|at| i32::from_register(registers[at]));
    let initialize = bool::from_register(registers[7]);

    let lookup = Some(cx.mirrored_class(lookup.non_null()?));
    let nest_host = lookup.filter(|_| flags & NESTMATE_CLASS != 0);
    let hidden = (flags & HIDDEN_CLASS != 0).then_some(Hidden { nest_host });
    let bytes = read_bytes(cx, array, offset, length)?;
    let mirror = define(cx, Request { loader, name, bytes, domain, lookup, hidden })?;
    cx.raw_set(mirror, "classData", data);
    if initialize {
        // This native must not run again, so it cannot wait for the initialiser itself.
        return Err(CLASSES.tail_call(cx, "initialized", &[mirror]));
    }
    Ok(mirror.to_register())
}

/// The class with a binary name that a loader has, or null.
fn find_loaded(cx: &mut Context, loader: Ref, name: Ref) -> Outcome<Ref> {
    if name.is_null() {
        return Ok(Ref::NULL);
    }
    let name = cx.text(name);
    if name.contains(['/', '[']) {
        return Ok(Ref::NULL);
    }
    let class = cx.find_loaded_class(loader, &name.replace('.', "/"))?;
    // Another thread may be about to define it.
    let is_own_loader = !cx.loader_id(loader).is_built_in();
    let may_be_defined = class.is_none() && is_own_loader && cx.is_shared(loader);
    checking(cx).ordered_if(may_be_defined)?;
    Ok(optional_mirror(cx, class))
}

/// The VM does all loading for the built-in loaders, so their locks and caches stay as they are.
fn load_built_in(cx: &mut Context, this: Ref, name: Ref) -> Outcome<Ref> {
    let class = find_loaded(cx, this, name.non_null()?)?;
    let (id, name) = (cx.loader_id(this), cx.text(name).replace('.', "/"));
    if class.is_null() && delegates_down(cx, id, &name) { Err(Trap::original()) } else { Ok(class) }
}

/// The platform loader also finds the JDK's classes that the application loader defines.
pub(super) fn delegates_down(vm: &Vm, loader: LoaderId, name: &str) -> bool {
    loader == LoaderId::PLATFORM && matches!(vm.launch().jdk.find_class(name), Ok(Some(_)))
}

/// As under `java -ea`.
fn assertion_directives(cx: &mut Context) -> Outcome<Ref> {
    let directives = new_instance(cx, "java/lang/AssertionStatusDirectives")?;
    for (names, values) in [("classes", "classEnabled"), ("packages", "packageEnabled")] {
        let no_names = object_array(cx, "java/lang/String", &[])?;
        let no_values = cx.new_array_from::<bool>(&[]);
        cx.raw_set(directives, names, no_names);
        cx.raw_set(directives, values, no_values);
    }
    cx.raw_set(directives, "deflt", true);
    Ok(directives)
}

/// Stores a value in the state, unless another thread has been faster.
fn remember(cx: &mut Context, key: Ref, value: Ref) -> Outcome<()> {
    let key = cx.text(key);
    if cx.table_get(&key).is_null() {
        cx.table_put(&key, value);
    }
    Ok(())
}

pub fn register(natives: &mut Natives) {
    let from_buffer = "(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;II\
        Ljava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;";
    natives
        .class("java/lang/ClassLoader")
        .ignore("registerNatives", "()V")
        .add_raw("defineClass0", ANY_DESCRIPTOR, Box::new(define_through_lookup))
        .add("defineClass1", ANY_DESCRIPTOR, define_in_loader)
        .forward("defineClass2", from_buffer, [CLASSES.0, "defineFromBuffer", from_buffer])
        .add("findLoadedClass0", ANY_DESCRIPTOR, find_loaded)
        .add("findBootstrapClass", ANY_DESCRIPTOR, |cx: &mut Context, name: Ref| {
            find_loaded(cx, Ref::NULL, name)
        })
        .add("retrieveDirectives", ANY_DESCRIPTOR, assertion_directives);
    natives.class("jdk/internal/loader/BuiltinClassLoader").add(
        "loadClassOrNull",
        "(Ljava/lang/String;Z)Ljava/lang/Class;",
        load_built_in,
    );
    natives.class("jdk/internal/misc/Unsafe").add_raw(
        "defineClass0",
        ANY_DESCRIPTOR,
        Box::new(define_unsafely),
    );
    natives.class(CLASSES.0).add("define", ANY_DESCRIPTOR, define_in_loader).add(
        "remember",
        ANY_DESCRIPTOR,
        remember,
    );
}
