//! What the class file says about an `invokedynamic` instruction.

use classfile::assemble::{ClassBuilder, CodeBuilder};
use classfile::{Constant, DynamicRef, access};
use vm::{ClassRef, Context, FieldRef, MethodRef, Outcome, Trap, Vm};

pub const OBJECT: &str = "java/lang/Object";

/// The reference kinds of JVMS 5.4.3.5.
pub mod kind {
    pub const GET_FIELD: u8 = 1;
    pub const GET_STATIC: u8 = 2;
    pub const PUT_FIELD: u8 = 3;
    pub const PUT_STATIC: u8 = 4;
    pub const INVOKE_VIRTUAL: u8 = 5;
    pub const INVOKE_STATIC: u8 = 6;
    pub const INVOKE_SPECIAL: u8 = 7;
    pub const NEW_INVOKE_SPECIAL: u8 = 8;
    pub const INVOKE_INTERFACE: u8 = 9;
}

pub struct CallSite {
    pub host: ClassRef,
    /// Tells the instruction from the host's others, which may share its pool entry.
    pub number: u32,
    /// Where its entry is in the pool.
    pub index: u16,
    pub name: &'static str,
    pub descriptor: &'static str,
    pub bootstrap: Bootstrap,
}

impl CallSite {
    /// The instruction that the top frame is at.
    pub fn running(vm: &Vm, host: ClassRef, index: u16) -> Outcome<Self> {
        let Constant::InvokeDynamic(site) = host.constant(index)? else {
            return Err(malformed(host, format!("constant {index} is not a call site")));
        };
        let place = vm.frames().next().expect("a frame runs the instruction");
        Ok(Self {
            host,
            number: u32::from(place.method.slot) << 16 | u32::from(place.bytecode_offset),
            index,
            name: site.name,
            descriptor: site.descriptor,
            bootstrap: Bootstrap::of(host, site)?,
        })
    }

    /// A static method with the site's descriptor, in a class named after `purpose`.
    pub fn generate(
        &self,
        cx: &mut Context,
        purpose: &str,
        body: impl FnOnce(&mut CodeBuilder),
    ) -> Outcome<MethodRef> {
        generate_method(cx, self.host, &format!("{purpose}${}", self.number), self.descriptor, body)
    }
}

/// A bootstrap method and its static arguments.
pub struct Bootstrap {
    pub method: Constant,
    pub arguments: Vec<Constant>,
}

impl Bootstrap {
    pub fn of(host: ClassRef, dynamic: DynamicRef) -> Outcome<Self> {
        let file = host.file.as_ref().expect("a class with constants has a file");
        let entry = file.bootstrap_method(dynamic.bootstrap).map_err(|it| malformed(host, it))?;
        let arguments = entry.arguments.iter().map(|&index| host.constant(index));
        Ok(Self {
            method: host.constant(entry.handle)?,
            arguments: arguments.collect::<Outcome<_>>()?,
        })
    }

    /// The class and the name of the method, if it is static.
    pub fn target(&self) -> Option<(&'static str, &'static str)> {
        static_target(self.method)
    }
}

/// The class and the name of the static method that a method handle constant stands for.
pub fn static_target(handle: Constant) -> Option<(&'static str, &'static str)> {
    match handle {
        Constant::MethodHandle { kind: kind::INVOKE_STATIC, member, .. } => {
            Some((member.class, member.name))
        }
        _ => None,
    }
}

/// A static method in a helper class of `host`, whose name ends in `suffix`.
pub fn generate_method(
    cx: &mut Context,
    host: ClassRef,
    suffix: &str,
    descriptor: &str,
    body: impl FnOnce(&mut CodeBuilder),
) -> Outcome<MethodRef> {
    let name = format!("{}$${suffix}", host.name);
    let mut class = ClassBuilder::new(&name, OBJECT, access::FINAL | access::SYNTHETIC);
    class.method(access::STATIC, "run", descriptor, body);
    Ok(&cx.generate_class(host, &class.finish())?.methods()[0])
}

/// A field of a JDK class, looked up once for a native that reads it often.
pub fn jdk_field(vm: &Vm, class: &str, name: &str) -> Outcome<FieldRef> {
    let lacking = || Trap::unsupported(format!("a JDK without the field {class}.{name}"));
    vm.jdk_class(class)?.field_named(name).ok_or_else(lacking)
}

pub fn malformed(host: ClassRef, problem: impl std::fmt::Display) -> Trap {
    Trap::raise("java/lang/ClassFormatError", format!("{host:?}: {problem}"))
}
