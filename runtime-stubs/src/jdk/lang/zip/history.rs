//! Keeps a zlib stream in the state, as the list of what has been done to it.
//!
//! zlib's own state cannot be stored, but follows from that list. Each worker keeps a few live
//! streams, and builds any other again from its history.

use std::cell::RefCell;
use std::collections::HashMap;

use vm::{Ref, Vm};
use xxhash_rust::xxh3::Xxh3Default;

use super::zlib::{Operation, Progress, Stream};

const MAX_LIVE_STREAMS: usize = 32;

thread_local! {
    /// By the digest of their history.
    static LIVE_STREAMS: RefCell<HashMap<u128, Stream>> = RefCell::default();
}

/// The last step, an `Object[]` with the parts below. Null is the empty history.
#[derive(Clone, Copy)]
pub struct History(pub Ref);

const EARLIER: usize = 0;
/// An `int[]`: the operation, the length of the input offered, the room, and the checksum after.
const NUMBERS: usize = 1;
/// The input that was consumed. The rest made no difference, apart from its length.
const INPUT: usize = 2;
const DIGEST: usize = 3;

/// What a step did, before it is added to the history.
pub struct Step {
    pub progress: Progress,
    numbers: [i32; 7],
    input: Vec<u8>,
    digest: u128,
}

impl History {
    /// Changes nothing in the state.
    pub fn try_step(self, vm: &Vm, operation: Operation, input: &[u8], room: usize) -> Step {
        let before = self.digest(vm);
        let live = LIVE_STREAMS.with_borrow_mut(|streams| streams.remove(&before));
        let mut stream = live.unwrap_or_else(|| self.replay(vm));
        let progress = stream.apply(operation, input, room);

        let [kind, first, second, third] = operation.to_numbers();
        let (offered, room) = (input.len() as i32, room as i32);
        let numbers = [kind, first, second, third, offered, room, progress.checksum];
        let input = input[..progress.consumed].to_vec();
        let mut hasher = Xxh3Default::new();
        hasher.update(&before.to_le_bytes());
        hasher.update(numbers.map(i32::to_le_bytes).as_flattened());
        hasher.update(&input);
        let digest = hasher.digest128();
        LIVE_STREAMS.with_borrow_mut(|streams| {
            if streams.len() >= MAX_LIVE_STREAMS {
                streams.clear();
            }
            streams.insert(digest, stream);
        });
        Step { progress, numbers, input, digest }
    }

    pub fn followed_by(self, vm: &mut Vm, step: &Step) -> Self {
        let parts = [
            self.0,
            vm.new_array_from(&step.numbers),
            vm.new_byte_array(&step.input),
            vm.new_byte_array(&step.digest.to_le_bytes()),
        ];
        Self(vm.new_array_from(&parts))
    }

    pub fn checksum(self, vm: &Vm) -> i32 {
        let [.., checksum] = self.numbers(vm);
        checksum
    }

    /// The history up to the step that started the stream.
    pub fn beginning(self, vm: &Vm) -> Self {
        self.backwards(vm).last().unwrap_or(self)
    }

    fn replay(self, vm: &Vm) -> Stream {
        let mut stream = Stream::new();
        for step in self.backwards(vm).collect::<Vec<_>>().into_iter().rev() {
            let [operation @ .., offered, room, _] = step.numbers(vm);
            let consumed = vm.raw_bytes(vm.raw_element(step.0, INPUT));
            let mut input = vec![0; offered as usize];
            input[..consumed.len()].copy_from_slice(consumed);
            stream.apply(Operation::from_numbers(operation), &input, room as usize);
        }
        stream
    }

    fn backwards(self, vm: &Vm) -> impl Iterator<Item = Self> {
        let non_empty = |step: Ref| (!step.is_null()).then_some(Self(step));
        std::iter::successors(non_empty(self.0), move |step| {
            non_empty(vm.raw_element(step.0, EARLIER))
        })
    }

    fn numbers(self, vm: &Vm) -> [i32; 7] {
        std::array::from_fn(|position| vm.raw_element(vm.raw_element(self.0, NUMBERS), position))
    }

    fn digest(self, vm: &Vm) -> u128 {
        if self.0.is_null() {
            return 0;
        }
        let bytes = vm.raw_bytes(vm.raw_element(self.0, DIGEST));
        u128::from_le_bytes(bytes.try_into().expect("it was stored whole"))
    }
}
