//! Finds symmetric threads among those that have not run yet, and all that points to them.

use execution::{Facts, end_of};
use mc_core::pruning::{ActorSet, MAX_ACTORS};
use rustc_hash::{FxHashMap, FxHashSet};
use vm::{LocationId, Ref, Status, Vm, header};

use super::marker::{Marker, Member};

/// Every move out of a canonical state looks at these, so more would cost more than they save.
const MAX_OWNED_BY_A_THREAD: usize = 32;
const MAX_CELLS: usize = 256;

/// The first content of the objects of the base that have changed.
type Frozen = FxHashMap<Ref, Vec<u32>>;

/// The threads that were started last, as far back as none of them has run or ended. Threads that
/// are symmetric only now that their siblings have moved on are not worth a marker.
pub(super) fn newcomers(vm: &Vm) -> ActorSet {
    let is_new = |number: &usize| {
        vm.has_thread(*number)
            && matches!(vm.state.threads[*number].stack.frames[..], [first] if first.pc == 0)
    };
    let numbers = (1..vm.state.threads.len().min(MAX_ACTORS)).rev();
    let newest_first = numbers.skip_while(|&it| !vm.has_thread(it));
    newest_first.take_while(is_new).fold(0, |set, number| set | 1 << number)
}

/// `loaded` are the objects of the state that are not as they were frozen.
pub(super) fn find_symmetric_threads(
    vm: &Vm,
    facts: &Facts,
    loaded: &[Ref],
    frozen: &Frozen,
    referrers: &mut FxHashMap<Ref, Vec<Ref>>,
) -> Option<Marker> {
    let mut marker = Marker::default();
    let newcomers = newcomers(vm);
    for first in (0..MAX_ACTORS).filter(|it| newcomers >> it & 1 == 1) {
        if marker.position_of(first).is_none() {
            add_group(vm, first, newcomers & !marker.threads(), &mut marker);
        }
    }
    if marker.members.is_empty() {
        return None;
    }
    let mut candidates = loaded.to_vec();
    for &object in marker.owned.iter().filter(|&&it| vm.state.heap.is_base(it)) {
        candidates.extend(
            &*referrers.entry(object).or_insert_with(|| possible_referrers(vm, object, loaded)),
        );
    }
    candidates.sort_unstable();
    candidates.dedup();
    add_breakers(vm, facts, &candidates, frozen, &mut marker)?;
    let holders = (0..vm.state.threads.len()).filter(|&it| {
        vm.state.threads[it].is_alive()
            && marker.position_of(it).is_none()
            && is_holder(vm, it, &marker)
    });
    marker.holders =
        holders.into_iter().try_fold(0, |set, it| Some(set | 1_u32.checked_shl(it as u32)?))?;
    Some(marker)
}

/// Adds `first` and the later threads that are symmetric to it, if there are any.
fn add_group(vm: &Vm, first: usize, threads: ActorSet, marker: &mut Marker) {
    let group = first;
    let mut members = Vec::<(usize, Vec<Ref>)>::new();
    for other in (first + 1..MAX_ACTORS).filter(|it| threads >> it & 1 == 1) {
        let Some((ours, theirs)) = pair_up(vm, first, other) else { continue };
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
        marker.members.push(Member { thread, group, owned, end: end_of(vm, thread) });
    }
}

/// The objects in which two threads differ, pair by pair, if swapping those changes nothing.
fn pair_up(vm: &Vm, first: usize, second: usize) -> Option<(Vec<Ref>, Vec<Ref>)> {
    let [ours, theirs] = [first, second].map(|it| vm.state.threads[it].status);
    if ours != (Status { object: ours.object, ..theirs }) {
        return None;
    }
    let (mut ours, mut theirs) = (vec![ours.object], vec![theirs.object]);
    let mut position = 0;
    while let Some((&a, &b)) = ours.get(position).zip(theirs.get(position)) {
        if a.is_null() || b.is_null() || position == MAX_OWNED_BY_A_THREAD {
            return None;
        }
        let (left, right) = (vm.state.heap.content(a), vm.state.heap.content(b));
        // Code can name one of these without reading the heap.
        let may_be_constant = matches!(vm.class_of(a).name, "java/lang/Class" | "java/lang/String");
        if left.len() != right.len() || left[0] != right[0] || may_be_constant {
            return None;
        }
        // Accesses to a private object are not watched.
        if !vm.state.heap.is_shared(a)
            || !vm.state.heap.is_shared(b)
            || left[header::MONITOR as usize] != 0
        {
            return None;
        }
        let mut references = FxHashSet::default();
        vm.state.heap.references(a).for_each(|word| references.extend([word]));
        for word in (0..left.len()).filter(|&it| !stays_in_place(vm, position, it)) {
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
pub(super) fn stays_in_place(vm: &Vm, offset: usize, word: usize) -> bool {
    let (core, word) = (vm.program.core(), word as u32);
    let id = core.thread_id.word;
    word == header::HASH || offset == 0 && [core.thread_name.word, id, id + 1].contains(&word)
}

/// The objects of the base that may point to one: those that do now, and those that have changed.
fn possible_referrers(vm: &Vm, target: Ref, loaded: &[Ref]) -> Vec<Ref> {
    let all = (1..vm.state.heap.address_limit() as u32).map(Ref);
    let base = all.filter(|&it| vm.state.heap.has(it) && vm.state.heap.is_base(it));
    let mut referrers: Vec<_> =
        base.filter(|&it| vm.state.heap.content(it).contains(&target.0)).collect();
    referrers.extend(loaded.iter().filter(|&&it| vm.state.heap.is_base(it)));
    referrers
}

/// Fails if something points to an owned object in a way that cannot be watched.
fn add_breakers(
    vm: &Vm,
    facts: &Facts,
    candidates: &[Ref],
    frozen: &Frozen,
    marker: &mut Marker,
) -> Option<()> {
    let core = vm.program.core();
    marker.locations = vec![core.thread_name.location, core.thread_id.location];
    for &group in candidates {
        if vm.class_of(group).extends("java/lang/ThreadGroup") && vm.jdk_release() < 19 {
            let list = vm.raw_get::<Ref>(group, "threads");
            if !list.is_null() && vm.raw_elements(list).iter().any(|it| marker.owned.contains(it)) {
                marker.thread_lists.push((group, list));
                marker.locations.push(vm.class_of(list).elements);
            }
        }
    }
    let in_table = arrays_of_table(vm);
    for &object in
        candidates.iter().filter(|&&it| marker.thread_lists.iter().all(|list| list.1 != it))
    {
        let (content, mut words) = (vm.state.heap.content(object), Vec::new());
        vm.state.heap.references(object).for_each(|word| words.push(word));
        let place = marker.owned.iter().position(|&it| it == object);
        // An object that gets its first content back drops out of the state, and of its renaming.
        let first = frozen.get(&object).filter(|_| place.is_none()).map_or(content, Vec::as_slice);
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
                    marker.locations.push(watchable_location(vm, facts, object, word)?);
                }
            }
        }
    }
    marker.locations.sort_unstable();
    marker.locations.dedup();
    (marker.cells.len() <= MAX_CELLS).then_some(())
}

fn watchable_location(vm: &Vm, facts: &Facts, object: Ref, word: usize) -> Option<LocationId> {
    let class = vm.class_of(object);
    if class.is_array() {
        return Some(class.elements);
    }
    let field = vm.field_at(object, word * 4).filter(|field| !field.is_constant)?;
    (!(facts.is_read_raw)(field)).then_some(field.location)
}

/// The arrays in which natives keep what they remember.
fn arrays_of_table(vm: &Vm) -> FxHashSet<Ref> {
    let (mut arrays, mut pending) = (FxHashSet::default(), vec![vm.state.base.table]);
    while let Some(object) = pending.pop() {
        if !object.is_null() && vm.class_of(object).is_array() && arrays.insert(object) {
            let content = vm.state.heap.content(object);
            vm.state.heap.references(object).for_each(|word| pending.push(Ref(content[word])));
        }
    }
    arrays
}

/// Whether a thread has an owned object in its frames or among its private objects.
fn is_holder(vm: &Vm, thread: usize, marker: &Marker) -> bool {
    let thread = &vm.state.threads[thread];
    let mut pending = thread.status.references().to_vec();
    for depth in 0..thread.stack.frames.len() {
        thread.stack.for_each_reference(depth, |object| pending.push(object));
    }
    let mut seen = FxHashSet::default();
    while let Some(object) = pending.pop() {
        if marker.owned.contains(&object) {
            return true;
        }
        if !vm.state.heap.is_shared(object) && seen.insert(object) {
            let content = vm.state.heap.content(object);
            vm.state.heap.references(object).for_each(|word| pending.push(Ref(content[word])));
        }
    }
    false
}
