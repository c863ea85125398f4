//! Finds the program's `main`, and makes a class that calls it.

use classfile::access;
use classfile::assemble::ClassBuilder;
use classfile::code::CallKind;
use classfile::descriptor::{self, BasicType};

use crate::class::{ClassRef, LoaderId, MethodRef};
use crate::context::Context;
use crate::failure::Failure;
use crate::trap::{Cause, Outcome};

const MAIN_WITH_ARGUMENTS: &str = "([Ljava/lang/String;)V";

impl Context<'_> {
    /// A `Consumer` of the arguments that calls the program's `main`.
    pub(super) fn main_launcher(&mut self) -> Result<ClassRef, Failure> {
        let name = &self.launch().main_class;
        let class = self.program.find(LoaderId::APPLICATION, &name.replace('.', "/"))?;
        let class = class.ok_or_else(|| {
            let entries = self.launch().class_path.entries().iter();
            let path: Vec<_> = entries.map(|entry| entry.display().to_string()).collect();
            Failure::BadInput(format!(
                "cannot find the class {name} on the class path ({}); give its folder or jar with -cp",
                path.join(", ")
            ))
        })?;
        let main = find_main(class, self.jdk_release()).ok_or_else(|| {
            Failure::BadInput(format!(
                "the class {name} has no main method; add `public static void main(String[] args)`"
            ))
        })?;
        self.generate_launcher(class, main).map_err(|trap| match trap.0 {
            Cause::Stop(stop) => stop.into_failure(),
            other => Failure::BadInput(format!("cannot launch {name}: {other:?}")),
        })
    }

    fn generate_launcher(&mut self, class: ClassRef, main: MethodRef) -> Outcome<ClassRef> {
        let name = format!("{}$$Launcher", class.name);
        let mut builder = ClassBuilder::new(&name, "java/lang/Object", access::FINAL);
        builder.interface("java/util/function/Consumer");
        builder.method(access::PUBLIC, "accept", "(Ljava/lang/Object;)V", |code| {
            // The named class is initialised even if it inherits its `main`.
            let upcalls = self.program.core().upcalls.name;
            code.push_class(class.name);
            code.invoke(CallKind::Static, upcalls, "ensureInitialized", "(Ljava/lang/Class;)V");
            if !main.is_static() {
                code.new_object(class.name).dup();
                code.invoke(CallKind::Special, class.name, "<init>", "()V");
            }
            if descriptor::parameters(main.descriptor).next().is_some() {
                code.load_argument(1);
            }
            let kind = if main.is_static() { CallKind::Static } else { CallKind::Virtual };
            code.invoke(kind, class.name, "main", main.descriptor).return_value(BasicType::Void);
        });
        self.generate_class(class, &builder.finish())
    }
}

/// Since Java 25, `main` may be an instance method, lack its parameter, or not be public.
fn find_main(class: ClassRef, release: u16) -> Option<MethodRef> {
    let with = |descriptor| class.find_method("main", descriptor).filter(|it| !it.is_private());
    if release >= 25 {
        with(MAIN_WITH_ARGUMENTS).or_else(|| with("()V"))
    } else {
        with(MAIN_WITH_ARGUMENTS).filter(|it| it.is_static() && it.access & access::PUBLIC != 0)
    }
}
