//! Starts the JDK as HotSpot does, and prepares the main thread.

use classfile::access;
use classfile::assemble::ClassBuilder;
use classfile::code::CallKind;
use classfile::descriptor::{self, BasicType};

use crate::check::Turn;
use crate::interpreter::Suspension;
use crate::program::Program;
use crate::thread::{Stack, Thread, jvmti};
use crate::trap::{Cause, Stop};
use crate::vm::Purpose;
use crate::{
    BootCache, ClassRef, Failure, Launch, Library, LoaderId, MethodRef, Outcome, Ref, Semantics,
    Value, Vm,
};

const MAIN_WITH_ARGUMENTS: &str = "([Ljava/lang/String;)V";

impl Vm {
    /// A VM whose JDK has started, and whose main thread is about to run the program.
    pub(crate) fn boot(
        launch: Launch,
        library: Library,
        semantics: Semantics,
        purpose: Purpose,
    ) -> Result<Self, Failure> {
        let (launch, library) = (&*Box::leak(Box::new(launch)), &*Box::leak(Box::new(library)));
        let new = || -> Result<Self, Failure> {
            Ok(Self::new(Program::new(launch, library)?, semantics, purpose))
        };
        let deferred = (library.boot_key)(launch).and_then(|key| {
            Self::with_deferred_launch(launch.boot_cache.as_deref(), &key, &|| new().ok())
        });
        let mut vm = match deferred {
            Some(vm) => vm,
            None => new().and_then(Self::start_jdk)?,
        };
        vm.is_booted = true;

        let main = vm.main_launcher()?;
        let arguments = vm.new_strings(&launch.arguments);
        let main = vm.allocate(main);
        let body = vm.upcall("runMain").body().expect("the support classes are valid");
        let registers = vm.threads[0].stack.push(body, 0, 0);
        registers[..2].copy_from_slice(&[main, arguments].map(Value::to_register));
        Ok(vm)
    }

    /// Whether the JDK is starting in a way that must suit every program.
    pub fn defers_launch(&self) -> bool {
        self.defers_launch
    }

    /// Takes a started JDK from the cache, or starts one and puts it there, and then tells it about
    /// the program. What goes wrong is left for an ordinary boot to overcome or to report.
    fn with_deferred_launch(
        cache: Option<&dyn BootCache>,
        key: &str,
        new: &dyn Fn() -> Option<Self>,
    ) -> Option<Self> {
        let restore = || {
            let snapshot = cache?.read(key)?;
            new()?.restored(snapshot.leak())
        };
        let start = || {
            let mut vm = Self { defers_launch: true, ..new()? }.start_jdk().ok()?;
            (vm.defers_launch, vm.turn) = (false, Turn::default());
            vm.collect_garbage();
            if let Some(cache) = cache
                && let Some(snapshot) = vm.snapshot()
            {
                cache.write(key, &snapshot);
            }
            Some(vm)
        };
        let mut vm = restore().or_else(start)?;
        vm.call(vm.upcall("applyLaunch"), &[]).ok()?;
        Some(vm)
    }

    fn start_jdk(mut self) -> Result<Self, Failure> {
        let thread = self.allocate(self.program.core().thread);
        self.threads.push(Thread::default());
        self.threads[0].status.object = thread;
        self.call(self.upcall("constructMainThread"), &[thread.to_register()])?;
        self.set_life_signs(thread, jvmti::RUNNABLE);
        let loader = Ref::from_register(self.call(self.upcall("startJdk"), &[])?);
        self.define_application_loader(loader);
        Ok(self)
    }

    /// Runs a method of the JDK to its end on the main thread, before that has frames of its own.
    fn call(&mut self, method: MethodRef, arguments: &[u64]) -> Result<u64, Failure> {
        self.stack = Stack::default();
        let body = method.body().expect("the support classes are valid");
        self.stack.push(body, 0, 0)[..arguments.len()].copy_from_slice(arguments);
        let problem = loop {
            match self.interpret(u64::MAX) {
                Suspension::Tick => {}
                Suspension::Returned => return Ok(self.result),
                Suspension::Stopped(stop) => return Err(stop.into_failure()),
                Suspension::Threw(throwable) => break self.sketch_throwable(throwable),
                other => break format!("{other:?}"),
            }
        };
        Err(Failure::BadInput(format!(
            "the JDK in {} did not start; check the -D options, or choose another with --jdk\n{problem}",
            self.launch().jdk.home().display()
        )))
    }

    /// A `Consumer` of the arguments that calls the program's `main`.
    fn main_launcher(&mut self) -> Result<ClassRef, Failure> {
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

impl Stop {
    /// For a stop that the caller has no better use for.
    pub(crate) fn into_failure(self) -> Failure {
        match self {
            Self::Unsupported(message) => Failure::Unsupported(message),
            Self::Incomplete(message) => Failure::Incomplete(message),
            Self::BadInput(message) => Failure::BadInput(message),
            other => Failure::Unsupported(format!("the JDK stopped while starting: {other:?}")),
        }
    }
}
