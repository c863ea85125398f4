//! `jdk.internal.reflect.ConstantPool`, through which the JDK parses annotations.

use classfile::Constant;
use vm::{ANY_DESCRIPTOR, ClassRef, Context, Natives, Outcome, Ref, Trap};

use super::members::new_executable;
use super::{ILLEGAL_ARGUMENT, new_instance, object_array};

const CONSTANT_POOL: &str = "jdk/internal/reflect/ConstantPool";

fn of_class(cx: &mut Context, mirror: Ref) -> Outcome<Ref> {
    if cx.mirrored_class(mirror).file.is_none() {
        return Ok(Ref::NULL);
    }
    let pool = new_instance(cx, CONSTANT_POOL)?;
    cx.raw_set(pool, "constantPoolOop", mirror);
    Ok(pool)
}

fn size(class: ClassRef) -> usize {
    class.file.as_ref().map_or(0, |file| file.pool.size())
}

/// A native that reads one entry. `read` gives `None` for an entry of another kind.
fn entry<T>(
    read: fn(&mut Context, ClassRef, Constant) -> Option<Outcome<T>>,
) -> impl Fn(&mut Context, Ref, Ref, i32) -> Outcome<T> {
    move |cx, _this, mirror, index| {
        let class = cx.mirrored_class(mirror);
        if !(1..size(class) as i32).contains(&index) {
            return Err(Trap::raise(ILLEGAL_ARGUMENT, "Constant pool index out of bounds"));
        }
        let constant = class.file.as_ref().and_then(|file| file.pool.get(index as u16).ok());
        constant.and_then(|constant| read(cx, class, constant)).unwrap_or_else(|| {
            Err(Trap::raise(ILLEGAL_ARGUMENT, "Wrong type at constant pool index"))
        })
    }
}

macro_rules! number {
    ($kind:ident) => {
        entry(|_, _, constant| match constant {
            Constant::$kind(value) => Some(Ok(value)),
            _ => None,
        })
    };
}

fn utf8(cx: &mut Context, _: ClassRef, constant: Constant) -> Option<Outcome<Ref>> {
    let Constant::Utf8(text) = constant else { return None };
    Some(Ok(cx.new_string_utf16(&text.to_utf16())))
}

fn string(cx: &mut Context, _: ClassRef, constant: Constant) -> Option<Outcome<Ref>> {
    let Constant::String(text) = constant else { return None };
    Some(Ok(cx.literal_utf16(&text.to_utf16())))
}

fn class(cx: &mut Context, owner: ClassRef, constant: Constant) -> Option<Outcome<Ref>> {
    let Constant::Class(name) = constant else { return None };
    Some(cx.load_class(owner, name).map(|class| cx.mirror(class)))
}

fn method(cx: &mut Context, owner: ClassRef, constant: Constant) -> Option<Outcome<Ref>> {
    let (Constant::Method(wanted) | Constant::InterfaceMethod(wanted)) = constant else {
        return None;
    };
    Some(cx.load_class(owner, wanted.class).and_then(|class| {
        let method = class.find_method(wanted.name, wanted.descriptor).ok_or_else(|| {
            Trap::raise("java/lang/RuntimeException", "Unable to look up method in target class")
        })?;
        new_executable(cx, method)
    }))
}

fn member_names(cx: &mut Context, _: ClassRef, constant: Constant) -> Option<Outcome<Ref>> {
    let member = constant.member()?;
    let names = [member.class, member.name, member.descriptor].map(|name| cx.new_string(name));
    Some(object_array(cx, "java/lang/String", &names))
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/Class").add("getConstantPool", ANY_DESCRIPTOR, of_class);
    natives
        .class(CONSTANT_POOL)
        .add("getSize0", ANY_DESCRIPTOR, |cx: &mut Context, _this: Ref, mirror: Ref| {
            Ok(size(cx.mirrored_class(mirror)) as i32)
        })
        .add("getIntAt0", ANY_DESCRIPTOR, number!(Integer))
        .add("getLongAt0", ANY_DESCRIPTOR, number!(Long))
        .add("getFloatAt0", ANY_DESCRIPTOR, number!(Float))
        .add("getDoubleAt0", ANY_DESCRIPTOR, number!(Double))
        .add("getUTF8At0", ANY_DESCRIPTOR, entry(utf8))
        .add("getStringAt0", ANY_DESCRIPTOR, entry(string))
        .add("getClassAt0", ANY_DESCRIPTOR, entry(class))
        .add("getMethodAt0", ANY_DESCRIPTOR, entry(method))
        .add("getMemberRefInfoAt0", ANY_DESCRIPTOR, entry(member_names));
}
