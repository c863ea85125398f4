//! Assembled classes, read back.

use classfile::assemble::ClassBuilder;
use classfile::code::{Code, Op};
use classfile::descriptor::BasicType;
use classfile::{ClassFile, Constant, access};

use crate::evaluate::{evaluate, translate};
use crate::invariants;

fn parse(builder: &ClassBuilder) -> Result<ClassFile, classfile::FormatError> {
    ClassFile::parse(builder.finish().leak())
}

fn builder() -> ClassBuilder {
    ClassBuilder::new("T", "java/lang/Object", 0)
}

#[test]
fn unusual_text_survives() {
    let (name, units) = ("a\0é€𝔘", [0, 0xd800, 0x7ff, 0xffff].repeat(10_000));
    let class = parse(builder().method(access::STATIC, name, "()Ljava/lang/String;", |code| {
        code.push_string_utf16(&units).return_value(BasicType::Reference);
    }))
    .unwrap();
    assert_eq!(class.methods[0].name, name);
    let strings = (0..class.pool.size()).filter_map(|index| match class.pool.get(index as u16) {
        Ok(Constant::String(text)) => Some(text.to_utf16()),
        _ => None,
    });
    assert_eq!(strings.flatten().collect::<Vec<_>>(), units);
}

#[test]
fn illegal_names_and_descriptors_are_refused() {
    for descriptor in ["", "V", "[", "L;", "La", "La.b;", "II", "()V"] {
        let error = parse(builder().field(0, "f", descriptor)).unwrap_err();
        assert_eq!(error.to_string(), format!("illegal field descriptor {descriptor:?}"));
    }
    for descriptor in ["I", "(", "()", "(V)V", "()VV", "(La)V", "()[V"] {
        let error =
            parse(builder().method_without_code(access::NATIVE, "m", descriptor)).unwrap_err();
        assert_eq!(error.to_string(), format!("illegal method descriptor {descriptor:?}"));
    }
    assert!(parse(builder().field(0, "a.b", "I")).is_err());
    assert!(parse(builder().interface("[I")).is_err());
}

#[test]
fn primitives_convert_as_casts_do() {
    for (from, to, value, expected) in [
        ("I", "J", 0xffff_ffff, u64::MAX),
        ("C", "D", 65, 65.0_f64.to_bits()),
        ("D", "B", 200.5_f64.to_bits(), 0xffff_ffc8),
        ("J", "Z", 2, 0),
    ] {
        let code = translate(&format!("({from}){to}"), |code| {
            code.load_arguments().convert(from, to).return_value(BasicType::of(to));
        });
        assert_eq!(evaluate(&code.unwrap(), &[value]), Some(expected));
    }
}

#[test]
fn boxes_convert_through_the_right_calls() {
    let calls = |from: &str, to: &str, as_type: bool| {
        let class =
            parse(builder().method(access::STATIC, "m", &format!("({from}){to}"), |code| {
                code.load_arguments();
                let code =
                    if as_type { code.convert_as_type(from, to) } else { code.convert(from, to) };
                code.return_value(BasicType::of(to));
            }))
            .unwrap();
        let code = Code::translate(&class, &class.methods[0]).unwrap();
        invariants::check(&class, &class.methods[0], &code);
        let callees = code.ops.iter().filter_map(|op| match op {
            Op::Invoke { call, .. } => class.pool.get(call.index).unwrap().member(),
            _ => None,
        });
        let names =
            callees.map(|it| format!("{}.{}", it.class.rsplit('/').next().unwrap(), it.name));
        names.collect::<Vec<_>>().join(" ")
    };
    let object = "Ljava/lang/Object;";
    assert_eq!(calls("I", object, false), "Integer.valueOf");
    assert_eq!(calls("I", "Ljava/lang/Long;", false), "Long.valueOf");
    assert_eq!(calls("Ljava/lang/Character;", "J", false), "Character.charValue");
    assert_eq!(calls(object, "Z", false), "Boolean.booleanValue");
    assert_eq!(calls(object, "J", false), "Number.longValue");
    assert_eq!(calls(object, "V", false), "");
    assert_eq!(
        calls(object, "J", true),
        "Long.longValue ValueConversions.primitiveConversion Number.longValue"
    );
}
