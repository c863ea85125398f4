//! The functions of `StrictMath` that are natives before JDK 21.
//!
//! Their results must be fdlibm's to the last bit, which those of later C libraries are not. They
//! are pure and never call back into a VM, so the JDK's own copy of fdlibm computes them.

use std::ffi::c_void;
use std::ptr;
use std::sync::OnceLock;

use vm::{ANY_DESCRIPTOR, ClassRef, Context, Natives, Outcome, Trap, Value, Vm};

use crate::system::function_of_jdk;

const CLASS: &str = "java/lang/StrictMath";

const UNARY: [&str; 13] = [
    "sin", "cos", "tan", "asin", "acos", "atan", "log", "log10", "sinh", "cosh", "tanh", "expm1",
    "log1p",
];
const BINARY: [&str; 2] = ["IEEEremainder", "atan2"];

/// JNI passes the environment and the class first.
type Unary = extern "C" fn(*const c_void, *const c_void, f64) -> f64;
type Binary = extern "C" fn(*const c_void, *const c_void, f64, f64) -> f64;

#[derive(Clone, Copy)]
enum Function {
    Unary(Unary),
    Binary(Binary),
    InJava,
    Missing,
}

#[allow(unsafe_code, reason = "the functions are in a C library")]
fn find(vm: &Vm, name: &str) -> Function {
    let has_code = |class: ClassRef| {
        class.methods().iter().any(|method| method.name == name && !method.is_native())
    };
    if vm.jdk_class(CLASS).is_ok_and(has_code) {
        return Function::InJava;
    }
    let Some(address) =
        function_of_jdk(vm.launch().jdk.home(), &format!("Java_java_lang_StrictMath_{name}"))
    else {
        return Function::Missing;
    };
    // SAFETY: JNI fixes the signature of a native, and the library is never unloaded.
    unsafe {
        match BINARY.contains(&name) {
            true => Function::Binary(std::mem::transmute::<*mut c_void, Binary>(address)),
            false => Function::Unary(std::mem::transmute::<*mut c_void, Unary>(address)),
        }
    }
}

fn call(function: Function, name: &str, arguments: &[u64]) -> Outcome<f64> {
    let argument = |position: usize| f64::from_register(arguments[position]);
    match function {
        Function::Unary(it) => Ok(it(ptr::null(), ptr::null(), argument(0))),
        Function::Binary(it) => Ok(it(ptr::null(), ptr::null(), argument(0), argument(1))),
        Function::InJava => Err(Trap::original()),
        Function::Missing => Err(Trap::unsupported(format!(
            "StrictMath.{name} on a JDK whose libjava does not load; JDK 21 and later need none"
        ))),
    }
}

pub fn register(natives: &mut Natives) {
    for name in UNARY.into_iter().chain(BINARY) {
        let function = OnceLock::new();
        let native = move |cx: &mut Context, arguments: &[u64]| {
            call(*function.get_or_init(|| find(cx, name)), name, arguments).map(Value::to_register)
        };
        natives.class(CLASS).add_raw(name, ANY_DESCRIPTOR, Box::new(native)).pure();
    }
}
