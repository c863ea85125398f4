//! `jsr` and `ret`. Each method leaves a trail of digits in its argument.

use classfile::assemble::{CodeBuilder, Label, Local};
use classfile::descriptor::BasicType;
use classfile::opcode::*;

use crate::evaluate::{evaluate, translate};

fn mark(code: &mut CodeBuilder, digit: i32) -> &mut CodeBuilder {
    let trail = code.argument(0);
    code.load(trail).push_int(10).op(IMUL).push_int(digit).op(IADD).store(trail)
}

fn enter(code: &mut CodeBuilder, subroutine: Label) -> Local {
    let address = code.new_local(BasicType::Reference);
    code.bind(subroutine).store(address);
    address
}

fn ret(code: &mut CodeBuilder, address: Local) {
    code.raw(&[RET, address.slot as u8]);
}

fn trail(body: impl FnOnce(&mut CodeBuilder)) -> u64 {
    evaluate(&translate("(I)I", body).unwrap(), &[0]).unwrap()
}

#[test]
fn nested_subroutines_return_to_their_callers() {
    let trail = trail(|code| {
        let (outer, inner) = (code.new_label(), code.new_label());
        mark(code.branch(JSR, outer), 1).branch(JSR_W, outer).load_argument(0).op(IRETURN);
        let address = enter(code, outer);
        ret(mark(code.branch(JSR, inner), 2).branch(JSR, inner), address);
        let address = enter(code, inner);
        ret(mark(code, 3), address);
    });
    assert_eq!(trail, 3_231_323);
}

#[test]
fn a_handler_inside_a_subroutine_can_return_from_it() {
    let trail = trail(|code| {
        let subroutine = code.new_label();
        mark(code.branch(JSR, subroutine), 1).branch(JSR, subroutine).load_argument(0).op(IRETURN);
        let address = enter(code, subroutine);
        let start = code.here();
        let end = mark(code, 2).push_null().throw().here();
        ret(mark(code.handler(start, end, end, None).op(POP), 3), address);
    });
    assert_eq!(trail, 23_123);
}

#[test]
fn a_subroutine_left_by_an_exception_can_be_entered_again() {
    let trail = trail(|code| {
        let (subroutine, again, finish) = (code.new_label(), code.new_label(), code.new_label());
        code.bind(again).branch(JSR, subroutine).load_argument(0).op(IRETURN);
        let address = enter(code, subroutine);
        mark(code, 1).load_argument(0).push_int(100).branch(IF_ICMPGT, finish).push_null().throw();
        ret(code.bind(finish), address);
        let end = code.here();
        mark(code.handler(again, end, end, None).op(POP), 2).goto(again);
    });
    assert_eq!(trail, 121);
}

#[test]
fn an_inner_subroutine_can_return_for_the_outer_one() {
    let trail = trail(|code| {
        let (outer, inner) = (code.new_label(), code.new_label());
        mark(code.branch(JSR, outer), 1).load_argument(0).op(IRETURN);
        let address = enter(code, outer);
        ret(mark(code.branch(JSR, inner), 9), address);
        ret(mark(code.bind(inner).op(POP), 2), address);
    });
    assert_eq!(trail, 21);
}

#[test]
fn an_overwritten_return_address_is_refused() {
    let result = translate("()V", |code| {
        let subroutine = code.new_label();
        code.branch(JSR, subroutine).op(RETURN);
        let address = enter(code, subroutine);
        ret(code.push_null().store(address), address);
    });
    assert!(result.unwrap_err().to_string().ends_with("local 0 holds no return address"));
}
