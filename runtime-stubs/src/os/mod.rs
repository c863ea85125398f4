//! Files, streams and the rest of the world outside the program, none of which it can change.

mod buffers;
mod channels;
mod desktop;
mod environment;
pub mod file_operations;
mod file_system;
pub mod files;
mod launch;
mod management;
pub mod network;
mod outside;
pub mod print_stream;
mod properties;
mod streams;
mod unix_attributes;
mod unix_dispatcher;
mod urls;

pub use environment::locale_name;
pub use launch::boot_key;
pub use print_stream::{is_console_unseen, is_standard_stream};
use vm::{ANY_DESCRIPTOR, ClassNatives, Natives, Trap};

pub fn register(natives: &mut Natives) {
    channels::register(natives);
    desktop::register(natives);
    environment::register(natives);
    file_system::register(natives);
    launch::register(natives);
    management::register(natives);
    network::register(natives);
    outside::register(natives);
    print_stream::register(natives);
    properties::register(natives);
    streams::register(natives);
    unix_attributes::register(natives);
    unix_dispatcher::register(natives);
    urls::register(natives);
}

/// Makes groups of natives `unsupported`, each in words that say more than the native's name.
pub fn refuse(natives: &mut ClassNatives, groups: &[(&[&'static str], &'static str)]) {
    for &(names, what) in groups {
        for name in names {
            natives.add_raw(
                name,
                ANY_DESCRIPTOR,
                Box::new(move |_, _| Err(Trap::unsupported(what))),
            );
        }
    }
}
