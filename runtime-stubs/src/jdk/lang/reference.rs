//! `java.lang.ref`. The collector never clears a reference, and never runs a finalizer.

use execution::{Premise, checking};
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap};

const REFERENCE: &str = "java/lang/ref/Reference";
const GET: &str = "()Ljava/lang/Object;";

fn get(cx: &mut Context) -> Outcome<Ref> {
    checking(cx).note(Premise::WeakReferences);
    Err(Trap::original())
}

fn refers_to(cx: &mut Context, reference: Ref, object: Ref) -> Outcome<bool> {
    checking(cx).note(Premise::WeakReferences);

    Ok(cx.get::<Ref>(reference, "referent")? == object)
}

fn clear(cx: &mut Context, reference: Ref) -> Outcome<()> {
    cx.set(reference, "referent", Ref::NULL)
}

pub fn register(natives: &mut Natives) {
    for class in [REFERENCE, "java/lang/ref/PhantomReference"] {
        natives
            .class(class)
            .add("refersTo0", "(Ljava/lang/Object;)Z", refers_to)
            .add("clear0", "()V", clear);
    }
    natives
        .class(REFERENCE)
        .add("get", GET, get)
        .ignore("hasReferencePendingList", "()Z")
        .ignore("getAndClearReferencePendingList", ANY_DESCRIPTOR);
    // The JDK's own stamps the reference with the time.
    natives.class("java/lang/ref/SoftReference").forward("get", GET, [REFERENCE, "get", GET]);
    natives.class("java/lang/ref/Finalizer").ignore("isFinalizationEnabled", "()Z");
    let collect = |cx: &mut Context| {
        checking(cx).note(Premise::WeakReferences);
        Ok(())
    };
    natives.class("java/lang/Runtime").add("gc", "()V", collect).add(
        "runFinalization",
        "()V",
        collect,
    );
}
