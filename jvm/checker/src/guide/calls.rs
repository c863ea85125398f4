//! Says which of the user's methods a call may run, from the classes alone.
//!
//! A virtual call may run the method of any subtype, or any lambda of the interface. A call of a
//! library may call back whatever can stand behind its parameters.

use classfile::code::{CallKind, Op};
use classfile::{Constant, MemberRef, access, descriptor};
use coverage::user_class;
use vm::{ClassRef, LoaderId, MethodRef, Program};

use super::targets::{bodies, member};

pub(super) struct Hierarchy {
    program: &'static Program,
    /// Those of the user's that can have instances.
    classes: Vec<ClassRef>,
    lambdas: Vec<Lambda>,
}

/// A lambda expression or a method reference.
struct Lambda {
    interface: ClassRef,
    name: &'static str,
    implementation: MemberRef,
    is_virtual: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Callee {
    User(MethodRef),
    ThreadStart,
    Library,
}

impl Hierarchy {
    pub fn new(program: &'static Program, classes: &[ClassRef]) -> Self {
        let concrete = classes.iter().filter(|class| class.access & access::ABSTRACT == 0);
        let mut hierarchy =
            Self { program, classes: concrete.copied().collect(), lambdas: Vec::new() };
        for body in bodies(classes) {
            for op in &body.code.ops {
                if let Op::Invoke { call, .. } = op
                    && call.kind == CallKind::Dynamic
                {
                    hierarchy.lambdas.extend(hierarchy.lambda(body.method.class, call.index));
                }
            }
        }
        hierarchy
    }

    pub fn callees(&self, method: MemberRef, is_virtual: bool) -> Vec<Callee> {
        let mut callees = self.declared(method, is_virtual);
        if let Some(interface) = self.class(method.class).filter(|_| is_virtual) {
            callees.extend(self.of_lambdas(interface, method.name));
        }
        callees
    }

    /// What a library may call on an object of the class or interface with this name.
    pub fn callbacks(&self, type_name: &str) -> Vec<Callee> {
        let Some(class) = self.class(type_name) else { return Vec::new() };
        let types = std::iter::once(class).chain(class.all_interfaces.iter().copied());
        let mut callees = Vec::new();
        for method in types.flat_map(|it| it.methods()).filter(|it| it.is_abstract()) {
            callees.extend(self.overriders(class, method.name, method.descriptor));
            callees.extend(self.of_lambdas(class, method.name));
        }
        callees.retain(|&callee| callee != Callee::Library);
        callees
    }

    /// What a call of a library's method may call back. A new thread only keeps its task.
    pub fn callbacks_of(&self, method: MemberRef) -> Vec<Callee> {
        let parameters = descriptor::parameters(method.descriptor).filter(|it| it.starts_with('L'));
        let parameters = parameters.filter(|_| (method.class, method.name) != (THREAD, "<init>"));
        parameters.flat_map(|it| self.callbacks(descriptor::class_name(it))).collect()
    }

    /// The callees apart from lambdas.
    fn declared(&self, method: MemberRef, is_virtual: bool) -> Vec<Callee> {
        let class = self.class(method.class);
        let resolved = class.and_then(|class| class.find_method(method.name, method.descriptor));
        let (Some(class), Some(resolved)) = (class, resolved) else { return vec![Callee::Library] };
        let mut callees = Vec::new();
        if !resolved.is_abstract() || !class.is_user_code {
            callees.push(callee(resolved));
        }
        if is_virtual && !resolved.is_private() {
            callees.extend(self.overriders(class, method.name, method.descriptor));
        }
        callees
    }

    fn overriders(&self, class: ClassRef, name: &str, descriptor: &str) -> Vec<Callee> {
        let subtypes = self.classes.iter().filter(|it| it.is_subtype_of(class));
        subtypes.filter_map(|it| it.find_method(name, descriptor)).map(callee).collect()
    }

    fn of_lambdas(&self, interface: ClassRef, name: &str) -> Vec<Callee> {
        let lambdas = self.lambdas.iter().filter(|it| it.name == name);
        let lambdas = lambdas.filter(|it| it.interface.is_subtype_of(interface));
        lambdas.flat_map(|it| self.declared(it.implementation, it.is_virtual)).collect()
    }

    fn lambda(&self, host: ClassRef, index: u16) -> Option<Lambda> {
        const INVOKE_VIRTUAL: u8 = 5;
        const INVOKE_INTERFACE: u8 = 9;
        let file = host.file.as_ref()?;
        let Ok(Constant::InvokeDynamic(site)) = file.pool.get(index) else { return None };
        let bootstrap = file.bootstrap_method(site.bootstrap).ok()?;
        let handle = |index| match file.pool.get(index) {
            Ok(Constant::MethodHandle { kind, member, .. }) => Some((kind, member)),
            _ => None,
        };
        handle(bootstrap.handle).filter(|it| it.1.class == "java/lang/invoke/LambdaMetafactory")?;
        let (kind, implementation) = handle(*bootstrap.arguments.get(1)?)?;
        Some(Lambda {
            interface: self
                .class(descriptor::class_name(descriptor::return_type(site.descriptor)))?,
            name: site.name,
            implementation,
            is_virtual: matches!(kind, INVOKE_VIRTUAL | INVOKE_INTERFACE),
        })
    }

    fn class(&self, name: &str) -> Option<ClassRef> {
        self.program.find(LoaderId::APPLICATION, name).ok()?
    }
}

const THREAD: &str = "java/lang/Thread";

fn callee(method: MethodRef) -> Callee {
    match (method.class.name, method.name) {
        (THREAD, "start") => Callee::ThreadStart,
        _ if method.class.is_user_code => Callee::User(method),
        _ => Callee::Library,
    }
}

/// The user's method that `run` comes to on an object of this class, if that is plain to see.
pub(super) fn task_entry(program: &Program, class: ClassRef) -> Option<MethodRef> {
    let run = class.find_method("run", "()V")?;
    if !class.is_hidden() {
        return run.class.is_user_code.then_some(run);
    }
    // The class of a lambda only passes the call on.
    run.code()?.code.ops.iter().find_map(|op| {
        let Op::Invoke { call, .. } = op else { return None };
        let named = member(class, call.index)?;
        let method = user_class(program, named.class)?.find_method(named.name, named.descriptor)?;
        (method.is_static() || method.is_private()).then_some(method)
    })
}
