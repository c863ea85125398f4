//! What differs from one run on a real JVM to the next, apart from the schedule, the time and the
//! garbage collector.

pub mod common_pool;
mod draws;
mod entropy;
mod generators;
pub mod hashes;
pub mod orders;
pub mod processors;

pub use entropy::random_bytes;
use vm::{Natives, Vm};

pub fn register(natives: &mut Natives) {
    draws::register(natives);
    entropy::register(natives);
    generators::register(natives);
    hashes::register(natives);
    orders::register(natives);
    processors::register(natives);
}

/// See [`execution::Facts::on_new_seed`].
pub fn use_seed(vm: &mut Vm, seed: u64) {
    vm.set_salt(seed);
    if seed != 0 {
        orders::salt_immutable_collections(vm);
    }
}
