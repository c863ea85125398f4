//! The natives behind `heddle.Linearizability` and `heddle.StateMachine`.

mod linearizability;
mod state_machine;

use execution::{checking, rules};
use vm::{Context, Natives};

pub fn register(natives: &mut Natives) {
    natives
        .class("heddle/Harness")
        .add("isSearched", "()Z", |cx: &mut Context| Ok(!rules(cx).has_one_schedule()))
        .add("commit", "()V", |cx: &mut Context| checking(cx).commit())
        .add("pause", "()V", |cx: &mut Context| checking(cx).pause_if_committed());
    linearizability::register(natives);
    state_machine::register(natives);
}
