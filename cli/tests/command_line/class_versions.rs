//! Class files that the compiler does not write by default: very old ones, previews, and ones that
//! do not verify.

use classfile::access::{PUBLIC, STATIC};
use classfile::assemble::{ClassBuilder, CodeBuilder};
use classfile::code::CallKind;
use classfile::descriptor::BasicType;
use classfile::opcode::{ARRAYLENGTH, IDIV, JSR, POP, RET, RETURN};

use crate::{JDK, Sandbox, main_class};

/// Minor version 3 and major version 45, which follow the magic number.
const JAVA_1_1: [u8; 4] = [0, 3, 0, 45];

fn print<'a>(code: &'a mut CodeBuilder, line: &str) -> &'a mut CodeBuilder {
    code.get_static("java/lang/System", "out", "Ljava/io/PrintStream;").push_string(line);
    code.invoke(CallKind::Virtual, "java/io/PrintStream", "println", "(Ljava/lang/String;)V")
}

/// `try { 1 / args.length } finally { ... }`, as Java 1.1 compiled it.
fn class_with_subroutine() -> Vec<u8> {
    let mut class = ClassBuilder::new("Old", "java/lang/Object", PUBLIC);
    class.method(PUBLIC | STATIC, "main", "([Ljava/lang/String;)V", |code| {
        let (finally, start) = (code.new_label(), code.here());
        let [thrown, address] = [(); 2].map(|()| code.new_local(BasicType::Reference));
        code.push_int(1).load_argument(0).op(ARRAYLENGTH).op(IDIV).op(POP);
        let end = code.here();
        print(code.branch(JSR, finally), "after").op(RETURN);
        let handler = code.here();
        code.store(thrown).branch(JSR, finally).load(thrown).throw();
        print(code.bind(finally).store(address), "finally").raw(&[RET, address.slot as u8]);
        code.handler(start, end, handler, None);
    });
    let mut bytes = class.finish();
    bytes[4..8].copy_from_slice(&JAVA_1_1);
    bytes
}

#[test]
fn a_subroutine_returns_to_both_of_its_callers() {
    let sandbox = Sandbox::new();
    sandbox.write("Old.class", class_with_subroutine());
    assert_eq!(sandbox.call("run -cp . Old -- word").exits(0).stdout, "finally\nafter\n");
    assert_eq!(sandbox.call("run -cp . Old").exits(1).complains("by zero").stdout, "finally\n");

    sandbox.call("check -cp . Old -- word").exits(0);
    let (_, result) = sandbox.result("check", &["-cp", ".", "Old"]);
    assert_eq!(result["violations"][0]["kind"], "exception");
    sandbox.assert_replays(&result, &result["violations"][0]);
}

#[test]
fn a_class_that_uses_preview_features_runs() {
    // Primitive patterns are a preview since JDK 23, and type patterns in a switch were one in 17.
    let release = JDK.release();
    let body = match release {
        23.. => "switch (1L << 40) { case int i -> {} case long l -> System.out.print(l); }",
        _ => "switch ((Object) (1L << 40)) { case Long l -> System.out.print(l); default -> {} }",
    };
    let sandbox = Sandbox::new();
    sandbox.write("Preview.java", main_class("Preview", body));
    sandbox.jdk_tool("javac", &format!("--enable-preview --release {release} Preview.java"));
    assert_eq!(sandbox.call("run -cp . Preview").exits(0).stdout, "1099511627776");
}

#[test]
fn code_that_confuses_classes_is_bad_input() {
    let mut class = ClassBuilder::new("Confused", "java/lang/Object", PUBLIC);
    class.method(PUBLIC | STATIC, "main", "([Ljava/lang/String;)V", |code| {
        code.push_string("").get_field("java/awt/Point", "y", "I").op(RETURN);
    });
    let sandbox = Sandbox::new();
    sandbox.write("Confused.class", class.finish());
    let cause = "a value of java.lang.String is used as one of java.awt.Point";
    sandbox.call("check -cp . Confused").exits(2).complains(cause);
}

#[test]
fn a_field_that_has_become_final_cannot_be_written() {
    let sandbox = Sandbox::new();
    for (modifier, write) in [("static", "Limits.most = 2;"), ("", "new Limits().most = 2;")] {
        sandbox.write("Limits.java", format!("class Limits {{ {modifier} int most = 1; }}"));
        sandbox.write("Stale.java", main_class("Stale", write));
        sandbox.jdk_tool("javac", "Limits.java Stale.java");
        sandbox.write("Limits.java", format!("class Limits {{ {modifier} final int most = 1; }}"));
        sandbox.jdk_tool("javac", "Limits.java");
        let run = sandbox.call("run -cp . Stale");
        run.exits(1).complains("IllegalAccessError").complains("final field Limits.most");
    }
}
