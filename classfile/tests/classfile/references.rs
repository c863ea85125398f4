//! Which uses of references are refused.

use classfile::assemble::{ClassBuilder, CodeBuilder};
use classfile::code::{CallKind, Decoded, Kinship};
use classfile::opcode::*;
use classfile::{ClassFile, access};
use classpath::Jdk;

pub fn kinship(jdk: &Jdk, name: &str) -> Option<Kinship> {
    let class = ClassFile::parse(jdk.find_class(name).unwrap()?.bytes).unwrap();
    let is_interface = class.access & access::INTERFACE != 0;
    Some(Kinship { super_name: class.super_name, is_interface })
}

/// The complaint about an instance method of a class `T`, or nothing.
fn complaint(name: &str, descriptor: &str, body: impl FnOnce(&mut CodeBuilder)) -> String {
    let jdk = Jdk::locate(None).unwrap();
    let mut builder = ClassBuilder::new("T", "java/lang/Object", 0);
    let class =
        ClassFile::parse(builder.method(0, name, descriptor, body).finish().leak()).unwrap();
    let decoded = Decoded::of(&class, &class.methods[0]).unwrap();
    decoded.translate().unwrap();
    let checked = decoded.check_references(&|name| kinship(&jdk, name));
    checked.err().map(|error| error.to_string()).unwrap_or_default()
}

#[test]
fn a_value_stands_for_its_supertypes_only() {
    let cases = [
        ("Ljava/lang/Integer;", "Ljava/lang/Number;", true),
        ("Ljava/lang/Number;", "Ljava/lang/Integer;", false),
        ("Ljava/lang/Object;", "Ljava/lang/String;", false),
        ("Ljava/lang/Object;", "Ljava/lang/Runnable;", true),
        ("Ljava/lang/Runnable;", "Ljava/lang/Thread;", false),
        ("LUnknown;", "Ljava/lang/Thread;", true),
        ("[[Ljava/lang/Integer;", "[[Ljava/lang/Number;", true),
        ("[[Ljava/lang/Integer;", "[Ljava/lang/Number;", false),
        ("[[I", "[Ljava/lang/Cloneable;", true),
        ("[I", "[Ljava/lang/Object;", false),
        ("[I", "Ljava/lang/Object;", true),
        ("[I", "[J", false),
        ("[LI;", "[I", false),
        ("Ljava/lang/Object;", "[Ljava/lang/Object;", false),
    ];
    for (given, wanted, fits) in cases {
        let body = |code: &mut CodeBuilder| _ = code.op(ALOAD_1).op(ARETURN);
        let complaint = complaint("m", &format!("({given}){wanted}"), body);
        assert_eq!(complaint.is_empty(), fits, "{given} as {wanted}: {complaint}");
    }
}

#[test]
fn every_path_to_a_use_counts() {
    let either = |wanted: &str| {
        let descriptor = format!("(ZLjava/lang/Integer;Ljava/lang/Long;)Ljava/lang/{wanted};");
        complaint("m", &descriptor, |code| {
            let (done, top) = (code.new_label(), code.here());
            code.op(ILOAD_1).branch(IFEQ, done).op(ALOAD_3).op(ASTORE_2).goto(top);
            code.bind(done).op(ALOAD_2).op(ARETURN);
        })
    };
    assert_eq!(either("Number"), "");
    assert!(either("Integer").ends_with("java.lang.Long is used as one of java.lang.Integer"));
}

#[test]
fn a_handler_sees_each_value_of_a_local() {
    let complaint = complaint("m", "(Ljava/lang/String;[I)Ljava/lang/String;", |code| {
        let start = code.here();
        let end = code.op(ALOAD_2).op(ASTORE_1).push_null().op(ARETURN).here();
        code.handler(start, end, end, None).op(ALOAD_1).op(ARETURN);
    });
    assert!(complaint.ends_with("int[] is used as one of java.lang.String"), "{complaint}");
}

#[test]
fn a_wrong_use_is_refused_with_its_cause() {
    type Body = fn(&mut CodeBuilder) -> &mut CodeBuilder;
    const STRING: &str = "java/lang/String";
    fn construct<'a>(code: &'a mut CodeBuilder, class: &str) -> &'a mut CodeBuilder {
        code.invoke(CallKind::Special, class, "<init>", "()V")
    }
    let cases: [(&str, Body, &str); 12] = [
        ("m", |it| it.op(ALOAD_1).get_field(STRING, "hash", "I"), "int[] is used as one of java"),
        ("m", |it| it.op(ALOAD_1).op(ICONST_0).op(AALOAD), "as one of java.lang.Object[]"),
        ("m", |it| it.op(ALOAD_1).op(ICONST_0).op(LCONST_0).op(LASTORE), "as one of long[]"),
        ("m", |it| it.push_string("").op(ARRAYLENGTH), "is used as an array"),
        ("m", |it| it.push_string("").op(ATHROW), "as one of java.lang.Throwable"),
        ("m", |it| it.op(ALOAD_1).put_static("T", "f", "[J"), "as one of long[]"),
        ("m", |it| it.new_object(STRING).check_cast(STRING), "before it is constructed"),
        ("m", |it| construct(it.new_object(STRING), "java/lang/Object"), "no new object of it"),
        ("m", |it| construct(it.op(ALOAD_0), "T"), "no new object of it"),
        ("<init>", |it| it, "can return before it calls another"),
        ("<init>", |it| construct(it.op(ALOAD_0), STRING), "no new object of it"),
        ("<init>", |it| it.op(ALOAD_0).get_field("T", "f", "I"), "before it is constructed"),
    ];
    for (name, body, cause) in cases {
        let complaint = complaint(name, "([I)V", |code| _ = body(code).op(RETURN));
        assert!(complaint.starts_with(&format!("T.{name}([I)V: at offset")), "{cause}");
        assert!(complaint.contains(cause), "{complaint}");
    }
}
