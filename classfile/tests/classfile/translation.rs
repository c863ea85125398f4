//! The shape of translated code, its liveness, and what is refused.

use classfile::assemble::CodeBuilder;
use classfile::code::{CallKind, Code, Kind, Liveness, Op};
use classfile::descriptor::BasicType;
use classfile::opcode::*;
use classfile::{ClassFile, FormatError, access};

use crate::evaluate::{evaluate, translate, translate_with};

/// The names of the ops.
fn shape(code: &Code) -> String {
    let name = |op| format!("{op:?}").split(' ').next().unwrap().to_owned();
    code.ops.iter().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_op_is_two_words_and_all_can_be_shared() {
    fn size_of_shared<T: Send + Sync>() -> usize {
        size_of::<T>()
    }
    assert_eq!(size_of_shared::<Op>(), 16);
    size_of_shared::<(ClassFile, Code, Liveness)>();
}

#[test]
fn a_counting_loop_needs_no_move_and_no_jump() {
    let code = translate("(I)I", |code| {
        let (sum, done) = (code.new_local(BasicType::Int), code.new_label());
        let top = code.push_int(0).store(sum).here();
        code.load_argument(0).branch(IFLE, done).load(sum).load_argument(0).op(IADD).store(sum);
        code.raw(&[WIDE, IINC, 0, 0, 0xff, 0xff]).goto(top).bind(done).load(sum).op(IRETURN);
    })
    .unwrap();
    assert_eq!(shape(&code), "Const IfConst IntAdd IntAddConst IfConst Return");
    assert_eq!(evaluate(&code, &[10]), Some(55));
}

#[test]
fn a_long_takes_one_register_and_two_slots() {
    let code = translate("(JIJ)J", |code| {
        code.load_argument(1).load_argument(2).op(DUP2_X1).op(POP2).op(LSHL);
        code.load_argument(0).op(DUP2_X2).op(LSUB).op(LMUL).op(LRETURN);
    })
    .unwrap();
    assert_eq!(evaluate(&code, &[3, 40, 5]), Some(3 * ((5 << 40) - 3)));
}

#[test]
fn a_switch_finds_its_case() {
    let code = translate("(I)I", |code| {
        let labels = [(); 3].map(|()| code.new_label());
        code.load_argument(0).lookup_switch(&[(70, labels[0]), (-5, labels[1])], labels[2]);
        for (result, label) in (0..).zip(labels) {
            code.bind(label).push_int(result).op(IRETURN);
        }
    })
    .unwrap();
    assert_eq!([70, -5, 0].map(|key| evaluate(&code, &[key as u64])), [0, 1, 2].map(Some));
}

#[test]
fn a_result_is_narrowed_unless_it_is_known_to_fit() {
    for (descriptor, expected) in
        [("(I)Z", 0), ("(I)B", 0xffff_fffe), ("(I)C", 0x80fe), ("(I)S", 0xffff_80fe)]
    {
        let code = translate(descriptor, |code| _ = code.load_argument(0).op(IRETURN)).unwrap();
        assert_eq!(evaluate(&code, &[0x1_80fe]), Some(expected));
    }
    let copy = |from| {
        let body = |code: &mut CodeBuilder| {
            _ = code.get_static("T", "a", from).put_static("T", "b", "B").op(RETURN)
        };
        shape(&translate("()V", body).unwrap())
    };
    assert_eq!(copy("B"), "GetStatic PutStatic ReturnVoid");
    assert_eq!(copy("C"), "GetStatic Unary PutStatic ReturnVoid");
}

#[test]
fn a_synchronized_method_unlocks_on_every_way_out() {
    let code = translate_with(access::SYNCHRONIZED, "()V", |code| {
        code.invoke(CallKind::Static, "T", "f", "()V").op(RETURN);
    })
    .unwrap();
    assert_eq!(shape(&code), "Move MonitorEnter Invoke MonitorExit ReturnVoid MonitorExit Throw");
    let handlers: Vec<_> = code.handlers.iter().map(|it| (it.start, it.end, it.target)).collect();
    assert_eq!(handlers, [(2, 3, 5)]);
}

#[test]
fn a_failed_cast_leaves_the_local_alone() {
    let assign = |is_guarded| {
        let code = translate("(LT;)LT;", |code| {
            let start = code.here();
            code.invoke(CallKind::Static, "T", "f", "()LU;").check_cast("T").op(ASTORE_0);
            let end = code.load_argument(0).op(ARETURN).here();
            if is_guarded {
                code.handler(start, end, end, None).load_argument(0).op(ARETURN);
            }
        });
        shape(&code.unwrap())
    };
    assert_eq!(assign(true), "Invoke CheckCast Move Return Return");
    assert_eq!(assign(false), "Invoke CheckCast Return");
}

#[test]
fn a_handler_keeps_alive_only_what_it_reads() {
    let code = translate("(JII)I", |code| {
        let start = code.here();
        code.load_argument(0).invoke(CallKind::Static, "T", "f", "(J)I").op(ISTORE_2);
        let end = code.load_argument(1).op(IRETURN).here();
        code.handler(start, end, end, None).load_argument(1).op(IRETURN);
    })
    .unwrap();
    assert_eq!(code.ops[0].writes(), Some(1));
    let liveness = Liveness::of(&code);
    assert_eq!(liveness.before(0), [(0, Kind::Wide), (1, Kind::Narrow)]);
    assert_eq!(liveness.during_call(0), [(1, Kind::Narrow)]);
}

#[test]
fn a_counter_is_alive_only_if_something_else_reads_it() {
    let alive_at_entry = |result| {
        let code = translate("(II)I", |code| {
            code.op(IINC).op(0).op(1).load_argument(result).op(IRETURN);
        });
        Liveness::of(&code.unwrap()).before(0).to_vec()
    };
    assert_eq!(alive_at_entry(0), [(0, Kind::Narrow)]);
    assert_eq!(alive_at_entry(1), [(1, Kind::Narrow)]);
}

#[test]
fn bad_code_is_refused_with_its_cause() {
    let cases: [(&[u8], &str); 12] = [
        (&[NOP], "runs off the end"),
        (&[POP, RETURN], "too few values"),
        (&[ICONST_0, ATHROW], "holds an int or a float, not a reference"),
        (&[LCONST_0, DUP, RETURN], "is split"),
        (&[ICONST_0, IRETURN], "does not suit the method's type"),
        (&[ALOAD_0, RETURN], "local 0 does not always hold a reference"),
        (&[ICONST_0, ISTORE_2, LLOAD_1, RETURN], "local 1 does not always hold a long"),
        (&[LCONST_0, LSTORE_2, RETURN], "beyond the 3 declared"),
        (&[ILOAD_0, IFEQ, 0, 5, ACONST_NULL, ASTORE_0, ILOAD_0, RETURN], "does not always hold"),
        (&[ICONST_0, GOTO, 0xff, 0xff], "different stacks"),
        (&[GOTO, 0, 1], "no instruction starts at offset 1"),
        (&[GETSTATIC, 0, 1, RETURN], "is not a field"),
    ];
    for (bytes, cause) in cases {
        let error = translate("(IJ)V", |code| _ = code.raw(bytes)).unwrap_err();
        let FormatError::Unverifiable(message) = error else { panic!("{error:?}") };
        assert!(message.starts_with("T.m(IJ)V: ") && message.contains(cause), "{message}");
    }
}
