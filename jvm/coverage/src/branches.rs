//! Observes the branches that the user's code takes.

use std::sync::Arc;

use classfile::code::Pc;
use mc_core::StateId;
use rustc_hash::FxHashMap;
use vm::{Body, Event, Observer, Program, Vm};

use crate::paths::{OpenPath, OpenPaths};
use crate::tally::{Taken, Tally};

/// The observer of one VM. All VMs of a program have clones of one.
#[derive(Clone, Default)]
pub struct Branches {
    taken: Taken,
    counters: Arc<Counters>,
}

/// Each observer that counts every branch holds a clone of the token.
#[derive(Default)]
struct Counters {
    token: Arc<()>,
}

impl Observer for Branches {
    #[inline]
    fn observe(&mut self, vm: &mut Vm, event: &Event<'_>) {
        let stack = &vm.running.stack;
        match *event {
            Event::Branch { pc, next, jumps } => self.take(vm, [pc, next], jumps),
            Event::Unwind { handler, .. } => {
                reach(stack.top().body, stack.top().pc);
                handler.inspect(|handler| reach(stack.top().body, handler.target));
            }
            Event::Suspend(_) => {
                stack.frames.iter().skip(stack.untouched).for_each(|it| reach(it.body, it.pc));
            }
            _ => {}
        }
    }
}

impl Branches {
    /// Starts [`Branches::rarest`] anew. Unless `counts_all`, only a branch's first taking counts.
    #[inline]
    pub fn begin_measuring(&mut self, program: &Program, counts_all: bool) {
        self.taken.rarest = None;
        if counts_all != self.taken.counting.is_some() {
            self.taken.counting = counts_all.then(|| Arc::clone(&self.counters.token));
            if counts_all {
                arm_all(program);
            }
        }
    }

    /// The least number of earlier takings among the branches that have been measured.
    pub fn rarest(&self) -> Option<u32> {
        self.taken.rarest
    }

    /// Whether it would learn nothing from branches that a thread has taken before, from one such
    /// moment to another. Within a decision, the same branches may complete another path.
    pub fn can_do_without_repeats(&self, thread: usize) -> bool {
        let Taken { counting, open_paths, .. } = &self.taken;
        counting.is_none() && open_paths.0.iter().all(|it| usize::from(it.frame.0) != thread)
    }

    /// For a VM that goes on in a state of which it does not know how it came there.
    pub fn forget_paths(&mut self) {
        self.taken.open_paths.clear();
    }

    #[cold]
    fn take(&mut self, vm: &Vm, [pc, next]: [Pc; 2], jumps: bool) {
        let body = vm.top().body;
        let Some(tally) = Tally::of(body) else { return };
        let frame = (vm.running.thread as u16, vm.running.stack.frames.len() as u32 - 1);
        let is_done = tally.take(body, [pc, next], jumps, frame, &mut self.taken);
        if is_done && Arc::strong_count(&self.counters.token) == 1 {
            body.code.ops[pc as usize].watch().inspect(|watch| watch.disarm(jumps));
        }
    }
}

#[inline]
fn reach(body: &'static Body, pc: Pc) {
    if let Some(tally) = Tally::of(body) {
        tally.reach(pc);
    }
}

#[cold]
fn arm_all(program: &Program) {
    let classes = program.classes.iter().filter(|(_, class)| class.is_user_code);
    let methods = classes.flat_map(|(_, class)| class.methods());
    methods.filter_map(|method| method.translated()).for_each(Body::arm_branches);
}

/// A thread may pause within a decision, and its path must not split states. So the open paths are
/// kept beside each state, as a set to which every arrival at that state adds.
#[derive(Clone, Default)]
pub struct PathsByState {
    by_state: FxHashMap<StateId, OpenPaths>,
    /// Those that the last move has left.
    arriving: OpenPaths,
}

impl PathsByState {
    #[inline]
    pub fn begin_move(&self, branches: &mut Branches, from: StateId) {
        branches.taken.open_paths.clear();
        if let Some(known) = self.by_state.get(&from) {
            branches.taken.open_paths.0.extend(&known.0);
        }
    }

    /// Takes the paths out of the observer, whose VM may go on in any other state.
    #[inline]
    pub fn end_move(&mut self, branches: &mut Branches) {
        self.arriving.clear();
        std::mem::swap(&mut self.arriving, &mut branches.taken.open_paths);
    }

    /// For threads that have changed places since the last move.
    pub fn renumber(&mut self, new_number: impl Fn(usize) -> usize) {
        for path in &mut self.arriving.0 {
            path.frame.0 = new_number(path.frame.0.into()) as u16;
        }
    }

    /// Says that the last move has led to `state`, which the VM is in.
    #[inline]
    pub fn arrive(&mut self, vm: &Vm, state: StateId) {
        for path in self.arriving.0.iter().filter(|path| can_add_coverage(path, vm)) {
            let known = &mut self.by_state.entry(state).or_default().0;
            match known.iter_mut().find(|other| other.is_of(path)) {
                Some(other) => other.paths |= path.paths,
                None => {
                    known.reserve_exact(1);
                    known.push(*path);
                }
            }
        }
    }

    pub fn memory(&self) -> usize {
        self.by_state.capacity() * (size_of::<(StateId, OpenPaths)>() + size_of::<OpenPath>())
    }
}

fn can_add_coverage(path: &OpenPath, vm: &Vm) -> bool {
    let (thread, depth) = path.frame;
    let frame = vm.state.threads[usize::from(thread)].stack.frames.get(depth as usize);
    frame.is_some_and(|frame| std::ptr::eq(frame.body, path.body))
        && Tally::of(path.body).is_some_and(|it| !it.has_all_paths(path.decision))
}
