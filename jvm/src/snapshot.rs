//! A VM whose JDK has just started, as bytes for a later process of the same build.

use serde::{Deserialize, Serialize};

use crate::heap::HeapImage;
use crate::program::ProgramImage;
use crate::thread::{Clock, Status, Thread};
use crate::{Ref, Shortcut, Vm};

/// Keeps snapshots between processes.
///
/// A snapshot is trusted. So the cache must return only what was written, undamaged, under the
/// same key, for the same JDK and by the same build of Heddle.
pub trait BootCache: Send + Sync {
    fn read(&self, key: &str) -> Option<Vec<u8>>;

    /// It may fail in silence.
    fn write(&self, key: &str, snapshot: &[u8]);
}

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
struct Snapshot {
    program: ProgramImage<'static>,
    heap: HeapImage,
    main_thread: Ref,
    main_hashes: u32,
    table: Ref,
    pinned: Vec<Ref>,
    early_hashes: u32,
    has_early_stamps: bool,
    tripwires: Vec<(Ref, Shortcut)>,
    instructions: u64,
    ticks: u64,
}

impl Vm {
    /// `None` if the boot has done something that a snapshot has no place for.
    pub(crate) fn snapshot(&self) -> Option<Vec<u8>> {
        let Self {
            program,
            heap,
            threads,
            clock,
            output,
            table,
            pinned,
            early_hashes,
            has_early_stamps,
            tripwires,
            instructions,
            ticks,
            assumptions,
            // The boot does not depend on these.
            semantics: _,
            purpose: _,
            test: _,
            // Each call sets these anew.
            current: _,
            stack: _,
            blocker: _,
            result: _,
            tick_limit: _,
            turn: _,
            // Caches, which fill again.
            recent_targets: _,
            recent_fields: _,
            // The boot leaves these as they are in a new VM.
            defers_launch: _,
            is_booted: _,
            is_prefix: _,
            branches: _,
            hints: _,
            knowledge: _,
            observer: _,
            recorder: _,
            has_relaxed_access: _,
            swallowed: _,
            effects: _,
            allowance: _,
            histories: _,
            machines: _,
        } = self;
        let [Thread { status, stack }] = &threads[..] else { return None };
        let is_plain = *status == main_status(status.object, status.hashes)
            && stack.frames.is_empty()
            && *clock == Clock::default()
            && output.is_empty()
            && assumptions.is_empty();
        if !is_plain {
            return None;
        }
        let snapshot = Snapshot {
            program: program.image()?,
            heap: heap.image(),
            main_thread: status.object,
            main_hashes: status.hashes,
            table: *table,
            pinned: pinned.clone(),
            early_hashes: *early_hashes,
            has_early_stamps: *has_early_stamps,
            tripwires: tripwires.clone(),
            instructions: *instructions,
            ticks: *ticks,
        };
        postcard::to_allocvec(&snapshot).ok()
    }

    /// Makes a new VM the one of a snapshot.
    pub(crate) fn restored(mut self, snapshot: &'static [u8]) -> Option<Self> {
        let Snapshot {
            program,
            heap,
            main_thread,
            main_hashes,
            table,
            pinned,
            early_hashes,
            has_early_stamps,
            tripwires,
            instructions,
            ticks,
        } = postcard::from_bytes(snapshot).ok()?;
        program.restore(&mut self)?;
        self.heap.restore(heap);
        Some(Self {
            threads: vec![Thread {
                status: main_status(main_thread, main_hashes),
                ..Thread::default()
            }],
            table,
            pinned,
            early_hashes,
            has_early_stamps,
            tripwires,
            instructions,
            ticks,
            ..self
        })
    }
}

fn main_status(object: Ref, hashes: u32) -> Status {
    Status { object, hashes, ..Status::default() }
}
