//! The queue of what has been sent to an endpoint.

use std::iter::successors;

use vm::{Outcome, Ref, Vm};

use super::address::Address;
use super::endpoint::{Endpoint, FIRST, KIND, Kind, LAST, PROMISED, SIZE, TAKEN};

/// Linux puts a datagram with its headers into a block whose size is a power of two, unless it is
/// large, and charges a buffer for that block and for its descriptor.
const HEADERS: usize = 380;
const LARGEST_BLOCK: usize = 16_384;
const DESCRIPTOR: usize = 256;

impl Endpoint {
    pub fn has_packets(self, vm: &Vm) -> bool {
        !self.get(vm, FIRST).is_null()
    }

    pub fn enqueue(self, vm: &mut Vm, bytes: &[u8], sender: Address) -> Outcome<()> {
        let packet = vm.allocate(vm.jdk_class("jdk/internal/heddle/Packet")?);
        let content = vm.new_byte_array(bytes);
        vm.raw_set(packet, "bytes", content);
        vm.raw_set(packet, "sender", sender);
        match self.get(vm, LAST) {
            Ref::NULL => self.set(vm, FIRST, packet),
            last => vm.raw_set(last, "next", packet),
        }
        self.set(vm, LAST, packet);
        self.set(vm, SIZE, self.get(vm, SIZE) + self.charge(vm, bytes.len()));
        Ok(())
    }

    pub fn last_length(self, vm: &Vm) -> Option<usize> {
        self.has_packets(vm).then(|| content(vm, self.get(vm, LAST)).len())
    }

    /// Adds to the last packet of a stream, which must have one.
    pub fn extend_last(self, vm: &mut Vm, bytes: &[u8]) {
        let last = self.get(vm, LAST);
        let joined = [content(vm, last), bytes].concat();
        let joined = vm.new_byte_array(&joined);
        vm.raw_set(last, "bytes", joined);
        self.set(vm, SIZE, self.get(vm, SIZE) + bytes.len() as i32);
    }

    /// For each packet, how many bytes there are to read up to its end.
    pub fn packet_ends(self, vm: &Vm) -> impl Iterator<Item = usize> {
        self.packets(vm).scan(-self.get(vm, TAKEN), |end, packet| {
            *end += content(vm, packet).len() as i32;
            Some(*end as usize)
        })
    }

    /// Takes so many bytes, which must be there, from a stream.
    pub fn dequeue_bytes(self, vm: &mut Vm, count: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(count);
        while bytes.len() < count {
            let taken = self.get(vm, TAKEN) as usize;
            let rest = &content(vm, self.get(vm, FIRST))[taken..];
            let part = rest.len().min(count - bytes.len());
            bytes.extend(&rest[..part]);
            match part == rest.len() {
                true => self.drop_first(vm),
                false => self.set(vm, TAKEN, (taken + part) as i32),
            }
        }
        self.set(vm, SIZE, self.get(vm, SIZE) - count as i32);
        self.set(vm, PROMISED, (self.get(vm, PROMISED) - count as i32).max(0));
        bytes
    }

    /// The first datagram, and its sender.
    pub fn peek(self, vm: &Vm) -> Option<(Vec<u8>, Address)> {
        self.packets(vm).next().map(|it| (content(vm, it).to_vec(), vm.raw_get(it, "sender")))
    }

    pub fn drop_datagram(self, vm: &mut Vm) {
        let length = content(vm, self.get(vm, FIRST)).len();
        self.set(vm, SIZE, self.get(vm, SIZE) - self.charge(vm, length));
        self.drop_first(vm);
    }

    /// Keeps only the packets that begin within the first `limit` bytes.
    pub fn truncate(self, vm: &mut Vm, limit: usize) {
        let last = self.packets(vm).zip(self.packet_ends(vm)).find(|it| it.1 >= limit);
        if let Some((last, end)) = last {
            vm.raw_set(last, "next", Ref::NULL);
            self.set(vm, LAST, last);
            self.set(vm, SIZE, end as i32);
        }
    }

    fn packets(self, vm: &Vm) -> impl Iterator<Item = Ref> {
        let present = |packet: Ref| Some(packet).filter(|it| !it.is_null());
        successors(present(self.get(vm, FIRST)), move |&it| present(vm.raw_get(it, "next")))
    }

    fn drop_first(self, vm: &mut Vm) {
        let next: Ref = vm.raw_get(self.get(vm, FIRST), "next");
        self.set(vm, FIRST, next);
        self.set(vm, TAKEN, 0);
        if next.is_null() {
            self.set(vm, LAST, next);
        }
    }

    pub fn charge(self, vm: &Vm, length: usize) -> i32 {
        (match length + HEADERS {
            _ if self.get(vm, KIND) != Kind::Datagrams => length,
            whole @ ..=LARGEST_BLOCK => whole.next_power_of_two() + DESCRIPTOR,
            whole => whole + DESCRIPTOR,
        }) as i32
    }
}

fn content(vm: &Vm, packet: Ref) -> &[u8] {
    vm.raw_bytes(vm.raw_get(packet, "bytes"))
}
