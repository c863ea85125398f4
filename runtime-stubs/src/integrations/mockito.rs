//! Mockito's inline mock maker runs as it is, on [`super::agents`]. It puts advice into every
//! method of a mocked class and its supertypes, `Object` among them, which asks whether the receiver
//! is a mock. Heddle knows that, so other objects keep the code as it was loaded, and its models.

use vm::{ANY_DESCRIPTOR, Context, MethodRef, Natives, Operation, Outcome, Ref, Trap, Value, Vm};

use super::agents::serves_only_mockito;
use crate::jdk::reflect::reflected_method;

pub(super) const ADVICE: &str = "org/mockito/internal/creation/bytebuddy/MockMethodAdvice";
const DISPATCHER: &str = "org/mockito/internal/creation/bytebuddy/inject/MockMethodDispatcher";

/// What makes a mock for a while, and its field with the class or the object.
const SCOPES: [(&str, &str); 2] = [
    (
        "org/mockito/internal/creation/bytebuddy/InlineDelegateByteBuddyMockMaker$InlineStaticMockControl",
        "type",
    ),
    (
        "org/mockito/internal/creation/bytebuddy/InlineDelegateByteBuddyMockMaker$InlineSingletonMockControl",
        "instance",
    ),
];

/// The key of an array of the mocks. A class stands for its static methods, once for each scope.
const MOCKS: &str = "mockito mocks";

/// See [`vm::Library::is_version_idle`].
pub fn is_version_idle(cx: &Context, method: MethodRef, receiver: Ref) -> bool {
    if !serves_only_mockito(cx) {
        return method.class.superclass.is_none() && cx.has_native(method);
    }
    let subject = if method.is_static() { method.class.mirror.get() } else { Some(&receiver) };
    // Any constructor may be the one that makes a mock.
    method.name != "<init>" && !subject.is_some_and(|it| mocks(cx).contains(it))
}

fn mocks(vm: &Vm) -> Vec<Ref> {
    vm.table_list(MOCKS)
}

fn change_mocks(cx: &mut Context, change: impl FnOnce(&mut Vec<Ref>)) -> Outcome<()> {
    cx.synchronize(Operation::Visible)?;
    let mut all = mocks(cx);
    change(&mut all);
    cx.table_put_list(MOCKS, &all);
    Ok(())
}

/// An object is a mock once one of Mockito's weak maps has an interceptor for it.
fn note_mock(cx: &mut Context, arguments: &[u64]) -> Outcome<()> {
    let [key, value] = [arguments[1], arguments[2]].map(Ref::from_register);
    let is_mock = !value.is_null() && cx.class_of(value).name.ends_with("/MockMethodInterceptor");
    if is_mock && !mocks(cx).contains(&key) {
        change_mocks(cx, |all| all.push(key))
    } else {
        Ok(())
    }
}

/// Byte Buddy would work out the class's whole method graph, in each execution anew.
fn is_overridden(cx: &mut Context, _advice: Ref, mock: Ref, method: Ref) -> Outcome<bool> {
    let method = reflected_method(cx, method);
    match cx.class_of(mock).select(method) {
        Ok(selected) if selected == method => Ok(false),
        _ => Err(Trap::original().unobserved()),
    }
}

/// The redefined method has its old code inside it, where no stand-in could take over.
fn call_real_method(cx: &mut Context, arguments: &[u64]) -> Outcome<()> {
    let method = reflected_method(cx, Ref::from_register(arguments[0]));
    match cx.has_stand_in(method)? {
        true => Err(Trap::unsupported(format!(
            "a spy's call of {:?}.{}, which is replaced or atomic",
            method.class, method.name
        ))),
        false => Ok(()),
    }
}

pub fn register(natives: &mut Natives) {
    natives.class(ADVICE).guard("tryInvoke", ANY_DESCRIPTOR, call_real_method);
    natives.class("org/mockito/internal/util/concurrent/WeakConcurrentMap").guard(
        "put",
        ANY_DESCRIPTOR,
        note_mock,
    );
    for (control, field) in SCOPES {
        let subject = move |cx: &Context, it: &[u64]| cx.raw_get(Ref::from_register(it[0]), field);
        let mut class = natives.class(control);
        class.guard("enable", "()V", move |cx, arguments| {
            let subject = subject(cx, arguments);
            change_mocks(cx, |all| all.push(subject))
        });
        class.guard("disable", "()V", move |cx, arguments| {
            let subject: Ref = subject(cx, arguments);
            change_mocks(cx, |all| {
                _ = all.iter().position(|&it| it == subject).map(|it| all.remove(it))
            })
        });
    }
    // These read the thread's own tables, and entries that were made before the mock could be shared.
    for (class, names) in [
        (DISPATCHER, ["get", "getStatic", "isConstructorMock"]),
        (ADVICE, ["isMock", "isMocked", "isMockedStatic"]),
    ] {
        for name in names {
            let look_up = Box::new(|_: &mut Context, _: &[u64]| Err(Trap::original().unobserved()));
            natives.class(class).add_raw(name, ANY_DESCRIPTOR, look_up);
        }
    }
    natives.class(ADVICE).add("isOverridden", ANY_DESCRIPTOR, is_overridden);
}
