//! `heddle.Protocol`.

use jvm::{ANY_DESCRIPTOR, Natives, ProtocolScope, Ref, Vm};

pub fn register(natives: &mut Natives) {
    let declare = |scope| {
        move |vm: &mut Vm, target: Ref, expression: Ref| {
            vm.declare_protocol(scope, target, expression).map(|()| target)
        }
    };
    natives
        .class("heddle/Protocol")
        .add("of", ANY_DESCRIPTOR, declare(ProtocolScope::Object))
        .add("perThread", ANY_DESCRIPTOR, declare(ProtocolScope::EachThread))
        .add("ofEvery", ANY_DESCRIPTOR, declare(ProtocolScope::EachInstance));
}
