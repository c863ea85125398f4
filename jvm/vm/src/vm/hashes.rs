//! Identity hashes, and the salt that makes them differ between executions.

use serde::{Deserialize, Serialize};

use super::Vm;
use crate::header;
use crate::header::identity_hash;
use crate::value::Ref;

/// See [`Hashing::Recycled`].
const RECYCLED_HASHES: u32 = 256;

/// What a stored state has room for. HotSpot's hashes have 31 bits, so its first two equal ones
/// come after some 60,000.
const FRESH_HASHES: u32 = 1 << 24;

/// How a thread makes an identity hash after the freeze.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hashing {
    Fresh,
    /// Its hashes soon repeat, so that a loop which hashes new objects has finitely many states.
    /// A later thread with its number has the same ones.
    Recycled,
}

/// The source of the hashes that are given before the freeze.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct EarlyHashes {
    given: u32,
    salt: u64,
    /// The hashes of the constants that were asked for theirs before there was a salt, sorted.
    settled: Vec<u32>,
}

impl EarlyHashes {
    pub fn next(&mut self) -> u32 {
        self.given += 1;
        salted(identity_hash(self.given), self.salt)
    }
}

impl Vm {
    /// Changes every identity hash that nobody has asked for yet. The heap must not be frozen, and
    /// have had no other salt than zero.
    pub fn set_salt(&mut self, salt: u64) {
        self.state.base.hashes.salt = salt;
    }

    pub fn salt(&self) -> u64 {
        self.state.base.hashes.salt
    }

    /// Whether the object is a mirror or a lambda that captures nothing. Those are never garbage.
    pub fn is_constant_of_class(&self, object: Ref) -> bool {
        let class = self.class_of(object);
        class == self.program.core().class || class.sole_instance.get() == Some(&object)
    }

    pub(crate) fn has_hash(&self, object: Ref) -> bool {
        self.stored_hash(object) != 0
    }

    /// After the freeze, a new hash depends on which thread asks first.
    pub(crate) fn hash_of(&mut self, object: Ref, hashing: Hashing) -> u32 {
        match self.stored_hash(object) {
            0 => {
                let hash = self.new_hash(hashing);
                self.state.heap.content_mut(object)[header::HASH as usize] |= hash;
                hash
            }
            stored if self.is_constant_of_class(object) => self.hash_of_constant(stored),
            stored => stored,
        }
    }

    fn stored_hash(&self, object: Ref) -> u32 {
        self.state.heap.word(object, header::HASH) & !header::SHARED_BIT
    }

    fn new_hash(&mut self, hashing: Hashing) -> u32 {
        if !self.state.heap.is_frozen() {
            return self.state.base.hashes.next();
        }
        let period = if hashing == Hashing::Recycled { RECYCLED_HASHES } else { FRESH_HASHES };
        let count = (self.status().hashes + 1) % period;
        self.status_mut().hashes = count;
        let hash = match hashing {
            Hashing::Recycled => identity_hash(!(self.running.thread as u32 * period + count)),
            Hashing::Fresh => {
                let id = self.raw_get::<i64>(self.current_thread(), "tid");
                salted(identity_hash(count), id as u64)
            }
        };
        salted(hash, self.salt())
    }

    /// All executions share what a constant holds, so the salt is added at each use.
    fn hash_of_constant(&mut self, stored: u32) -> u32 {
        let EarlyHashes { salt, settled, .. } = &mut self.state.base.hashes;
        match settled.binary_search(&stored) {
            Ok(_) => stored,
            Err(position) => {
                if *salt == 0 && !self.state.heap.is_frozen() {
                    settled.insert(position, stored);
                }
                salted(stored, *salt)
            }
        }
    }
}

fn salted(hash: u32, salt: u64) -> u32 {
    if salt == 0 {
        return hash;
    }
    identity_hash(hash ^ (salt.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32)
}
