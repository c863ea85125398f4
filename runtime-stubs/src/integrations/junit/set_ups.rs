//! The natives through which tests come to share the start of a Spring application context.

use execution::{SetUp, TestNote, checking, rules};
use vm::{ANY_DESCRIPTOR, Context, Launch, Natives, Ref};

/// Whether any test on the class path could have a set-up that other classes share.
pub fn may_share_set_ups(launch: &Launch) -> bool {
    let manager = "org/springframework/test/context/TestContextManager";
    matches!(launch.class_path.find_class(manager), Ok(Some(_)))
}

pub fn register(natives: &mut Natives) {
    natives
        .class(super::TESTS)
        .add("asksForSetUps", "()Z", |cx: &mut Context| Ok(checking(cx).asks_for_set_ups()))
        .add("ownerOfSetUp", ANY_DESCRIPTOR, |cx: &mut Context| Ok(checking(cx).owner_of_set_up()))
        .add("awaitRequestInSetUp", ANY_DESCRIPTOR, |cx: &mut Context| {
            checking(cx).await_request_in_set_up()
        });
    natives.class("jdk/internal/heddle/junit/Run").add(
        "hasFixedSetUp",
        "()Z",
        |cx: &mut Context| Ok(rules(cx).semantics.set_up == SetUp::Fixed),
    );
    natives
        .class("jdk/internal/heddle/junit/SpringContexts")
        .add("hasInitializer", ANY_DESCRIPTOR, |cx: &mut Context, class: Ref| {
            Ok(cx.mirrored_class(class).needs_initialization)
        })
        .add("areInert", ANY_DESCRIPTOR, |cx: &mut Context, class: Ref, name: Ref| {
            Ok(super::inert::are_inert(cx, cx.mirrored_class(class), &cx.text(name)))
        })
        .add("noteShared", ANY_DESCRIPTOR, |cx: &mut Context, class: Ref, owner: Ref| {
            let (class, owner) = (cx.text(class), cx.text(owner));
            rules(cx).note_test(cx, TestNote::SharesSetUp { class, owner });
            Ok(())
        });
}
