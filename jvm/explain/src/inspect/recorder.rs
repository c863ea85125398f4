//! Decides where the steps of a recording are, and takes the state down at each.

use std::ops::Range;

use classfile::code::{Op, Pc};
use classfile::descriptor::BasicType;
use rustc_hash::FxHashMap;
use trace::{Ending, Schedule};
use vm::{Access, Event, Mode, Observer, Ref, Value as _, Variable, Vm, widen};

use super::methods::Methods;
use super::objects::Objects;
use super::recording::{FrameId, Recording, StaleRead, Step};
use super::stacks::Stacks;
use super::threads::Threads;
use super::writes::{OwnWrites, Write, slot_of};
use crate::narration::Narrator;
use crate::vocabulary::Library;

/// One step may be a long call into a library.
const MAX_STALE_READS_OF_A_STEP: usize = 8;

pub(super) struct Recorder {
    library: &'static Library,
    recording: Recording,
    /// The stops that become steps.
    window: Range<u64>,
    stops: u64,
    /// The window ends early once the recording takes more bytes than these.
    room: usize,
    is_full: bool,
    ending: Ending,
    is_finished: bool,
    /// The number of the thread that runs, or ran last.
    running: Option<usize>,
    /// Where in the user's code that thread last was, while that frame lives.
    position: Option<Position>,
    /// So many of its frames have been there since its stack was last taken down.
    kept_frames: usize,
    /// The last step is outside the user's code and has changed nothing, so the next may replace it.
    is_provisional: bool,
    /// The schedule is over, and the threads are being probed to see what they wait for.
    is_probing: bool,
    /// The line of the last step in each frame.
    stepped_lines: FxHashMap<FrameId, Option<u16>>,
    output_length: usize,
    methods: Methods,
    threads: Threads,
    stacks: Stacks,
    objects: Objects,
    own_writes: OwnWrites,
}

#[derive(Clone, Copy)]
struct Position {
    depth: usize,
    pc: Pc,
    line: Option<u16>,
}

impl Observer for Recorder {
    fn observe(&mut self, vm: &mut Vm, event: &Event<'_>) {
        match *event {
            _ if self.is_finished => {}
            Event::Op => {
                let depth = vm.running.stack.frames.len();
                self.kept_frames = self.kept_frames.min(depth);
                self.position.take_if(|position| depth < position.depth);
                if vm.top().body.method.class.is_user_code {
                    self.reach_users_op(vm);
                }
            }
            Event::Resume(thread) => self.resume(vm, thread),
            Event::StaleRead { access, value, latest }
                if self.is_recording() && !self.is_probing =>
            {
                self.add_stale_read(vm, access, [value, latest]);
            }
            Event::Access { access, value: Some(value) }
                if access.mode == Mode::Write && self.is_recording() && !self.is_probing =>
            {
                self.note_shared_write(vm, access, value);
            }
            Event::Suspend(suspension) => self.threads.suspend(vm, suspension),
            Event::Step { index, .. } if self.ending == Ending::Cycle(index) => {
                self.recording.loop_start = Some(self.recording.steps.len());
                (self.position, self.is_provisional) = (None, false);
            }
            // Only in a deadlock is it of interest where the threads come to rest.
            Event::Probe if self.ending != Ending::Deadlock => self.add_last_step(vm),
            Event::Probe => self.is_probing = true,
            // The collector frees what only dead registers hold, so they are read before it runs.
            Event::BeforeCollection if !self.is_provisional || vm.state.heap.has_touched() => {
                self.take_down(vm)
            }
            Event::AfterCollection => {
                self.objects.forget_freed(vm);
                self.threads.forget_freed(vm);
            }
            _ => {}
        }
    }

    fn follows_ops(&self) -> bool {
        true
    }
}

impl Recorder {
    pub fn new(
        library: &'static Library,
        window: Range<u64>,
        room: usize,
        schedule: &Schedule,
    ) -> Self {
        Self {
            library,
            recording: Recording { is_cut: window.start > 0, ..Recording::default() },
            window,
            stops: 0,
            room,
            is_full: false,
            ending: schedule.ending.clone(),
            is_finished: false,
            running: None,
            position: None,
            kept_frames: 0,
            is_provisional: false,
            is_probing: false,
            stepped_lines: FxHashMap::default(),
            output_length: 0,
            methods: Methods::default(),
            threads: Threads::default(),
            stacks: Stacks::default(),
            objects: Objects::within(room / 2),
            own_writes: OwnWrites::default(),
        }
    }

    /// How many steps the whole execution would have, but for a few.
    pub fn stops(&self) -> u64 {
        self.stops
    }

    /// How many of the last steps to record instead, if this recording has ended too early.
    pub fn steps_that_fit(&self) -> Option<u64> {
        let recorded = self.window.end - self.window.start;
        // The last steps may be larger than these were.
        (self.stops > self.window.end).then_some(if self.is_full { recorded / 2 } else { recorded })
    }

    fn bytes(&self) -> usize {
        /// With the changes to lines and to the states of threads that it brings.
        const BYTES_PER_STEP: usize = 100;
        let steps = self.recording.steps.len() * BYTES_PER_STEP;
        steps + self.stacks.bytes + self.objects.bytes + self.output_length
    }

    pub fn end(&mut self, vm: &mut Vm) {
        if !self.is_finished {
            self.add_last_step(vm);
        }
    }

    /// After [`Self::end`].
    pub fn finish(mut self, narrator: &mut Narrator<'_>) -> Recording {
        self.threads.name(narrator);
        self.recording.bytes = self.bytes();
        let Self { recording, methods, threads, stacks, objects, .. } = self;
        Recording {
            failure: recording.last_step(),
            objects: objects.finish(narrator, &threads),
            threads: threads.all,
            methods: methods.all,
            frames: stacks.frames,
            ..recording
        }
    }

    fn resume(&mut self, vm: &mut Vm, thread: usize) {
        if self.running != Some(thread) {
            self.take_down(vm);
            (self.running, self.kept_frames) = (Some(thread), usize::MAX);
            self.threads.resume(thread);
            self.position = self.innermost_position(vm, thread);
            self.is_provisional = false;
            self.stop(vm, false);
            self.is_provisional = self.position.is_none();
        } else if self.threads.is_blocked(thread) {
            // Nobody else has run, but time has passed. The wait is to show all the same.
            self.stop(vm, false);
        }
        self.threads.resume(thread);
    }

    fn innermost_position(&mut self, vm: &Vm, thread: usize) -> Option<Position> {
        vm.stack_of(thread).frames.iter().enumerate().rev().find_map(|(index, frame)| {
            let outline = self.methods.outline(frame.body);
            let line = outline.line(frame.pc);
            outline.has_steps.then_some(Position { depth: index + 1, pc: frame.pc, line })
        })
    }

    fn reach_users_op(&mut self, vm: &mut Vm) {
        let (frame, depth) = (*vm.running.stack.top(), vm.running.stack.frames.len());
        let outline = self.methods.outline(frame.body);
        if !outline.has_steps || outline.is_unwinding(frame.pc) {
            return;
        }
        let now = Position { depth, pc: frame.pc, line: outline.line(frame.pc) };
        self.note_own_write(vm);
        let is_same_step =
            |last: Position| (last.depth, last.line) == (now.depth, now.line) && last.pc <= now.pc;
        let last = self.position.replace(now);
        if !last.is_some_and(is_same_step) {
            self.stop(vm, last.is_some_and(|last| last.depth == depth));
        }
        // What is locked is worth showing, even if it is a string or no variable holds it.
        if let Op::MonitorEnter { object } = frame.body.code.ops[frame.pc as usize]
            && self.is_recording()
        {
            let bits = vm.running.stack.registers[frame.base as usize + usize::from(object)];
            self.objects.object(vm, Ref::from_register(bits));
        }
    }

    fn note_own_write(&mut self, vm: &Vm) {
        let depth = vm.running.stack.frames.len() - 1;
        match self.own_writes.completed(vm).filter(|_| self.is_recording() && !self.is_probing) {
            Some(Write::Register(register)) => self.stacks.note_write(depth, register),
            Some(Write::Slot(object, slot)) => _ = self.objects.note_write(object, &slot),
            Some(Write::Static(class, field)) => _ = self.objects.note_static_write(class, field),
            None => {}
        }
    }

    /// It may be a library's, as that of `AtomicInteger.set` or `Map.put` is.
    fn note_shared_write(&mut self, vm: &Vm, access: Access, value: u64) -> Option<()> {
        let (slot, variable) = (slot_of(vm, access)?, Variable::of_access(vm, access)?);
        self.objects.note_write(access.object, &slot);
        if variable.basic_type() == BasicType::Reference && variable.raw_read(vm) == value {
            self.objects.note_rewrite_inside(vm, access.object, &slot, Ref::from_register(value));
        }
        Some(())
    }

    fn add_stale_read(&mut self, vm: &Vm, access: Access, values: [u64; 2]) -> Option<()> {
        let step = self.recording.steps.len().checked_sub(1)?;
        let of = Variable::of_access(vm, access)?.basic_type();
        let object = self.objects.object(vm, access.object)?;
        let key = self.objects.key(vm, object, &slot_of(vm, access)?);
        let [seen, latest] = values.map(|bits| self.objects.value(vm, of, widen(of, bits)));
        let read = StaleRead { step, object, key, seen, latest };
        let known = self.recording.stale_reads_of(step);
        if known.len() < MAX_STALE_READS_OF_A_STEP && !known.contains(&read) {
            self.objects.bytes += size_of::<StaleRead>();
            self.recording.stale_reads.push(read);
        }
        self.is_provisional = false;
        Some(())
    }

    /// `has_moved_on` says that the frame has gone to another line, or round a loop.
    fn stop(&mut self, vm: &mut Vm, has_moved_on: bool) {
        if self.is_probing {
            return;
        }
        self.stops += 1;
        if self.is_recording() {
            if self.is_provisional && !vm.state.heap.has_touched() {
                self.recording.steps.pop();
            }
            self.add_step(vm, has_moved_on);
            if self.bytes() > self.room {
                (self.window.end, self.is_full) = (self.stops, true);
            }
        }
        self.is_provisional = false;
    }

    fn is_recording(&self) -> bool {
        self.window.start < self.stops && self.stops <= self.window.end
    }

    fn add_last_step(&mut self, vm: &mut Vm) {
        self.is_finished = true;
        self.take_down(vm);
        let last = self.recording.steps.last().map_or(0, |step| step.thread);
        let frame = self.stacks.innermost_of_user(last);
        self.recording.steps.push(Step { thread: last, frame, begins_line: false });
    }

    fn add_step(&mut self, vm: &mut Vm, has_moved_on: bool) {
        self.take_down(vm);
        let thread = self.threads.id_of(self.running.unwrap_or(0));
        let (frame, line) =
            (self.stacks.innermost_of_user(thread), self.position.and_then(|it| it.line));
        let is_other_line =
            frame.is_some_and(|it| self.stepped_lines.insert(it, line) != Some(line));
        self.recording.steps.push(Step {
            thread,
            frame,
            begins_line: has_moved_on || is_other_line,
        });
    }

    /// Brings all histories up to date, as of the next step.
    fn take_down(&mut self, vm: &mut Vm) {
        if !self.is_recording() {
            return;
        }
        self.is_provisional = false;
        let step = self.recording.steps.len() as u32;
        let Self { library, methods, threads, stacks, objects, .. } = self;
        objects.step = step;
        let is_late = step == 0 && self.recording.is_cut;
        let started = threads.update_list(vm, step);
        let running = self.running.filter(|it| !started.contains(it));
        let kept = std::mem::replace(&mut self.kept_frames, usize::MAX);
        let changed = running.map(|it| (it, kept)).into_iter();
        for (number, kept) in changed.chain(started.iter().map(|&it| (it, 0))) {
            let Some(thread) = threads.living_id(number) else { continue };
            let top = stacks.update(vm, (number, thread), kept, is_late, methods, objects);
            threads.all[thread].top.set(step, top);
        }
        let is_at_rest = self.is_finished;
        threads.update_states(vm, library, self.running.filter(|_| !is_at_rest), objects);
        threads.for_each_ended(|thread| stacks.forget(thread));
        objects.update(vm, &library.vocabulary, threads);
        if let Some(new) = vm.state.output.get(self.output_length..).filter(|new| !new.is_empty()) {
            self.recording.output.push((step as usize, String::from_utf8_lossy(new).into_owned()));
            self.output_length = vm.state.output.len();
        }
    }
}
