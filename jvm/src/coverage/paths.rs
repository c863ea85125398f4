//! Remembers how a frame came to a test that several paths lead to, as to `c` in `(a || b) && c`.
//!
//! A thread may pause within a decision, and its path must not split states. So the paths are kept
//! beside each state, as a set to which every arrival at that state adds.

use mc_core::StateId;
use rustc_hash::FxHashMap;

use crate::Vm;
use crate::class::Body;

/// A thread's number and a depth in its stack.
pub(super) type FrameKey = (u16, u32);

#[derive(Clone, Copy)]
pub(super) struct OpenPath {
    pub frame: FrameKey,
    pub body: &'static Body,
    pub decision: u16,
    /// One bit for the number of each path so far.
    pub paths: u64,
}

/// Those of the frames that are within such a decision now.
#[derive(Clone, Default)]
pub(crate) struct OpenPaths(Vec<OpenPath>);

#[derive(Clone, Default)]
pub(crate) struct PathsByState {
    by_state: FxHashMap<StateId, OpenPaths>,
    /// Those that the last move has left.
    arriving: OpenPaths,
}

impl OpenPath {
    fn is_of(&self, other: &Self) -> bool {
        (self.frame, self.decision) == (other.frame, other.decision)
            && std::ptr::eq(self.body, other.body)
    }

    fn can_add_coverage(&self, vm: &Vm) -> bool {
        let (thread, depth) = self.frame;
        let frame = vm.threads[usize::from(thread)].stack.frames.get(depth as usize);
        frame.is_some_and(|frame| std::ptr::eq(frame.body, self.body))
            && self.body.tally.as_ref().is_some_and(|it| !it.has_all_paths(self.decision))
    }
}

impl OpenPaths {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn open(&mut self, path: OpenPath) {
        self.0.retain(|other| other.frame != path.frame);
        self.0.push(path);
    }

    /// Takes out the paths so far. If they are unknown, there are none.
    pub(super) fn close(&mut self, path: &OpenPath) -> u64 {
        let position = self.0.iter().position(|other| other.is_of(path));
        position.map_or(0, |position| self.0.swap_remove(position).paths)
    }
}

impl PathsByState {
    #[inline]
    pub fn begin_move(&self, vm: &mut Vm, from: StateId) {
        vm.branches.open_paths.clear();
        if let Some(known) = self.by_state.get(&from) {
            vm.branches.open_paths.0.extend(&known.0);
        }
    }

    /// Takes the paths out of the VM, which may go on in any other state.
    #[inline]
    pub fn end_move(&mut self, vm: &mut Vm) {
        self.arriving.clear();
        std::mem::swap(&mut self.arriving, &mut vm.branches.open_paths);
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
        for path in self.arriving.0.iter().filter(|path| path.can_add_coverage(vm)) {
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
