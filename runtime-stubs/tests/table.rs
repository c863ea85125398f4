//! The table of library models agrees with the JDK and with its reference page.

use std::{env, fs};

use classfile::ClassFile;
use classpath::Jdk;
use runtime_stubs::{MODELS, library, named_methods, reference_page};
use vm::{ANY_DESCRIPTOR, Context, Natives};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/internals/models.md");

#[test]
fn the_reference_page_is_current() {
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, reference_page()).unwrap();
    }
    let is_current = fs::read_to_string(PAGE).unwrap() == reference_page();
    assert!(is_current, "docs/internals/models.md is stale: run this test with UPDATE_DOCS=1");
}

#[test]
fn no_two_models_have_one_name() {
    let mut names: Vec<_> = MODELS.iter().map(|model| model.name()).collect();
    names.sort_unstable();
    assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
}

/// The methods of other libraries are held to their jars by the tests of the models.
#[test]
fn the_jdk_has_each_method_exactly_in_the_releases_that_the_table_gives() {
    let (jdk, support) = (Jdk::locate(None).unwrap(), library().execution.vm.support.classes);
    let mut mistakes = Vec::new();
    for methods in named_methods().filter(|it| it.is_of_jdk()) {
        let is_expected = methods.releases().contains(&jdk.release());
        if methods.is_of_many_classes() {
            let names = jdk.class_names("java.base").unwrap();
            assert!(names.iter().any(|name| methods.includes_class(name)), "{methods:?}");
            continue;
        }
        let own = support.iter().find(|class| class.0 == methods.class).map(|class| class.1);
        let bytes = own.or_else(|| jdk.find_class(methods.class).unwrap().map(|it| it.bytes));
        let class = bytes.map(|bytes| ClassFile::parse(bytes).unwrap());
        let wrong =
            methods.presence_in(class.as_ref()).into_iter().filter(|it| it.1 != is_expected);
        mistakes.extend(wrong.map(|(name, is_there)| format!("{name} exists: {is_there}")));
    }
    assert!(mistakes.is_empty(), "on JDK {}: {mistakes:#?}", jdk.release());
}

#[test]
#[should_panic(expected = "two natives for A.run()V")]
fn a_repeated_native_is_rejected() {
    Natives::default().class("A").ignore("run", "()V").ignore("run", "()V");
}

#[test]
#[should_panic(expected = "the native for A.size()J has other types")]
fn a_native_with_another_result_is_rejected() {
    Natives::default().class("A").add("size", "()J", |_: &mut Context| Ok(0_i32));
}

#[test]
#[should_panic(expected = "the native for A.set(I)V has other types")]
fn a_native_with_another_parameter_is_rejected() {
    Natives::default().class("A").add("set", "(I)V", |_: &mut Context, _: i64| Ok(()));
}

#[test]
#[should_panic(expected = "a guard hides the native of A.run")]
fn a_guard_that_would_hide_a_native_is_rejected() {
    Natives::default().class("A").ignore("run", ANY_DESCRIPTOR).guard("run", "()V", |_, _| Ok(()));
}
