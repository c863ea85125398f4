//! Starts the JDK as HotSpot does, and prepares the main thread.

mod launcher;
mod snapshot;

use crate::context::{Context, Library};
use crate::failure::Failure;
use crate::launch::Launch;
use crate::program::Program;
use crate::runtime::Runtime;
use crate::thread::{Thread, jvmti};
use crate::trap::Suspension;
use crate::value::{Ref, Value};
use crate::vm::{Phase, Vm};

impl Vm {
    /// A VM whose JDK has started, and whose main thread is about to run the program.
    pub fn boot(
        launch: Launch,
        library: &'static Library,
        runtime: &mut dyn Runtime,
    ) -> Result<Self, Failure> {
        let mut boot = Boot { launch: Box::leak(Box::new(launch)), library, runtime };
        let deferred =
            (library.boot_key)(boot.launch).and_then(|key| boot.with_deferred_launch(&key));
        let mut vm = deferred.map_or_else(|| boot.start_jdk(Phase::Boot), Ok)?;
        vm.state.base.phase = Phase::Prefix;
        let main = boot.context(&mut vm).main_launcher()?;
        let arguments = vm.new_strings(&boot.launch.arguments);
        let main = vm.allocate(main);
        vm.state.threads[0].stack = vm.upcall_stack("runMain", &[main, arguments]);
        Ok(vm)
    }

    /// Gives `main` other arguments, in a VM that has only been booted.
    pub fn replace_arguments(&mut self, arguments: &[String]) {
        let arguments = self.new_strings(arguments);
        self.state.threads[0].stack.registers[1] = arguments.to_register();
    }
}

struct Boot<'a> {
    launch: &'static Launch,
    library: &'static Library,
    runtime: &'a mut dyn Runtime,
}

impl Boot<'_> {
    /// Takes a started JDK from the cache, or starts one and puts it there, and then tells it about
    /// the program. What goes wrong is left for an ordinary boot to overcome or to report.
    fn with_deferred_launch(&mut self, key: &str) -> Option<Vm> {
        let mut vm = self.cached(key).or_else(|| self.start_and_cache(key))?;
        self.context(&mut vm).call("applyLaunch", &[]).ok()?;
        Some(vm)
    }

    fn cached(&mut self, key: &str) -> Option<Vm> {
        let snapshot = self.launch.boot_cache.as_ref()?.read(key)?;
        let mut vm = self.new_vm(Phase::Boot).ok()?;
        self.context(&mut vm).restore(snapshot.leak())?;
        Some(vm)
    }

    fn start_and_cache(&mut self, key: &str) -> Option<Vm> {
        let mut vm = self.start_jdk(Phase::GenericBoot).ok()?;
        vm.state.base.phase = Phase::Boot;
        self.context(&mut vm).collect_garbage();
        if let Some(cache) = &self.launch.boot_cache
            && let Some(snapshot) = vm.snapshot()
        {
            cache.write(key, &snapshot);
        }
        Some(vm)
    }

    fn start_jdk(&mut self, phase: Phase) -> Result<Vm, Failure> {
        let mut vm = self.new_vm(phase)?;
        let thread = vm.allocate(vm.program.core().thread);
        vm.state.threads.push(Thread::default());
        vm.status_mut().object = thread;
        self.context(&mut vm).call("constructMainThread", &[thread])?;
        vm.set_life_signs(thread, jvmti::RUNNABLE);
        let loader = self.context(&mut vm).call("startJdk", &[])?;
        vm.define_application_loader(Ref::from_register(loader));
        Ok(vm)
    }

    fn new_vm(&self, phase: Phase) -> Result<Vm, Failure> {
        Ok(Vm::new(Program::new(self.launch, &self.library.support)?, phase))
    }

    fn context<'a>(&'a mut self, vm: &'a mut Vm) -> Context<'a> {
        Context::new(vm, self.runtime, self.library)
    }
}

impl Context<'_> {
    /// Runs a method of the JDK to its end on the main thread, before that has frames of its own.
    fn call(&mut self, upcall: &str, arguments: &[Ref]) -> Result<u64, Failure> {
        self.running.stack = self.upcall_stack(upcall, arguments);
        let problem = loop {
            match self.interpret(u64::MAX) {
                Suspension::Tick => {}
                Suspension::Returned => return Ok(self.running.result),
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
}
