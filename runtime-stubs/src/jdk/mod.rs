//! The natives of the JDK, and the linking of call sites.

mod caches;
pub mod callers;
pub mod chance;
pub mod collector;
pub mod invoke;
pub mod lang;
pub mod reflect;
pub mod safety;
pub mod threads;
mod upcalls;

use vm::Natives;

pub fn register(natives: &mut Natives) {
    caches::register(natives);
    chance::register(natives);
    collector::register(natives);
    invoke::register(natives);
    lang::register(natives);
    reflect::register(natives);
    threads::register(natives);
    upcalls::register(natives);
}
