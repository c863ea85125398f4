//! `gov.nasa.jpf.vm.Verify`, as far as it is not written in terms of `heddle.Verify`.

pub mod counters;
mod uses;

use execution::{checking, rules};
use vm::{Context, Natives, Outcome, Trap};

fn terminate_search(cx: &mut Context) -> Outcome<()> {
    match rules(cx).has_one_schedule() {
        true => Ok(()),
        false => Err(Trap::limit("the program has called Verify.terminateSearch")),
    }
}

pub fn register(natives: &mut Natives) {
    natives
        .class("gov/nasa/jpf/vm/Verify")
        .add("beginAtomic", "()V", |cx: &mut Context| checking(cx).begin_atomic())
        .add("endAtomic", "()V", |cx: &mut Context| checking(cx).end_atomic())
        .add("terminateSearch", "()V", terminate_search)
        .add("isRunningInJPF", "()Z", |_: &mut Context| Ok(true))
        .add("getCounter", "(I)I", |cx: &mut Context, id| counters::add(cx, id, 0))
        .add("incrementCounter", "(I)I", |cx: &mut Context, id| counters::add(cx, id, 1))
        .add("setCounter", "(II)V", counters::set);
}
