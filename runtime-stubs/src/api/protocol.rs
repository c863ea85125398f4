//! `heddle.Protocol`.

use execution::{ProtocolScope, checking};
use vm::{ANY_DESCRIPTOR, Context, Natives, Ref};

pub fn register(natives: &mut Natives) {
    let declare = |scope| {
        move |cx: &mut Context, target: Ref, expression: Ref| {
            checking(cx).declare_protocol(scope, target, expression).map(|()| target)
        }
    };
    natives
        .class("heddle/Protocol")
        .add("of", ANY_DESCRIPTOR, declare(ProtocolScope::Object))
        .add("perThread", ANY_DESCRIPTOR, declare(ProtocolScope::EachThread))
        .add("ofEvery", ANY_DESCRIPTOR, declare(ProtocolScope::EachInstance));
}
