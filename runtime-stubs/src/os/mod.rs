//! Files, streams and the rest of the world outside the program, none of which it can change.

mod channels;
mod desktop;
mod environment;
mod file_steps;
mod file_system;
mod files;
mod management;
mod outside;
mod print_stream;
mod streams;
pub mod system;
mod unix_attributes;
mod unix_dispatcher;

use jvm::{ANY_DESCRIPTOR, ClassNatives, Natives, Trap};

pub use environment::{locale_name, user_name_and_home};
pub use print_stream::{adopt_standard_streams, is_console_unseen};

pub fn register(natives: &mut Natives) {
    channels::register(natives);
    desktop::register(natives);
    environment::register(natives);
    file_steps::register(natives);
    file_system::register(natives);
    management::register(natives);
    outside::register(natives);
    print_stream::register(natives);
    streams::register(natives);
    unix_attributes::register(natives);
    unix_dispatcher::register(natives);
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
