//! Encodes and restores threads.
//!
//! A thread's record holds its status and its top frame. Each frame points to the record of its
//! caller, so the frames that a transition leaves alone cost nothing. Dead registers are left out.

use classfile::code::Kind;
use vm::{Heap, MonitorWait, Program, Ref, Stack, Status, Timer, Vm, WaitProgress};

use super::addresses::Anchor;
use super::walk::Extent;
use super::{NONE, Store, push_wide, wide};

#[derive(Clone, Default)]
pub(super) struct LoadedThread {
    /// `None` until it has been restored.
    record: Option<u32>,
    status: Status,
    /// The record of each frame but the top one.
    callers: Vec<u32>,
    roots: Vec<Root>,
    /// The roots in the state being encoded, if the thread has changed.
    new_roots: Vec<Root>,
    has_changed: bool,
}

/// A young object that a frame holds. Those of the status count as above the top frame.
#[derive(Clone, Copy)]
pub(super) struct Root {
    pub object: Ref,
    depth: u32,
}

impl LoadedThread {
    pub fn loaded_object(&self) -> Ref {
        self.status.object
    }

    #[inline]
    pub fn current_roots(&self) -> &[Root] {
        if self.has_changed { &self.new_roots } else { &self.roots }
    }
}

// A frame's record starts with these words, and goes on with its live registers.
const CALLER: usize = 0;
const METHOD: usize = 1;
const PC: usize = 2;
/// The result register, the flags, and [`HAS_OPERANDS`].
const DETAILS: usize = 3;
const REGISTERS: usize = 4;
/// See [`Stack::keeps_operands`].
const HAS_OPERANDS: u32 = 1 << 31;

// The first word of a thread's record has these bits, and `Status::hashes` in its three high bytes.
const IS_DAEMON: u32 = 1;
const HAS_PERMIT: u32 = 2;
/// The rarely used parts of the status follow.
const IS_LONG: u32 = 4;
const IS_PERMIT_STRAY: u32 = 8;

impl Store {
    /// Finds the roots of each thread. Says which addresses may change, as they differ from the
    /// loaded ones.
    pub(super) fn collect_roots(&mut self, vm: &Vm) -> Extent {
        let mut extent = Extent::Nothing;
        for (thread, loaded) in vm.state.threads.iter().zip(&mut self.threads) {
            let stack = &thread.stack;
            loaded.has_changed = loaded.record.is_none()
                || stack.untouched < stack.frames.len()
                || thread.status != loaded.status;
            if !loaded.has_changed {
                continue;
            }
            let from = stack.untouched.min(stack.frames.len());
            let kept = loaded.roots.partition_point(|root| (root.depth as usize) < from);
            loaded.new_roots.clear();
            loaded.new_roots.extend_from_slice(&loaded.roots[..kept]);
            add_roots(&vm.state.heap, &thread.status, stack, from, &mut loaded.new_roots);

            let is_loose = |object: &Ref| self.addresses[*object].anchor < Anchor::Heap;
            let old = loaded.roots[kept..].iter().map(|root| root.object).filter(is_loose);
            let new = loaded.new_roots[kept..].iter().map(|root| root.object).filter(is_loose);
            let objects = [thread.status.object, loaded.status.object];
            if objects[0] != objects[1] && objects.iter().any(|&it| !vm.state.heap.is_base(it)) {
                extent = Extent::Relinked;
            } else if !old.eq(new) {
                extent = extent.max(Extent::Loose);
            }
        }
        extent
    }

    pub(super) fn encode_thread(&mut self, vm: &Vm, number: usize) -> u32 {
        let (thread, loaded) = (&vm.state.threads[number], &self.threads[number]);
        if !thread.is_alive() {
            return NONE;
        }
        let has_moved = |object| self.destination(vm, object) != object;
        let first_moved =
            (loaded.current_roots().iter().filter(|_| self.walk.extent != Extent::Nothing))
                .find(|root| has_moved(root.object));
        if let Some(record) = loaded.record
            && !loaded.has_changed
            && first_moved.is_none()
            && !has_moved(thread.status.object)
        {
            return record;
        }
        let top = thread.stack.frames.len() - 1;
        let kept = (thread.stack.untouched.min(top).min(loaded.callers.len()))
            .min(first_moved.map_or(usize::MAX, |root| root.depth as usize));
        let mut caller = kept.checked_sub(1).map_or(NONE, |depth| loaded.callers[depth]);
        let mut words = std::mem::take(&mut self.words);
        for depth in kept..=top {
            words.clear();
            if depth == top {
                self.push_status(vm, &thread.status, top, &mut words);
            }
            self.push_frame(vm, &thread.stack, depth, caller, &mut words);
            caller = self.records.intern(&words);
        }
        self.words = words;
        caller
    }

    pub(super) fn restore_thread(&mut self, vm: &mut Vm, number: usize, record: u32) {
        let (thread, loaded) = (&mut vm.state.threads[number], &mut self.threads[number]);
        let is_same = loaded.record.replace(record) == Some(record);
        if is_same
            && thread.stack.untouched == thread.stack.frames.len()
            && thread.status == loaded.status
        {
            return;
        }
        let (stack, program) = (&mut thread.stack, vm.program);
        let mut kept = 0;
        if record == NONE {
            loaded.status = Status::default();
            loaded.callers.clear();
            stack.frames.clear();
        } else {
            let mut scratch = Vec::new();
            let (status, top, top_frame) = read_status(self.records.get(record, &mut self.words));
            let intact = stack.untouched.min(loaded.callers.len());
            loaded.status = status;
            loaded.callers.resize(top, NONE);
            // Go down the callers until one is what the stack has already.
            let mut caller = top_frame[CALLER];
            kept = top;
            while kept > 0 && (kept > intact || loaded.callers[kept - 1] != caller) {
                kept -= 1;
                loaded.callers[kept] = caller;
                caller = self.records.get(caller, &mut scratch)[CALLER];
            }
            stack.frames.truncate(kept);
            for &caller in &loaded.callers[kept..] {
                load_frame(program, stack, self.records.get(caller, &mut scratch));
            }
            load_frame(program, stack, top_frame);
        }
        stack.untouched = stack.frames.len();
        if !is_same {
            loaded.roots.truncate(loaded.roots.partition_point(|it| (it.depth as usize) < kept));
            add_roots(&vm.state.heap, &loaded.status, stack, kept, &mut loaded.roots);
        }
        thread.status = loaded.status;
    }

    pub(super) fn push_frame(
        &self,
        vm: &Vm,
        stack: &Stack,
        depth: usize,
        caller: u32,
        words: &mut Vec<u32>,
    ) {
        let frame = &stack.frames[depth];
        let details = u32::from(frame.result) | u32::from(frame.flags) << 16;
        let details = if stack.keeps_operands(depth) { details | HAS_OPERANDS } else { details };
        words.extend([caller, frame.body.method.id, frame.pc, details]);
        let registers = &stack.registers[frame.base as usize..];
        for &(register, kind) in stack.live_registers(depth) {
            let bits = registers[usize::from(register)];
            match kind {
                Kind::Narrow => words.push(bits as u32),
                Kind::Wide => push_wide(words, bits),
                Kind::Reference => words.push(self.destination(vm, Ref(bits as u32)).0),
            }
        }
    }

    pub(super) fn push_status(&self, vm: &Vm, status: &Status, top: usize, words: &mut Vec<u32>) {
        let is_long = status.wait.is_some()
            || status.timer != Timer::None
            || status.stopwatch != 0
            || status.shown != 0
            || !status.scoped_values.is_null();
        let bits = [
            (status.is_daemon, IS_DAEMON),
            (status.has_permit, HAS_PERMIT),
            (status.is_permit_stray, IS_PERMIT_STRAY),
            (is_long, IS_LONG),
        ];
        let bits: u32 = bits.iter().map(|&(is_set, bit)| u32::from(is_set) * bit).sum();
        words.extend([
            bits | status.hashes << 8,
            self.destination(vm, status.object).0,
            top as u32,
        ]);
        if is_long {
            let [_, waited, scoped] = status.references().map(|it| self.destination(vm, it).0);
            let wait = status.wait.map_or(0, |it| u32::from(it.entries) << 16 | it.progress as u32);
            let (kind, nanos) = status.timer.to_parts();
            words.extend([waited, wait, scoped, status.shown, kind]);
            push_wide(words, nanos);
            push_wide(words, status.stopwatch);
        }
    }
}

/// The status, the depth of the top frame, and that frame's words.
#[inline(always)]
fn read_status(words: &[u32]) -> (Status, usize, &[u32]) {
    let mut status = Status {
        object: Ref(words[1]),
        is_daemon: words[0] & IS_DAEMON != 0,
        has_permit: words[0] & HAS_PERMIT != 0,
        is_permit_stray: words[0] & IS_PERMIT_STRAY != 0,
        hashes: words[0] >> 8,
        ..Status::default()
    };
    let (top, rest) = (words[2] as usize, &words[3..]);
    if words[0] & IS_LONG == 0 {
        return (status, top, rest);
    }
    status.wait = (rest[0] != 0).then(|| MonitorWait {
        object: Ref(rest[0]),
        entries: (rest[1] >> 16) as u16,
        progress: WaitProgress::ALL[rest[1] as u16 as usize],
    });
    (status.scoped_values, status.shown) = (Ref(rest[2]), rest[3]);
    status.timer = Timer::from_parts(rest[4], wide(&rest[5..]));
    status.stopwatch = wide(&rest[7..]);
    (status, top, &rest[9..])
}

fn load_frame(program: &Program, stack: &mut Stack, words: &[u32]) {
    let body = program.methods[words[METHOD] as usize].body().expect("it has run before");
    let (pc, details) = (words[PC], words[DETAILS]);
    let live = match details & HAS_OPERANDS {
        0 => body.liveness().during_call(pc),
        _ => body.liveness().before(pc),
    };
    let registers = stack.push(body, details as u16, ((details & !HAS_OPERANDS) >> 16) as u16);
    let mut rest = &words[REGISTERS..];
    for &(register, kind) in live {
        (registers[usize::from(register)], rest) = match kind {
            Kind::Wide => (wide(rest), &rest[2..]),
            Kind::Narrow | Kind::Reference => (u64::from(rest[0]), &rest[1..]),
        };
    }
    let depth = stack.frames.len() - 1;
    stack.frames[depth].pc = pc;
}

/// Adds the roots of the frames from a depth up, and those of the status but the thread object.
fn add_roots(heap: &Heap, status: &Status, stack: &Stack, from: usize, roots: &mut Vec<Root>) {
    let mut add = |object: Ref, depth: usize| {
        if !heap.is_base(object) {
            roots.push(Root { object, depth: depth as u32 });
        }
    };
    for depth in from..stack.frames.len() {
        stack.for_each_reference(depth, |object| add(object, depth));
    }
    status.references()[1..].iter().for_each(|&object| add(object, stack.frames.len()));
}
