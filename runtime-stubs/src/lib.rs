//! Natives, call site linking and models for the Java class library.
//!
//! Most files serve one Java class, and end in the list of its natives. A file with a model begins
//! with its entry of the table, which `catalog` gathers. What reads better in Java is in the
//! support classes under `java/`.

#![deny(unsafe_code)]

mod api;
mod catalog;
mod facts;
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
pub use integrations::jcstress::{TEST_ANNOTATION as STRESS_TEST_ANNOTATION, is_stress_test};
pub use integrations::junit::{PACKAGES as JUNIT_PACKAGES, TEST_DRIVER, may_share_set_ups};
pub use os::locale_name;
pub use table::Model;
pub use table::methods::Methods;
use vm::Natives;

use crate::api::user_models::UserModels;
use crate::integrations::{agents, jacoco, junit, mockito};

static CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/support_classes.rs"));

/// The class files of the Java API, such as `heddle/Verify`, by internal name.
///
/// Only javac needs them. The VM has them built in, ahead of any other copy, and the attributes
/// of `@ModelCheck` are read from the class that has it.
pub static API_CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/api_classes.rs"));

/// All that Heddle knows of the class library. Each program needs its own, as linking adds natives.
pub fn library() -> &'static explain::Library {
    let mut natives = Natives::default();
    api::register(&mut natives);
    integrations::register(&mut natives);
    jdk::register(&mut natives);
    models::register(&mut natives);
    os::register(&mut natives);
    let user_models: &UserModels = Box::leak(Box::default());
    user_models.register(&mut natives);
    catalog::register(&mut natives);
    jdk::chance::common_pool::add_guards(&mut natives);
    let support = vm::Support {
        classes: CLASSES,
        framework_packages: [junit::PACKAGES, integrations::PACKAGES].concat(),
        instruction_filter: jacoco::remove_probes,
        roles: catalog::roles,
        is_generated: integrations::is_generated,
        boot_files: agents::boot_files,
    };
    let vm = vm::Library {
        support,
        natives,
        boot_key: os::boot_key,
        link_call_site: jdk::invoke::link_call_site,
        link_polymorphic: jdk::invoke::link_polymorphic,
        load_constant: jdk::invoke::load_constant,
        stand_in: Box::new(|vm, method| user_models.stand_in(vm, method)),
        model_skeleton: api::user_models::needed_model,
        is_version_idle: mockito::is_version_idle,
        register_finalizer: jdk::collector::finalizers::register_finalizer,
    };
    let execution = execution::Library { vm, facts: facts::FACTS };
    Box::leak(Box::new(explain::Library { execution, vocabulary: vocabulary::VOCABULARY }))
}
