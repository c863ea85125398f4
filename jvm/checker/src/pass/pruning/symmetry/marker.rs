//! The part of a canonical state that says which threads are symmetric.
//!
//! It is an array in the VM's table: a description, then the owned objects, then the objects with
//! breakers. So the store follows them when their addresses change.

use std::ops::Range;

use execution::{Execution, bit_of_thread};
use mc_core::pruning::{ActorSet, Ended};
use vm::{Access, LocationId, Ref, Vm, header};

const KEY: &str = "symmetric threads";

#[derive(Default)]
pub(super) struct Marker {
    /// Those of one group follow each other. Empty if the state is not canonical.
    pub members: Vec<Member>,
    pub owned: Vec<Ref>,
    /// The words outside the owned objects that pointed to one when the marker was made.
    pub cells: Vec<(Ref, u32)>,
    /// Those of the breakers, whose reads have to be watched.
    pub locations: Vec<LocationId>,
    /// The other threads that had an owned object in hand then. They never move in a canonical state.
    pub holders: ActorSet,
    /// While a state is being split, the first member whose place is still open.
    pub settled: usize,
    /// Where a thread group lists its threads in the order of their starts: the group, and a copy of
    /// that list. JDK 21 has no such lists.
    pub thread_lists: Vec<(Ref, Ref)>,

    // Not stored.
    /// The bits that stand for the end of one member only.
    pub own_ends: Ended,
    /// A member's move out of this state has read a symmetry breaker.
    pub is_told_apart: bool,
    /// The marker's own arrays, whose references keep their order.
    pub arrays: [Ref; 2],
}

#[derive(Clone)]
pub(super) struct Member {
    pub thread: usize,
    pub group: usize,
    /// In [`Marker::owned`]. The first is its `Thread`, and corresponding ones have the same offset.
    pub owned: Range<usize>,
    pub end: Ended,
}

impl Marker {
    pub fn threads(&self) -> ActorSet {
        self.members.iter().fold(0, |set, member| set | 1 << member.thread)
    }

    pub fn position_of(&self, thread: usize) -> Option<usize> {
        self.members.iter().position(|member| member.thread == thread)
    }

    /// The member that has the object at this place of `owned`, and the object's offset.
    pub fn owner_of(&self, place: usize) -> (&Member, usize) {
        let owner = self.members.iter().find(|member| member.owned.contains(&place));
        owner.map(|it| (it, place - it.owned.start)).expect("each owned object has a member")
    }

    /// Whether a thread's vain attempt has read a reference that differs between arrangements.
    pub fn has_met_member(&self, Execution { vm, rules }: &Execution, thread: usize) -> bool {
        let steps = rules.accesses.iter().filter(|it| usize::from(it.thread) == thread);
        steps.map(|step| step.access).any(|Access { object, start, end, .. }| {
            (start / 4..end.div_ceil(4)).any(|word| {
                self.owned.contains(&Ref(vm.state.heap.word(object, word)))
                    && !self.cells.contains(&(object, word))
            })
        })
    }

    pub fn clear(&mut self) {
        self.members.clear();
        self.owned.clear();
        self.cells.clear();
        self.locations.clear();
        self.thread_lists.clear();
        self.own_ends = 0;
    }

    pub fn write(&self, vm: &mut Vm) {
        let counts =
            [self.members.len(), self.cells.len(), self.thread_lists.len(), self.locations.len()];
        let mut words = vec![self.settled as u32, self.holders];
        words.extend(counts.map(|count| count as u32));
        for Member { thread, group, owned, end } in &self.members {
            words.extend([*thread, *group, owned.len()].map(|it| it as u32));
            words.extend([*end as u32, (end >> 32) as u32]);
        }
        words.extend(self.cells.iter().map(|cell| cell.1));
        words.extend(&self.locations);
        let words: Vec<i32> = words.into_iter().map(u32::cast_signed).collect();

        let mut objects = vec![vm.new_array_from(&words)];
        objects.extend(&self.owned);
        objects.extend(self.cells.iter().map(|cell| cell.0));
        for &(group, list) in &self.thread_lists {
            objects.extend([group, vm.new_array_from(&vm.raw_elements::<Ref>(list))]);
        }
        let array = vm.new_array_from(&vec![Ref::NULL; objects.len()]);
        vm.table_put(KEY, array);
        // Stored in the usual way, a thread's private objects would count as shared.
        let elements = &mut vm.state.heap.content_mut(array)[header::ELEMENTS as usize..];
        elements.iter_mut().zip(objects).for_each(|(word, object)| *word = object.0);
    }

    /// Fills a cleared marker from the VM's state, and says whether that has one.
    pub fn read(&mut self, vm: &Vm) -> bool {
        let array = vm.table_get(KEY);
        if array.is_null() {
            return false;
        }
        let elements =
            |array| vm.state.heap.content(array)[header::ELEMENTS as usize..].iter().copied();
        let mut objects = elements(array).map(Ref);
        let mut object = || objects.next().expect("the description counts the objects");
        self.arrays = [array, object()];
        let mut words = elements(self.arrays[1]);
        let mut word = || words.next().expect("the description counts its words");

        (self.settled, self.holders) = (word() as usize, word());
        let [members, cells, thread_lists, locations] = [word(), word(), word(), word()];
        for _ in 0..members {
            let [thread, group, length] = [word(), word(), word()].map(|it| it as usize);
            let end = u64::from(word()) | u64::from(word()) << 32;
            let start = self.owned.len();
            self.owned.extend((0..length).map(|_| object()));
            self.own_ends |= bit_of_thread(vm, self.owned[start]);
            self.members.push(Member { thread, group, owned: start..start + length, end });
        }
        self.cells.extend((0..cells).map(|_| (object(), word())));
        self.thread_lists.extend((0..thread_lists).map(|_| (object(), object())));
        self.locations.extend((0..locations).map(|_| word()));
        true
    }

    pub fn settle(&self, vm: &mut Vm, settled: usize) {
        vm.raw_set_element(self.arrays[1], 0, settled as i32);
    }

    pub fn remove(vm: &mut Vm) {
        vm.table_put(KEY, Ref::NULL);
    }
}
