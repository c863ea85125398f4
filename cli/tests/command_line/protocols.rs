//! Call protocols that are bad input, and those under `heddle run`.

use super::*;

fn declare(command: &str, expression: &str) -> Finished {
    Sandbox::new().call(&format!("{command} -cp {} DeclaresProtocol -- {expression}", *CLASSES))
}

#[test]
fn a_bad_protocol_gets_a_caret_and_its_stack() {
    declare("check", "start (join")
        .exits(2)
        .complains("this `(` is never closed\n    start (join\n          ^\n")
        .complains("at DeclaresProtocol.main");
    declare("check", "start jion")
        .exits(2)
        .complains("Thread has no instance method `jion`\n    start jion\n          ^^^^\n");
    declare("check", "sleep").exits(2).complains("a static one is not called on an object");
    declare("check", "").exits(2).complains("is null");
}

#[test]
fn a_plain_run_follows_a_protocol_too() {
    declare("run", "start join?").exits(0);
    declare("run", "join start").exits(1).complains("does not allow start here: expected join");
    declare("run", "start join").exits(1).complains("is unfinished at the end: expected join");
}
