//! `gov.nasa.jpf.vm.Verify`, as far as it is not written in terms of `heddle.Verify`.

use jvm::{Natives, Outcome, Trap, Vm};

fn terminate_search(vm: &mut Vm) -> Outcome<()> {
    match vm.has_one_schedule() {
        true => Ok(()),
        false => Err(Trap::limit("the program has called Verify.terminateSearch")),
    }
}

pub fn register(natives: &mut Natives) {
    natives
        .class("gov/nasa/jpf/vm/Verify")
        .add("beginAtomic", "()V", Vm::begin_atomic)
        .add("endAtomic", "()V", Vm::end_atomic)
        .add("terminateSearch", "()V", terminate_search)
        .add("isRunningInJPF", "()Z", |_: &mut Vm| Ok(true))
        .add("getCounter", "(I)I", |vm: &mut Vm, id| vm.add_to_counter(id, 0))
        .add("incrementCounter", "(I)I", |vm: &mut Vm, id| vm.add_to_counter(id, 1))
        .add("setCounter", "(II)V", Vm::set_counter);
}
