//! Runs a method with `@Atomic` as an atomic block, which ends with its class's canonical form.

use classfile::access;
use classfile::code::CallKind;
use classfile::descriptor::{self, BasicType};
use execution::{checking, rules};
use vm::{Context, MethodRef, Native, Origin, Outcome, SiteName, Trap};

use crate::jdk::invoke::generate_method;

const ATOMIC: &str = "Lheddle/Atomic;";
const CANONICAL: &str = "Lheddle/Canonical;";
const VERIFY: &str = "heddle/Verify";

/// `None` if the method is not atomic.
pub fn native(method: MethodRef) -> Option<Native> {
    let wrapper = std::sync::OnceLock::new();
    let native = move |cx: &mut Context, arguments: &[u64]| {
        // That is the wrapper, or a method of the class that is still in the middle of its step.
        let caller = match cx.top().body.method.class {
            class if matches!(class.origin, Origin::Generated { host, .. } if host == method.class) => {
                method.class
            }
            class => class,
        };
        if caller == method.class && rules(cx).transition.atomic_depth > 0 {
            return Err(Trap::original());
        }
        let wrapper = match wrapper.get() {
            Some(&known) => known,
            None => wrap(cx, method).map(|made| *wrapper.get_or_init(|| made))?,
        };
        Err(Trap::tail_call(wrapper, arguments))
    };
    is_atomic(method).then(|| Box::new(native) as Native)
}

fn is_atomic(method: MethodRef) -> bool {
    let (file, own_ends) = (method.file(), access::PRIVATE | access::SYNTHETIC);
    let is_marked_by_class = || {
        method.access & own_ends == 0
            && file.annotations(&file.attributes).iter().any(|it| it.descriptor == ATOMIC)
    };
    !method.class.is_system
        && !method.name.starts_with('<')
        && (method.has_annotation(ATOMIC) || is_marked_by_class())
}

/// A static method that takes the receiver, if any, and the arguments.
fn wrap(cx: &mut Context, method: MethodRef) -> Outcome<MethodRef> {
    let class = method.class;
    let forms = Vec::from_iter(class.methods().iter().filter(|it| it.has_annotation(CANONICAL)));
    if let Some(wrong) = forms.iter().find(|it| it.descriptor != "()V") {
        let message =
            format!("{class:?}.{} is @Canonical, so it must take and return nothing", wrong.name);
        return Err(checking(cx).misuse(message));
    }
    let receiver = if method.is_static() { String::new() } else { class.descriptor() };
    let whole = format!("({receiver}{}", &method.descriptor[1..]);
    let kind = |it: MethodRef| if it.is_static() { CallKind::Static } else { CallKind::Special };
    // The number is that of a call site at the start of the method.
    let name = format!("{}${}", SiteName::WRAPPER, u32::from(method.slot) << 16);
    generate_method(cx, class, &name, &whole, |code| {
        let call = |code: &mut classfile::assemble::CodeBuilder, it: MethodRef| {
            code.invoke_on(kind(it), class.name, it.name, it.descriptor, class.is_interface());
        };
        code.invoke(CallKind::Static, VERIFY, "beginAtomic", "()V");
        let start = code.here();
        call(code.load_arguments(), method);
        for &form in forms.iter().filter(|it| it.is_static() || !method.is_static()) {
            call(if form.is_static() { &mut *code } else { code.load_argument(0) }, form);
        }
        let end = code.here();
        code.invoke(CallKind::Static, VERIFY, "endAtomic", "()V");
        code.return_value(BasicType::of(descriptor::return_type(method.descriptor)));
        let failure = code.here();
        code.invoke(CallKind::Static, VERIFY, "endAtomic", "()V").throw();
        code.handler(start, end, failure, None);
    })
}
