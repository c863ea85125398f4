//! Calls from natives into the support classes under `java/`, whose methods are not overloaded.

use vm::{Context, MethodRef, Outcome, Ref, Trap, Value, Vm};

/// The internal name of a support class.
#[derive(Clone, Copy)]
pub struct Support(pub &'static str);

impl Support {
    pub fn method(self, vm: &Vm, name: &str) -> Outcome<MethodRef> {
        let method = vm.jdk_class(self.0)?.methods().iter().find(|method| method.name == name);
        Ok(method.expect("the support class has the method"))
    }

    /// See [`Trap::tail_call`].
    pub fn tail_call(self, cx: &Context, name: &str, arguments: &[Ref]) -> Trap {
        self.call(cx, Trap::tail_call, name, arguments)
    }

    /// See [`Trap::call_and_retry`].
    pub fn call_and_retry(self, cx: &Context, name: &str, arguments: &[Ref]) -> Trap {
        self.call(cx, Trap::call_and_retry, name, arguments)
    }

    fn call(
        self,
        vm: &Vm,
        call: fn(MethodRef, &[u64]) -> Trap,
        name: &str,
        arguments: &[Ref],
    ) -> Trap {
        let registers: Vec<u64> = arguments.iter().map(|it| it.to_register()).collect();
        self.method(vm, name).map_or_else(|trap| trap, |method| call(method, &registers))
    }
}
