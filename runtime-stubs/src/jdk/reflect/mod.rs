//! Classes, loaders, modules, reflection and stack traces.

/// Adds `get`, `set` and their forms for each primitive type, which `Array` and `Field` both have.
/// The calling module supplies `get`, `set`, `get_primitive` and `set_primitive`.
macro_rules! add_accessors {
    ($natives:expr) => {
        add_accessors!($natives, "Boolean" bool, "Byte" i8, "Char" u16, "Short" i16, "Int" i32, "Long" i64, "Float" f32, "Double" f64)
    };
    ($natives:expr, $($name:literal $rust:ty),*) => {
        $natives.add("get", ANY_DESCRIPTOR, get).add("set", ANY_DESCRIPTOR, set)$(
            .add(concat!("get", $name), ANY_DESCRIPTOR, get_primitive::<$rust>)
            .add(concat!("set", $name), ANY_DESCRIPTOR, set_primitive::<$rust>)
        )*
    };
}

mod array;
mod boxes;
mod class;
mod class_loader;
mod constant_pool;
mod field;
mod invocation;
mod members;
mod module;
pub mod nesting;
mod package;
mod reflection;
pub mod stack_trace;
mod stack_walker;

use classfile::{Attributes, FormatError, Reader};
pub use members::{is_trusted_final, reflected_field, reflected_method};
use vm::{ClassRef, Context, Natives, Outcome, Ref, Trap, Vm};

use crate::support::Support;

const CLASSES: Support = Support("jdk/internal/heddle/Classes");
const ILLEGAL_ARGUMENT: &str = "java/lang/IllegalArgumentException";

pub fn register(natives: &mut Natives) {
    array::register(natives);
    class::register(natives);
    class_loader::register(natives);
    constant_pool::register(natives);
    field::register(natives);
    invocation::register(natives);
    members::register(natives);
    module::register(natives);
    nesting::register(natives);
    package::register(natives);
    reflection::register(natives);
    stack_trace::register(natives);
    stack_walker::register(natives);
}

/// An instance of a class of the JDK or a support class, on which no constructor has run.
fn new_instance(cx: &mut Context, class: &str) -> Outcome<Ref> {
    cx.new_object(cx.jdk_class(class)?)
}

/// A `Class[]`.
fn class_array(vm: &mut Vm, classes: &[ClassRef]) -> Outcome<Ref> {
    let mirrors: Vec<Ref> = classes.iter().map(|class| vm.mirror(class)).collect();
    object_array(vm, "java/lang/Class", &mirrors)
}

fn object_array(vm: &mut Vm, component: &str, elements: &[Ref]) -> Outcome<Ref> {
    Ok(vm.new_reference_array(vm.jdk_class(component)?, elements))
}

fn optional_mirror(vm: &mut Vm, class: Option<ClassRef>) -> Ref {
    class.map_or(Ref::NULL, |class| vm.mirror(class))
}

fn optional_literal(vm: &mut Vm, text: Option<&str>) -> Ref {
    text.map_or(Ref::NULL, |text| vm.literal(text))
}

/// The content of an attribute as a `byte[]`, or null.
fn attribute_bytes(vm: &mut Vm, attributes: &Attributes, name: &str) -> Ref {
    attributes.get(name).map_or(Ref::NULL, |bytes| vm.new_byte_array(bytes))
}

/// The generic signature among the attributes of a class or of one of its parts, or null.
fn signature(vm: &mut Vm, class: ClassRef, attributes: &Attributes) -> Ref {
    let index = attributes.get("Signature").and_then(|bytes| Reader(bytes).u16().ok());
    let text = index.zip(class.file.as_ref()).and_then(|(index, file)| file.pool.name(index).ok());
    optional_literal(vm, text)
}

/// Attributes are decoded on demand, so this is where their damage shows.
fn format_error(error: FormatError) -> Trap {
    Trap::raise("java/lang/ClassFormatError", error.to_string())
}
