//! `java.lang.ClassLoader` and the built-in loaders.

use jvm::{
    ANY_DESCRIPTOR, ClassRef, Hidden, LoaderId, Mode, Natives, Outcome, Ref, Trap, Value, Vm,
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

fn define(vm: &mut Vm, request: Request) -> Outcome<Ref> {
    let Request { loader, name, bytes, domain, lookup, hidden } = request;
    let file = vm.parse_class(&bytes)?;
    let id = vm.loader_id(loader);
    if hidden.is_none() {
        let expected = (!name.is_null()).then(|| vm.text(name).replace('.', "/"));
        if let Some(expected) = expected.filter(|expected| expected != file.name) {
            let message = format!("{expected} (wrong name: {})", file.name);
            return Err(Trap::raise("java/lang/NoClassDefFoundError", message));
        }
        check_name_is_free(vm, loader, file.name)?;
    }
    if let Some((package, _)) = file.name.rsplit_once('/')
        && file.name.starts_with("java/")
        && id > LoaderId::PLATFORM
    {
        let message = format!("Prohibited package name: {}", package.replace('/', "."));
        return Err(Trap::raise("java/lang/SecurityException", message));
    }
    let module = match lookup.map(|class| vm.mirror(class)) {
        Some(mirror) => vm.get(mirror, "module"),
        None => module_for(vm, loader, &file)?,
    };
    // Of two threads that define one name, the second fails.
    vm.ordered_if(hidden.is_none() && (loader.is_null() || vm.is_shared(loader)))?;
    let class = vm.define_class(file, loader, module, hidden)?;
    vm.table_put(&domain_key(class), domain);
    Ok(vm.mirror(class))
}

/// HotSpot's answer would depend on whether the loader has happened to load its own class yet.
fn check_name_is_free(vm: &mut Vm, loader: Ref, name: &str) -> Outcome<()> {
    let id = vm.loader_id(loader);
    match vm.find_loaded_class(loader, name)? {
        Some(class) if class.loader == id && !matches!(class.origin, jvm::Origin::Defined) => {
            Err(Trap::unsupported(format!("defining {class:?} in a loader that has its file")))
        }
        _ => Ok(()),
    }
}

fn read_bytes(vm: &mut Vm, array: Ref, offset: i32, length: i32) -> Outcome<Vec<u8>> {
    let size = vm.array_length(array.non_null()?);
    let range = usize::try_from(offset).ok().zip(usize::try_from(length).ok());
    let range = range.map(|(start, length)| start..start + length).filter(|it| it.end <= size);
    let range =
        range.ok_or_else(|| Trap::raise_plain("java/lang/ArrayIndexOutOfBoundsException"))?;
    vm.access_elements(array, range.clone(), Mode::Read)?;
    Ok(vm.array_bytes(array)[range].to_vec())
}

fn define_in_loader(
    vm: &mut Vm,
    loader: Ref,
    name: Ref,
    array: Ref,
    offset: i32,
    length: i32,
    domain: Ref,
) -> Outcome<Ref> {
    let bytes = read_bytes(vm, array, offset, length)?;
    define(vm, Request { loader, name, bytes, domain, lookup: None, hidden: None })
}

/// `Unsafe.defineClass0`, which takes the same in another order.
fn define_unsafely(vm: &mut Vm, registers: &[u64]) -> Outcome<u64> {
    let [name, array, loader, domain] = [1, 2, 5, 6].map(|at| Ref::from_register(registers[at]));
    let [offset, length] = [3, 4].map(|at| i32::from_register(registers[at]));
    define_in_loader(vm, loader, name, array, offset, length, domain).map(Value::to_register)
}

/// `ClassLoader.defineClass0`.
fn define_through_lookup(vm: &mut Vm, registers: &[u64]) -> Outcome<u64> {
    let [loader, lookup, name, array, domain, data] =
        [0, 1, 2, 3, 6, 9].map(|at| Ref::from_register(registers[at]));
    let [offset, length, flags] = [4, 5, 8].map(|at| i32::from_register(registers[at]));
    let initialize = bool::from_register(registers[7]);

    let lookup = Some(vm.mirrored_class(lookup.non_null()?));
    let nest_host = lookup.filter(|_| flags & NESTMATE_CLASS != 0);
    let hidden = (flags & HIDDEN_CLASS != 0).then_some(Hidden { nest_host });
    let bytes = read_bytes(vm, array, offset, length)?;
    let mirror = define(vm, Request { loader, name, bytes, domain, lookup, hidden })?;
    vm.set(mirror, "classData", data);
    if initialize {
        // This native must not run again, so it cannot wait for the initialiser itself.
        return Err(CLASSES.tail_call(vm, "initialized", &[mirror]));
    }
    Ok(mirror.to_register())
}

/// The class with a binary name that a loader has, or null.
fn find_loaded(vm: &mut Vm, loader: Ref, name: Ref) -> Outcome<Ref> {
    if name.is_null() {
        return Ok(Ref::NULL);
    }
    let name = vm.text(name);
    if name.contains(['/', '[']) {
        return Ok(Ref::NULL);
    }
    let class = vm.find_loaded_class(loader, &name.replace('.', "/"))?;
    // Another thread may be about to define it.
    let is_own_loader = !vm.loader_id(loader).is_built_in();
    vm.ordered_if(class.is_none() && is_own_loader && vm.is_shared(loader))?;
    Ok(optional_mirror(vm, class))
}

/// The VM does all loading for the built-in loaders, so their locks and caches stay as they are.
fn load_built_in(vm: &mut Vm, this: Ref, name: Ref) -> Outcome<Ref> {
    let class = find_loaded(vm, this, name.non_null()?)?;
    let (id, name) = (vm.loader_id(this), vm.text(name).replace('.', "/"));
    if class.is_null() && delegates_down(vm, id, &name) { Err(Trap::original()) } else { Ok(class) }
}

/// The platform loader also finds the JDK's classes that the application loader defines.
pub(super) fn delegates_down(vm: &Vm, loader: LoaderId, name: &str) -> bool {
    loader == LoaderId::PLATFORM && matches!(vm.launch().jdk.find_class(name), Ok(Some(_)))
}

/// As under `java -ea`.
fn assertion_directives(vm: &mut Vm) -> Outcome<Ref> {
    let directives = new_instance(vm, "java/lang/AssertionStatusDirectives")?;
    for (names, values) in [("classes", "classEnabled"), ("packages", "packageEnabled")] {
        let no_names = object_array(vm, "java/lang/String", &[])?;
        let no_values = vm.new_array_from::<bool>(&[]);
        vm.set(directives, names, no_names);
        vm.set(directives, values, no_values);
    }
    vm.set(directives, "deflt", true);
    Ok(directives)
}

/// Stores a value in the state, unless another thread has been faster.
fn remember(vm: &mut Vm, key: Ref, value: Ref) -> Outcome<()> {
    let key = vm.text(key);
    if vm.table_get(&key).is_null() {
        vm.table_put(&key, value);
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
        .add("findBootstrapClass", ANY_DESCRIPTOR, |vm: &mut Vm, name: Ref| {
            find_loaded(vm, Ref::NULL, name)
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
