//! The natives behind `heddle.Linearizability` and `heddle.StateMachine`.

mod linearizability;
mod state_machine;

use jvm::{Natives, Vm};

pub fn register(natives: &mut Natives) {
    natives
        .class("heddle/Harness")
        .add("isSearched", "()Z", |vm: &mut Vm| Ok(!vm.has_one_schedule()))
        .add("commit", "()V", Vm::commit_turn)
        .add("pause", "()V", Vm::pause_if_committed);
    linearizability::register(natives);
    state_machine::register(natives);
}
