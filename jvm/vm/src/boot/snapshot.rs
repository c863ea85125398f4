//! A VM whose JDK has just started, as bytes for a later process of the same build.

use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::heap::{Heap, HeapImage};
use crate::program::ProgramImage;
use crate::thread::{Clock, Status, Thread};
use crate::value::Ref;
use crate::vm::{Base, State, Vm};

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
struct Snapshot {
    program: ProgramImage<'static>,
    heap: HeapImage,
    base: Base,
    main_thread: Ref,
    main_hashes: u32,
    instructions: u64,
    ticks: u64,
}

impl Vm {
    /// `None` if the boot has done something that a snapshot has no place for.
    pub(super) fn snapshot(&self) -> Option<Vec<u8>> {
        let State { heap, threads, clock, views: _, output, base } = &self.state;
        let [Thread { status, stack }] = &threads[..] else { return None };
        let is_plain = *status == main_status(status.object, status.hashes)
            && stack.frames.is_empty()
            && *clock == Clock::default()
            && output.is_empty();
        if !is_plain {
            return None;
        }
        let snapshot = Snapshot {
            program: self.program.image()?,
            heap: heap.image(),
            base: base.clone(),
            main_thread: status.object,
            main_hashes: status.hashes,
            instructions: self.running.instructions,
            ticks: self.running.ticks,
        };
        postcard::to_allocvec(&snapshot).ok()
    }
}

impl Context<'_> {
    /// Makes a new VM the one of a snapshot. After `None` it is of no use.
    pub(super) fn restore(&mut self, snapshot: &'static [u8]) -> Option<()> {
        let Snapshot { program, heap, base, main_thread, main_hashes, instructions, ticks } =
            postcard::from_bytes(snapshot).ok()?;
        program.restore(self.program, |host, bytes| self.generate_class(host, bytes).ok())?;
        let main = Thread { status: main_status(main_thread, main_hashes), ..Thread::default() };
        self.state = State {
            heap: Heap::restored(self.program, heap),
            threads: vec![main],
            clock: Clock::default(),
            views: Default::default(),
            output: Vec::new(),
            base,
        };
        (self.running.instructions, self.running.ticks) = (instructions, ticks);
        Some(())
    }
}

fn main_status(object: Ref, hashes: u32) -> Status {
    Status { object, hashes, ..Status::default() }
}
