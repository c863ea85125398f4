//! Puts symmetric threads in an order that does not depend on which of them is which.
//!
//! Threads that it cannot tell apart stay as they are. That may keep two states where one would do,
//! and nothing worse.

use std::cmp::Ordering;
use std::hash::Hasher;

use classfile::code::Kind;
use rustc_hash::FxHasher;
use vm::{Ref, Vm, header};

use super::discovery::stays_in_place;
use super::marker::{Marker, Member};
use super::rearranging::Arrangement;

/// How many links from a thread's frames and objects are followed to break a tie.
const DEPTH: u32 = 3;

/// Only the beginning of a large object counts.
const WORDS_OF_AN_OBJECT: usize = 48;

impl Marker {
    pub(super) fn sorted(&self, vm: &Vm) -> Arrangement {
        let mut hashes =
            smallvec::SmallVec::<[Option<u64>; 8]>::from_elem(None, self.members.len());
        let mut arrangement = self.unchanged();
        arrangement.sort_by(|&a, &b| {
            let [first, second] = [a, b].map(|it| &self.members[usize::from(it)]);
            let mut hash = |position: u8, member| {
                *hashes[usize::from(position)].get_or_insert_with(|| self.hash_of(vm, member))
            };
            (first.group.cmp(&second.group))
                .then_with(|| compare_progress(vm, first.thread, second.thread))
                .then_with(|| hash(a, first).cmp(&hash(b, second)))
        });
        arrangement
    }

    fn hash_of(&self, vm: &Vm, member: &Member) -> u64 {
        let mut signature = Signature { vm, marker: self, member, hasher: FxHasher::default() };
        if let Some(thread) = vm.state.threads.get(member.thread).filter(|it| it.is_alive()) {
            let status = thread.status;
            signature
                .hasher
                .write_u64(status.timer.to_parts().1 << 1 | u64::from(status.has_permit));
            signature.hasher.write_u32(status.wait.map_or(u32::MAX, |wait| wait.progress as u32));
            for depth in 0..thread.stack.frames.len() {
                thread.stack.for_each_reference(depth, |it| signature.add_reference(it, DEPTH));
            }
        }
        for (offset, &object) in self.owned[member.owned.clone()].iter().enumerate() {
            signature.add_content(object, offset, DEPTH - 1);
        }
        signature.hasher.finish()
    }
}

/// Compares the numbers in two threads' frames, the outermost first. That order seldom changes.
fn compare_progress(vm: &Vm, first: usize, second: usize) -> Ordering {
    let numbers = |thread: usize| {
        let stack = vm.state.threads.get(thread).filter(|it| it.is_alive()).map(|it| &it.stack);
        stack.into_iter().flat_map(|stack| {
            stack.frames.iter().enumerate().flat_map(|(depth, frame)| {
                let values = stack.live_registers(depth).iter().filter_map(|&(register, kind)| {
                    let bits = stack.registers[frame.base as usize + usize::from(register)];
                    match kind {
                        Kind::Narrow => Some(u64::from(bits as u32)),
                        Kind::Wide => Some(bits),
                        Kind::Reference => None,
                    }
                });
                values.chain([u64::from(frame.pc)])
            })
        })
    };
    // `main` mostly waits for the first, and its attempt is short while that is alive.
    vm.has_thread(second)
        .cmp(&vm.has_thread(first))
        .then_with(|| numbers(first).cmp(numbers(second)))
}

/// A hash of what one member sees, in which neither its identity nor an address has a part.
struct Signature<'a> {
    vm: &'a Vm,
    marker: &'a Marker,
    member: &'a Member,
    hasher: FxHasher,
}

impl Signature<'_> {
    fn add_reference(&mut self, object: Ref, depth: u32) {
        if let Some(place) = self.marker.owned.iter().position(|&it| it == object) {
            let (owner, offset) = self.marker.owner_of(place);
            self.hasher.write_usize(offset << 1 | usize::from(owner.thread == self.member.thread));
        } else if self.vm.state.heap.is_base(object) {
            self.hasher.write_u32(!object.0);
        } else if depth > 0 {
            self.add_content(object, usize::MAX, depth - 1);
        }
    }

    fn add_content(&mut self, object: Ref, offset: usize, depth: u32) {
        let content = self.vm.state.heap.content(object);
        let mut is_reference = 0_u64;
        self.vm.state.heap.references(object).for_each(|word| {
            is_reference |= u64::from(word < WORDS_OF_AN_OBJECT) << (word % 64);
        });
        for (word, &value) in content.iter().enumerate().take(WORDS_OF_AN_OBJECT) {
            if word == header::MONITOR as usize {
                self.hasher.write_u8(u8::from((value >> 16) as usize == self.member.thread + 1));
            } else if stays_in_place(self.vm, offset, word) {
            } else if is_reference >> word & 1 == 1 {
                self.add_reference(Ref(value), depth);
            } else {
                self.hasher.write_u32(value);
            }
        }
    }
}
