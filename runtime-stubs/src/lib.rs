//! Natives, call site linking and models for the Java class library.
//!
//! Most modules serve one Java class, and end in the table of its natives. What reads better in
//! Java is in the support classes under `java/`.

mod caches;
mod concurrent;
mod harness;
mod invoke;
mod jpf;
mod junit;
mod lang;
mod libraries;
mod os;
mod protocol;
mod races;
mod reflect;
mod support;
mod threads;
mod upcalls;
mod verify;
mod vocabulary;

pub use junit::TEST_DRIVER;
use jvm::{Library, Natives};
pub use os::locale_name;

static CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/support_classes.rs"));

/// The class files of the Java API, such as `heddle/Verify`, by internal name.
///
/// Only javac needs them. The VM has them built in, ahead of any other copy, and the attributes
/// of `@ModelCheck` are read from the class that has it.
pub static API_CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/api_classes.rs"));

/// What completes a JDK for the VM.
pub fn library() -> Library {
    let mut natives = Natives::default();
    upcalls::register(&mut natives);
    threads::register(&mut natives);
    caches::register(&mut natives);
    concurrent::register(&mut natives);
    jpf::register(&mut natives);
    junit::register(&mut natives);
    lang::register(&mut natives);
    reflect::register(&mut natives);
    invoke::register(&mut natives);
    harness::register(&mut natives);
    os::register(&mut natives);
    libraries::register(&mut natives);
    protocol::register(&mut natives);
    verify::register(&mut natives);
    Library {
        natives,
        classes: CLASSES,
        framework_packages: [junit::PACKAGES, libraries::PACKAGES].concat(),
        boot_key: lang::boot_key,
        link_call_site: invoke::link_call_site,
        link_polymorphic: invoke::link_polymorphic,
        load_constant: invoke::load_constant,
        vocabulary: vocabulary::VOCABULARY,
    }
}
