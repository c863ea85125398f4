//! What `java.lang.Class` says of inner classes, nests and sealed hierarchies.

use classfile::{ClassFile, Constant, FormatError, Reader, access};
use vm::{ANY_DESCRIPTOR, ClassRef, Context, Natives, Origin, Outcome, Ref, Trap};

use super::{CLASSES, class_array, format_error, optional_literal};

/// An entry of `InnerClasses` (JVMS 4.7.6).
struct InnerClass {
    name: &'static str,
    outer: Option<&'static str>,
    simple_name: Option<&'static str>,
    flags: u16,
}

fn inner_classes(class: ClassRef) -> Outcome<Vec<InnerClass>> {
    let read = |file: &ClassFile| -> Result<Vec<InnerClass>, FormatError> {
        let Some(bytes) = file.attributes.get("InnerClasses") else { return Ok(Vec::new()) };
        let entry = |[inner, outer, simple_name, flags]: [u16; 4]| {
            Ok(InnerClass {
                name: file.pool.class(inner)?,
                outer: (outer != 0).then(|| file.pool.class(outer)).transpose()?,
                simple_name: (simple_name != 0).then(|| file.pool.name(simple_name)).transpose()?,
                flags,
            })
        };
        Reader(bytes).table()?.map(entry).collect()
    };
    class.file.as_ref().map_or(Ok(Vec::new()), read).map_err(format_error)
}

fn own_entry(class: ClassRef) -> Outcome<Option<InnerClass>> {
    Ok(inner_classes(class)?.into_iter().find(|entry| entry.name == class.name))
}

/// The name in the source of a class that is nested and not anonymous.
pub fn inner_name(class: ClassRef) -> Outcome<Option<&'static str>> {
    Ok(own_entry(class)?.and_then(|entry| entry.simple_name))
}

/// Whether source code elsewhere in its package can name a class.
pub fn is_nameable(class: ClassRef) -> bool {
    let Ok(entries) = inner_classes(class) else { return false };
    let entry_of = |name: &str| entries.iter().find(|entry| entry.name == name);
    let around = std::iter::successors(entry_of(class.name), |entry| entry_of(entry.outer?));
    around.take(entries.len()).all(|it| it.outer.is_some() && it.flags & access::PRIVATE == 0)
}

fn declaring_class(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let class = cx.mirrored_class(this);
    let Some(name) = own_entry(class)?.and_then(|entry| entry.outer) else { return Ok(Ref::NULL) };
    let outer = cx.load_class(class, name)?;
    let is_listed = inner_classes(outer)?.iter().any(|entry| entry.name == class.name);
    if !is_listed || cx.load_class(outer, class.name)? != class {
        let message = format!("{outer:?} and {class:?} disagree on InnerClasses attribute");
        return Err(Trap::raise("java/lang/IncompatibleClassChangeError", message));
    }
    Ok(cx.mirror(outer))
}

fn declared_classes(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let class = cx.mirrored_class(this);
    let mut members = Vec::new();
    for entry in inner_classes(class)? {
        if entry.outer == Some(class.name) && !class.is_hidden() {
            members.push(cx.load_class(class, entry.name)?);
        }
    }
    class_array(cx, &members)
}

fn simple_binary_name(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let name = inner_name(cx.mirrored_class(this))?;
    Ok(optional_literal(cx, name))
}

/// The enclosing class, and the name and descriptor of the method if there is one.
fn enclosing_method(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let class = cx.mirrored_class(this);
    let Some(file) = &class.file else { return Ok(Ref::NULL) };
    let Some(bytes) = file.attributes.get("EnclosingMethod") else { return Ok(Ref::NULL) };
    let mut reader = Reader(bytes);
    let enclosing = reader.u16().and_then(|index| file.pool.class(index)).map_err(format_error)?;
    let enclosing = cx.load_class(class, enclosing)?;
    let mut parts = [cx.mirror(enclosing), Ref::NULL, Ref::NULL];
    if let Ok(Constant::NameAndType(name, descriptor)) =
        reader.u16().and_then(|index| file.pool.get(index))
    {
        (parts[1], parts[2]) = (cx.literal(name), cx.literal(descriptor));
    }
    Ok(cx.new_array_from(&parts))
}

/// A class whose claim its host does not confirm is its own host (JVMS 5.4.4).
pub(super) fn nest_host(cx: &mut Context, class: ClassRef) -> Outcome<ClassRef> {
    match class.origin {
        Origin::Hidden { nest_host: Some(host), .. } | Origin::Generated { host, .. } => {
            return nest_host(cx, host);
        }
        Origin::Hidden { nest_host: None, .. } => return Ok(class),
        _ => {}
    }
    let Some(name) = class.file.as_ref().and_then(ClassFile::nest_host) else { return Ok(class) };
    let confirms = |host: &ClassRef| {
        let members = host.file.as_ref().map(ClassFile::nest_members).unwrap_or_default();
        host.is_in_package_of(class) && members.contains(&class.name)
    };
    Ok(load_if_present(cx, class, name)?.filter(confirms).unwrap_or(class))
}

fn nest_members(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let host = nest_host(cx, cx.mirrored_class(this))?;
    let mut members = vec![host];
    for name in host.file.as_ref().map(ClassFile::nest_members).unwrap_or_default() {
        if let Some(member) = load_if_present(cx, host, name)?
            && nest_host(cx, member)? == host
        {
            members.push(member);
        }
    }
    class_array(cx, &members)
}

fn permitted_subclasses(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let class = cx.mirrored_class(this);
    let Some(names) = class.file.as_ref().and_then(ClassFile::permitted_subclasses) else {
        return Ok(Ref::NULL);
    };
    let mut subclasses = Vec::new();
    for name in names {
        subclasses.extend(load_if_present(cx, class, name)?);
    }
    class_array(cx, &subclasses)
}

/// These lists leave out what cannot be loaded. A loader of the program's that fails is noted in
/// the state, so that the native gets past it when it runs again.
fn load_if_present(cx: &mut Context, context: ClassRef, name: &str) -> Outcome<Option<ClassRef>> {
    let loader = cx.loader_of(context);
    let found = cx.find_loaded_class(loader, name)?;
    let key = format!("absent {} {name}", context.loader.number());
    if found.is_some() || context.loader.is_built_in() || !cx.table_get(&key).is_null() {
        return Ok(found);
    }
    let arguments = [loader, cx.new_string(&name.replace('/', ".")), cx.new_string(&key)];
    Err(CLASSES.call_and_retry(cx, "loadOrNoteAbsence", &arguments))
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Class")
        .add("getDeclaringClass0", ANY_DESCRIPTOR, declaring_class)
        .add("getDeclaredClasses0", ANY_DESCRIPTOR, declared_classes)
        .add("getSimpleBinaryName0", ANY_DESCRIPTOR, simple_binary_name)
        .add("getEnclosingMethod0", ANY_DESCRIPTOR, enclosing_method)
        .add("getNestHost0", ANY_DESCRIPTOR, |cx: &mut Context, this: Ref| {
            let host = nest_host(cx, cx.mirrored_class(this))?;
            Ok(cx.mirror(host))
        })
        .add("getNestMembers0", ANY_DESCRIPTOR, nest_members)
        .add("getPermittedSubclasses0", ANY_DESCRIPTOR, permitted_subclasses);
}
