//! Makes symmetric threads change places in the VM.

use classfile::code::Kind;
use execution::has_member;
use smallvec::SmallVec;
use state::Store;
use vm::{Initialization, Ref, Thread, Vm, header};

use super::discovery::stays_in_place;
use super::marker::Marker;

/// For each member, the position of the one whose place it takes over.
pub(super) type Arrangement = SmallVec<[u8; 16]>;

/// What becomes of the owned objects and the thread numbers that change.
pub(super) struct Renaming {
    objects: SmallVec<[(Ref, Ref); 16]>,
    threads: SmallVec<[(usize, usize); 8]>,
    /// A bit for each of those objects, since most references are to none of them.
    filter: u64,
}

impl Renaming {
    #[inline]
    fn object(&self, old: Ref) -> Ref {
        if old.is_null() || self.filter >> (old.0 % 64) & 1 == 0 {
            return old;
        }
        self.objects.iter().find(|it| it.0 == old).map_or(old, |it| it.1)
    }

    fn thread(&self, old: usize) -> usize {
        self.threads.iter().find(|it| it.0 == old).map_or(old, |it| it.1)
    }
}

impl From<Renaming> for weak_memory::Renaming {
    fn from(Renaming { objects, threads, .. }: Renaming) -> Self {
        Self {
            objects: objects.iter().map(|it| (it.0.0, it.1.0)).collect(),
            threads: threads.iter().map(|it| (it.0 as u16, it.1 as u16)).collect(),
        }
    }
}

impl Marker {
    pub(super) fn unchanged(&self) -> Arrangement {
        (0..self.members.len() as u8).collect()
    }

    pub(super) fn new_number(&self, arrangement: &Arrangement, thread: usize) -> usize {
        let place = |old| arrangement.iter().position(|&from| usize::from(from) == old);
        self.position_of(thread).and_then(place).map_or(thread, |new| self.members[new].thread)
    }

    /// The VM may have made a move since `store` restored the state that this marker was read from.
    pub(super) fn rearrange(
        &self,
        vm: &mut Vm,
        store: &Store,
        arrangement: &Arrangement,
    ) -> Renaming {
        let mut renaming =
            Renaming { objects: SmallVec::new(), threads: SmallVec::new(), filter: 0 };
        for (to, &from) in self.members.iter().zip(arrangement) {
            let from = &self.members[usize::from(from)];
            if from.thread != to.thread {
                renaming.threads.push((from.thread, to.thread));
                let [old, new] = [from, to].map(|it| self.owned[it.owned.clone()].iter().copied());
                renaming.objects.extend(old.zip(new));
            }
        }
        if !renaming.threads.is_empty() {
            renaming.filter = renaming.objects.iter().fold(0, |bits, it| bits | 1 << (it.0.0 % 64));
            self.rename_in_heap(vm, store, &renaming);
            self.rename_in_threads(vm, &renaming);
        }
        renaming
    }

    fn rename_in_heap(&self, vm: &mut Vm, store: &Store, renaming: &Renaming) {
        // All is read before anything is written, so it does no harm to meet an object twice.
        let mut writes = SmallVec::<[(Ref, usize, u32); 32]>::new();
        let mut words = SmallVec::<[u32; 64]>::new();
        for (place, &old) in self.owned.iter().enumerate() {
            let (new, offset) = (renaming.object(old), self.owner_of(place).1);
            words.clear();
            words.extend_from_slice(vm.state.heap.content(old));
            for_each_renamed_word(vm, old, renaming, |word, value| words[word] = value);
            let pairs = words.iter().zip(vm.state.heap.content(new)).enumerate();
            let changed =
                pairs.filter(|&(word, (a, b))| a != b && !stays_in_place(vm, offset, word));
            writes.extend(changed.map(|(word, (&value, _))| (new, word, value)));
        }
        let is_fixed = |object: Ref| {
            self.owned.contains(&object)
                || object == self.arrays[0]
                || self.thread_lists.iter().any(|list| list.1 == object)
        };
        // The table is long, and points only to its entries.
        for object in store
            .loaded_objects()
            .chain(vm.state.heap.written())
            .filter(|&it| it != vm.state.base.table)
        {
            for_each_renamed_word(vm, object, renaming, |word, value| {
                if !is_fixed(object) && !self.cells.contains(&(object, word as u32)) {
                    writes.push((object, word, value));
                }
            });
        }
        // A group lists the threads that are alive, and always in the same order.
        for &(group, first_list) in &self.thread_lists {
            let list = vm.raw_get::<Ref>(group, "threads");
            writes.retain(|write| write.0 != list);
            let elements = |array| &vm.state.heap.content(array)[header::ELEMENTS as usize..];
            let alive = || elements(list).iter().map(|&it| renaming.object(Ref(it)).0);
            let in_order =
                elements(first_list).iter().filter(|&&it| it != 0 && alive().any(|a| a == it));
            for (position, (&new, &old)) in in_order.zip(elements(list)).enumerate() {
                if new != old {
                    writes.push((list, header::ELEMENTS as usize + position, new));
                }
            }
        }
        for (object, word, value) in writes {
            vm.state.heap.content_mut(object)[word] = value;
        }
    }

    fn rename_in_threads(&self, vm: &mut Vm, renaming: &Renaming) {
        let highest = self.members.iter().map(|it| it.thread).max().unwrap_or(0);
        vm.state.threads.resize_with(vm.state.threads.len().max(highest + 1), Thread::default);
        let moving = renaming.threads.iter().map(|it| std::mem::take(&mut vm.state.threads[it.0]));
        for (mut thread, &(_, new)) in
            moving.collect::<SmallVec<[_; 4]>>().into_iter().zip(&renaming.threads)
        {
            thread.stack.untouched = 0;
            vm.state.threads[new] = thread;
        }
        let is_holder = |number| has_member(self.holders, number);
        for (_, Thread { status, stack }) in
            vm.state.threads.iter_mut().enumerate().filter(|it| it.1.is_alive() && !is_holder(it.0))
        {
            status.object = renaming.object(status.object);
            status.scoped_values = renaming.object(status.scoped_values);
            if let Some(wait) = &mut status.wait {
                wait.object = renaming.object(wait.object);
            }
            for depth in 0..stack.frames.len() {
                let live = stack.live_registers(depth).iter().filter(|it| it.1 == Kind::Reference);
                for &(register, _) in live {
                    let bits = &mut stack.registers
                        [stack.frames[depth].base as usize + usize::from(register)];
                    let new = renaming.object(Ref(*bits as u32));
                    if new.0 != *bits as u32 {
                        *bits = new.0.into();
                        stack.untouched = stack.untouched.min(depth);
                    }
                }
            }
        }
    }
}

/// Visits the words of an object that name an object or a thread which changes, with the new value.
#[inline]
fn for_each_renamed_word(
    vm: &Vm,
    object: Ref,
    renaming: &Renaming,
    mut visit: impl FnMut(usize, u32),
) {
    let content = vm.state.heap.content(object);
    let mut update = |word: usize, value: u32| {
        if value != content[word] {
            visit(word, value);
        }
    };
    let monitor = content[header::MONITOR as usize];
    if let Some(owner) = (monitor as usize >> 16).checked_sub(1) {
        update(
            header::MONITOR as usize,
            (renaming.thread(owner) as u32 + 1) << 16 | monitor & 0xffff,
        );
    }
    if content[header::CLASS as usize] == vm.program.core().class.id
        && let Initialization::RunningOn(thread) =
            Initialization::from_word(content[header::INITIALIZATION as usize])
    {
        let progress = Initialization::RunningOn(renaming.thread(thread));
        update(header::INITIALIZATION as usize, progress.to_word());
    }
    vm.state
        .heap
        .references(object)
        .for_each(|word| update(word, renaming.object(Ref(content[word])).0));
}
