//! Natives, call site linking and models for the Java class library.
//!
//! Each module serves one Java class, and ends in the table of its natives. What reads better in
//! Java is in the support classes under `java/`.

mod caches;
mod concurrent;
mod host;
mod invoke;
mod lang;
mod reflect;
mod threads;
mod upcalls;

use jvm::{Library, Natives};

/// What completes a JDK for the VM.
pub fn library() -> Library {
    let mut natives = Natives::default();
    upcalls::register(&mut natives);
    threads::register(&mut natives);
    caches::register(&mut natives);
    concurrent::register(&mut natives);
    lang::register(&mut natives);
    reflect::register(&mut natives);
    invoke::register(&mut natives);
    host::register(&mut natives);
    Library {
        natives,
        classes: include!(concat!(env!("OUT_DIR"), "/support_classes.rs")),
        link_call_site: invoke::link_call_site,
        link_polymorphic: invoke::link_polymorphic,
        load_constant: invoke::load_constant,
    }
}
