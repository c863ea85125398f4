//! Finds like threads among those that have not run yet, and all that points to them.

use mc_core::pruning::{ActorSet, MAX_ACTORS};
use rustc_hash::{FxHashMap, FxHashSet};

use super::marker::{Marker, Member};
use crate::heap::header;
use crate::program::LocationId;
use crate::thread::Status;
use crate::{Ref, Vm};

/// Every move out of a folded state looks at these, so more would cost more than they save.
const MAX_OWNED_BY_A_THREAD: usize = 32;
const MAX_CELLS: usize = 256;

/// The first content of the objects of the base that have changed.
type Frozen = FxHashMap<Ref, Vec<u32>>;

impl Vm {
    /// The threads that were started last, as far back as none of them has run or ended. Threads that
    /// are alike only now that their siblings have moved on are not worth folding.
    pub(super) fn newcomers(&self) -> ActorSet {
        let is_new = |number: &usize| {
            self.has_thread(*number)
                && matches!(self.threads[*number].stack.frames[..], [first] if first.pc == 0)
        };
        let numbers = (1..self.threads.len().min(MAX_ACTORS)).rev();
        let newest_first = numbers.skip_while(|&it| !self.has_thread(it));
        newest_first.take_while(is_new).fold(0, |set, number| set | 1 << number)
    }

    /// `loaded` are the objects of the state that are not as they were frozen.
    pub(super) fn find_like_threads(
        &self,
        loaded: &[Ref],
        frozen: &Frozen,
        referrers: &mut FxHashMap<Ref, Vec<Ref>>,
    ) -> Option<Marker> {
        let mut marker = Marker::default();
        let newcomers = self.newcomers();
        for first in (0..MAX_ACTORS).filter(|it| newcomers >> it & 1 == 1) {
            if marker.position_of(first).is_none() {
                self.add_group(first, newcomers & !marker.like_threads(), &mut marker);
            }
        }
        if marker.members.is_empty() {
            return None;
        }
        let mut candidates = loaded.to_vec();
        for &object in marker.owned.iter().filter(|&&it| self.heap.is_base(it)) {
            candidates.extend(
                &*referrers.entry(object).or_insert_with(|| self.referrers(object, loaded)),
            );
        }
        candidates.sort_unstable();
        candidates.dedup();
        self.add_telltales(&candidates, frozen, &mut marker)?;
        let holders = (0..self.threads.len()).filter(|&it| {
            self.threads[it].is_alive()
                && marker.position_of(it).is_none()
                && self.is_holder(it, &marker)
        });
        marker.holders =
            holders.into_iter().try_fold(0, |set, it| Some(set | 1_u32.checked_shl(it as u32)?))?;
        Some(marker)
    }

    /// Adds `first` and the later threads that are like it, if there are any.
    fn add_group(&self, first: usize, threads: ActorSet, marker: &mut Marker) {
        let group = first;
        let mut members = Vec::<(usize, Vec<Ref>)>::new();
        for other in (first + 1..MAX_ACTORS).filter(|it| threads >> it & 1 == 1) {
            let Some((ours, theirs)) = self.pair_up(first, other) else { continue };
            let is_taken = |object: &Ref| {
                marker.owned.contains(object) || members.iter().any(|it| it.1.contains(object))
            };
            if theirs.iter().any(|it| is_taken(it) || ours.contains(it)) {
                continue;
            }
            match members.first() {
                Some(known) if known.1 != ours => continue,
                Some(_) => {}
                None if ours.iter().any(is_taken) => continue,
                None => members.push((first, ours)),
            }
            members.push((other, theirs));
        }
        for (thread, objects) in members {
            let owned = marker.owned.len()..marker.owned.len() + objects.len();
            marker.owned.extend(objects);
            marker.members.push(Member { thread, group, owned, end: self.end_of(thread) });
        }
    }

    /// The objects in which two threads differ, pair by pair, if swapping those changes nothing.
    fn pair_up(&self, first: usize, second: usize) -> Option<(Vec<Ref>, Vec<Ref>)> {
        let [ours, theirs] = [first, second].map(|it| self.threads[it].status);
        if ours != (Status { object: ours.object, ..theirs }) {
            return None;
        }
        let (mut ours, mut theirs) = (vec![ours.object], vec![theirs.object]);
        let mut position = 0;
        while let Some((&a, &b)) = ours.get(position).zip(theirs.get(position)) {
            if a.is_null() || b.is_null() || position == MAX_OWNED_BY_A_THREAD {
                return None;
            }
            let (left, right) = (self.heap.content(a), self.heap.content(b));
            // Code can name one of these without reading the heap.
            let may_be_constant =
                matches!(self.class_of(a).name, "java/lang/Class" | "java/lang/String");
            if left.len() != right.len() || left[0] != right[0] || may_be_constant {
                return None;
            }
            // Accesses to a private object are not watched.
            if !self.heap.is_shared(a)
                || !self.heap.is_shared(b)
                || left[header::MONITOR as usize] != 0
            {
                return None;
            }
            let mut references = FxHashSet::default();
            self.heap.references(a).for_each(|word| references.extend([word]));
            for word in (0..left.len()).filter(|&it| !self.stays_in_place(position, it)) {
                let pair = (Ref(left[word]), Ref(right[word]));
                match ours.iter().position(|&it| references.contains(&word) && it == pair.0) {
                    Some(known) if theirs[known] == pair.1 => {}
                    None if pair.0 == pair.1 => {}
                    None if references.contains(&word) && !theirs.contains(&pair.1) => {
                        ours.push(pair.0);
                        theirs.push(pair.1);
                    }
                    _ => return None,
                }
            }
            position += 1;
        }
        Some((ours, theirs))
    }

    /// Whether a word of the owned object at this offset belongs to its identity.
    pub(super) fn stays_in_place(&self, offset: usize, word: usize) -> bool {
        let (core, word) = (self.program.core(), word as u32);
        let id = core.thread_id.word;
        word == header::HASH || offset == 0 && [core.thread_name.word, id, id + 1].contains(&word)
    }

    /// The objects of the base that may point to one: those that do now, and those that have changed.
    fn referrers(&self, target: Ref, loaded: &[Ref]) -> Vec<Ref> {
        let all = (1..self.heap.address_limit() as u32).map(Ref);
        let base = all.filter(|&it| self.heap.has(it) && self.heap.is_base(it));
        let mut referrers: Vec<_> =
            base.filter(|&it| self.heap.content(it).contains(&target.0)).collect();
        referrers.extend(loaded.iter().filter(|&&it| self.heap.is_base(it)));
        referrers
    }

    /// Fails if something points to an owned object in a way that cannot be watched.
    fn add_telltales(
        &self,
        candidates: &[Ref],
        frozen: &Frozen,
        marker: &mut Marker,
    ) -> Option<()> {
        let core = self.program.core();
        marker.locations = vec![core.thread_name.location, core.thread_id.location];
        for &group in candidates {
            if self.class_of(group).extends("java/lang/ThreadGroup") && self.jdk_release() < 19 {
                let list = self.get::<Ref>(group, "threads");
                if !list.is_null() && self.elements(list).iter().any(|it| marker.owned.contains(it))
                {
                    marker.rolls.push((group, list));
                    marker.locations.push(self.class_of(list).elements);
                }
            }
        }
        let in_table = self.arrays_of_table();
        for &object in candidates.iter().filter(|&&it| marker.rolls.iter().all(|roll| roll.1 != it))
        {
            let (content, mut words) = (self.heap.content(object), Vec::new());
            self.heap.references(object).for_each(|word| words.push(word));
            let place = marker.owned.iter().position(|&it| it == object);
            // An object that gets its first content back drops out of the state, and of its renaming.
            let first =
                frozen.get(&object).filter(|_| place.is_none()).map_or(content, Vec::as_slice);
            words.retain(|&word| {
                [content[word], first[word]].iter().any(|&it| marker.owned.contains(&Ref(it)))
            });
            match place {
                // What points from one thread's objects to another's is not symmetric.
                Some(place) => {
                    let own = &marker.owned[marker.owner_of(place).0.owned.clone()];
                    words.iter().all(|&word| own.contains(&Ref(content[word]))).then_some(())?;
                }
                None if words.is_empty() => {}
                None if in_table.contains(&object) => return None,
                None => {
                    for word in words {
                        marker.cells.push((object, word as u32));
                        marker.locations.push(self.watchable_location(object, word)?);
                    }
                }
            }
        }
        marker.locations.sort_unstable();
        marker.locations.dedup();
        (marker.cells.len() <= MAX_CELLS).then_some(())
    }

    fn watchable_location(&self, object: Ref, word: usize) -> Option<LocationId> {
        let class = self.class_of(object);
        if class.is_array() {
            return Some(class.elements);
        }
        // Natives read references and the fields of the concurrent models without announcing it.
        let field = self.field_at(object, word * 4).filter(|field| !field.is_constant)?;
        let package = field.class.package();
        (package != "java/lang/ref" && !package.starts_with("java/util/concurrent"))
            .then_some(field.location)
    }

    /// The arrays in which natives keep what they remember.
    fn arrays_of_table(&self) -> FxHashSet<Ref> {
        let (mut arrays, mut pending) = (FxHashSet::default(), vec![self.table]);
        while let Some(object) = pending.pop() {
            if !object.is_null() && self.class_of(object).is_array() && arrays.insert(object) {
                let content = self.heap.content(object);
                self.heap.references(object).for_each(|word| pending.push(Ref(content[word])));
            }
        }
        arrays
    }

    /// Whether a thread has an owned object in its frames or among its private objects.
    fn is_holder(&self, thread: usize, marker: &Marker) -> bool {
        let thread = &self.threads[thread];
        let mut pending = thread.status.references().to_vec();
        for depth in 0..thread.stack.frames.len() {
            thread.stack.for_each_reference(depth, |object| pending.push(object));
        }
        let mut seen = FxHashSet::default();
        while let Some(object) = pending.pop() {
            if marker.owned.contains(&object) {
                return true;
            }
            if !self.heap.is_shared(object) && seen.insert(object) {
                let content = self.heap.content(object);
                self.heap.references(object).for_each(|word| pending.push(Ref(content[word])));
            }
        }
        false
    }
}
