//! `java.lang.ref`. The collector never clears a reference, and never runs a finalizer.

use jvm::report::Assumption;
use jvm::{ANY_DESCRIPTOR, FieldRef, Mode, Natives, Order, Outcome, Ref, Trap, Value, Vm};

const REFERENCE: &str = "java/lang/ref/Reference";
const GET: &str = "()Ljava/lang/Object;";

/// A subclass may have a field of the same name.
fn referent(vm: &Vm, reference: Ref) -> FieldRef {
    let base = vm.class_of(reference).lineage().find(|it| it.name == REFERENCE);
    base.and_then(|class| class.field_named("referent")).expect("every JDK has it")
}

fn get(vm: &mut Vm) -> Outcome<Ref> {
    vm.note(Assumption::WeakReferences);
    Err(Trap::original())
}

fn refers_to(vm: &mut Vm, reference: Ref, object: Ref) -> Outcome<bool> {
    vm.note(Assumption::WeakReferences);
    let field = referent(vm, reference);
    vm.access_field(reference, field, Mode::Read)?;
    Ok(Ref::from_register(vm.read_field(reference, field)) == object)
}

fn clear(vm: &mut Vm, reference: Ref) -> Outcome<()> {
    let field = referent(vm, reference);
    vm.update(reference, field.offset(), field.basic_type, Order::Plain, |_| Some(0)).map(drop)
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
    let collect = |vm: &mut Vm| {
        vm.note(Assumption::WeakReferences);
        Ok(())
    };
    natives.class("java/lang/Runtime").add("gc", "()V", collect).add(
        "runFinalization",
        "()V",
        collect,
    );
}
