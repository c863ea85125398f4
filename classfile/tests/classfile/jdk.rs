//! The classes of the JDK that runs the tests, whole and damaged.

use std::cell::RefCell;
use std::collections::HashMap;

use classfile::code::{Code, Decoded, Next, Outline, describe_null, line_number};
use classfile::{ClassFile, Constant, Member};
use classpath::Jdk;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::{invariants, references};

fn class_bytes(jdk: &Jdk, name: &str) -> &'static [u8] {
    jdk.find_class(name).unwrap().unwrap().bytes
}

fn parse(name: &str) -> ClassFile {
    ClassFile::parse(class_bytes(&Jdk::locate(None).unwrap(), name)).unwrap()
}

fn named<'a>(members: &'a [Member], name: &str) -> &'a Member {
    members.iter().find(|member| member.name == name).unwrap()
}

#[test]
fn all_of_java_base_translates_and_verifies() {
    let (jdk, known) = (Jdk::locate(None).unwrap(), RefCell::new(HashMap::new()));
    let kinship = |name: &str| {
        *known
            .borrow_mut()
            .entry(name.to_owned())
            .or_insert_with(|| references::kinship(&jdk, name))
    };
    let mut translated = 0;
    for name in jdk.class_names("java.base").unwrap() {
        let class = ClassFile::parse(class_bytes(&jdk, &name)).unwrap();
        assert_eq!(class.name, name);
        for method in class.methods.iter().filter(|it| it.attributes.get("Code").is_some()) {
            let decoded = Decoded::of(&class, method).unwrap();
            invariants::check(&class, method, &decoded.translate().unwrap());
            decoded.check_references(&kinship).unwrap();
            translated += 1;
        }
    }
    assert!(translated > 40_000, "only {translated} methods");
}

#[test]
fn all_of_java_util_can_be_measured() {
    let jdk = Jdk::locate(None).unwrap();
    let mut compound = 0;
    for name in
        jdk.class_names("java.base").unwrap().iter().filter(|it| it.starts_with("java/util/"))
    {
        let class = ClassFile::parse(class_bytes(&jdk, name)).unwrap();
        for method in class.methods.iter().filter(|it| it.attributes.get("Code").is_some()) {
            compound += measure(&class, method, Code::translate(&class, method).unwrap());
        }
    }
    assert!(compound > 1000, "only {compound} decisions with several conditions");
}

/// Checks that probes keep the code valid, and that the paths of each decision are numbered from
/// zero without a gap. Returns how many decisions have more than one condition.
fn measure(class: &ClassFile, method: &Member, code: Code) -> usize {
    let code = code.with_probes();
    invariants::check(class, method, &code);
    code.infer_reached(&mut vec![true; code.ops.len()]);
    let decisions = Outline::of(class, method, &code).decisions;
    for decision in &decisions {
        let (mut numbers, mut pending) = (Vec::new(), vec![(Next::Test(0), 0)]);
        while let Some((next, sum)) = pending.pop() {
            let Next::Test(test) = next else {
                numbers.push(sum);
                continue;
            };
            assert!(decision.tests[test].sole_path.is_none_or(|path| path == sum));
            pending.extend(decision.tests[test].ways.map(|way| (way.next, sum + way.increment)));
        }
        numbers.sort_unstable();
        assert!(numbers.into_iter().eq(0..decision.paths), "{}.{}", class.name, method.name);
    }
    decisions.iter().filter(|decision| decision.tests.len() > 1).count()
}

#[test]
fn attributes_are_read() {
    let integer = parse("java/lang/Integer");
    assert_eq!(integer.super_name, Some("java/lang/Number"));
    assert!(integer.interfaces.contains(&"java/lang/Comparable"));
    assert_eq!(integer.source_file(), Some("Integer.java"));
    assert!(integer.nest_members().contains(&"java/lang/Integer$IntegerCache"));
    assert_eq!(parse("java/lang/Integer$IntegerCache").nest_host(), Some(integer.name));
    assert_eq!(integer.permitted_subclasses(), None);
    let maximum = integer.constant_value(named(&integer.fields, "MAX_VALUE"));
    assert_eq!(maximum, Some(Constant::Integer(i32::MAX)));
    let line = |name| line_number(&integer, named(&integer.methods, name), 0).unwrap();
    assert!(line("byteValue") < line("intValue"));

    let constructor = named(&integer.methods, "<init>");
    assert!(integer.has_annotation(constructor, "Ljava/lang/Deprecated;"));
    assert!(!integer.has_annotation(constructor, "Ljava/lang/SafeVarargs;"));
}

#[test]
fn bootstrap_methods_are_read() {
    let class = parse("java/util/function/Function");
    let bootstrap = class.bootstrap_method(1).unwrap();
    assert_eq!(bootstrap.arguments.len(), 3);
    let Ok(Constant::MethodHandle { kind, member, .. }) = class.pool.get(bootstrap.handle) else {
        panic!("a bootstrap method is a method handle");
    };
    assert_eq!((kind, member.name), (6, "metafactory"));
    assert!(class.bootstrap_method(999).is_err());
}

#[test]
fn damage_is_refused_or_harmless() {
    let jdk = Jdk::locate(None).unwrap();
    let mut random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    let (mut refused, mut accepted) = (0, 0);
    for name in [
        "java/util/concurrent/FutureTask",
        "java/util/TimerThread",
        "java/util/Stack",
        "java/util/function/Function",
    ] {
        for _ in 0..500 {
            let bytes = class_bytes(&jdk, name).to_vec().leak();
            for _ in 0..random.random_range(1..8) {
                bytes[random.random_range(0..bytes.len())] = random.random();
            }
            match ClassFile::parse(bytes) {
                Ok(class) => {
                    exercise(&class);
                    accepted += 1;
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 100 && accepted > 100, "{refused} refused, {accepted} accepted");
}

/// Calls everything that reads lazily.
fn exercise(class: &ClassFile) {
    (0..=class.pool.size()).for_each(|index| _ = class.pool.get(index as u16));
    _ = (class.source_file(), class.nest_host(), class.nest_members(), class.bootstrap_method(1));
    for method in &class.methods {
        _ = (class.has_annotation(method, "LAbsent;"), line_number(class, method, 3));
        (0..8).for_each(|offset| _ = describe_null(class, method, offset * 7));
        if let Ok(decoded) = Decoded::of(class, method)
            && let Ok(code) = decoded.translate()
        {
            invariants::check(class, method, &code);
            _ = decoded.check_references(&|_| None);
            measure(class, method, code);
        }
    }
}

#[test]
fn every_truncation_is_refused() {
    let bytes = class_bytes(&Jdk::locate(None).unwrap(), "java/util/Stack");
    assert!((0..bytes.len()).all(|length| ClassFile::parse(&bytes[..length]).is_err()));
}
