//! Natives, call site linking and models for the Java class library.
//!
//! Most files serve one Java class, and end in the list of its natives. A file with a model begins
//! with its entry of the table, which `catalog` gathers. What reads better in Java is in the
//! support classes under `java/`.

#![deny(unsafe_code)]

mod api;
mod catalog;
mod integrations;
mod jdk;
mod models;
mod os;
mod support;
mod system;
mod table;
mod vocabulary;

pub use catalog::reference::reference_page;
pub use catalog::{MODELS, named_methods};
pub use integrations::junit::TEST_DRIVER;
use jvm::{Library, Natives};
pub use os::locale_name;
pub use table::Model;
pub use table::methods::Methods;

static CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/support_classes.rs"));

/// The class files of the Java API, such as `heddle/Verify`, by internal name.
///
/// Only javac needs them. The VM has them built in, ahead of any other copy, and the attributes
/// of `@ModelCheck` are read from the class that has it.
pub static API_CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/api_classes.rs"));

/// What completes a JDK for the VM.
pub fn library() -> Library {
    let mut natives = Natives::default();
    api::register(&mut natives);
    integrations::register(&mut natives);
    jdk::register(&mut natives);
    models::register(&mut natives);
    os::register(&mut natives);
    catalog::register(&mut natives);
    Library {
        natives,
        classes: CLASSES,
        framework_packages: [integrations::junit::PACKAGES, integrations::PACKAGES].concat(),
        instruction_filter: integrations::jacoco::remove_probes,
        boot_key: os::boot_key,
        link_call_site: jdk::invoke::link_call_site,
        link_polymorphic: jdk::invoke::link_polymorphic,
        load_constant: jdk::invoke::load_constant,
        vocabulary: vocabulary::VOCABULARY,
        roles: catalog::roles,
    }
}
