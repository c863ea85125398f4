//! `java.lang.ref`, and what a garbage collector does to it.
//!
//! References are cleared by `System.gc`, and under the perturbation `collection` just when the
//! program asks: nothing else can tell that a referent went earlier.

pub mod census;
pub mod cleaners;
pub mod finalizers;

use census::{Census, Graph};
use execution::{Perturbation, Premise, checking, rules};
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap, Value, Vm};

use crate::jdk::callers::Caller;
use crate::support::Support;

const REFERENCE: &str = "java/lang/ref/Reference";
const GET: &str = "()Ljava/lang/Object;";
const HANDLER: Support = Support("java/lang/ref/HeddleHandler");

/// A prefix looks for no more than these, or each operation on a large map would go through all of it.
const FEW_REFERENTS: usize = 64;

fn get(cx: &mut Context, reference: Ref) -> Outcome<Ref> {
    ask_for_referent(cx, reference)?;
    Err(Trap::original())
}

fn refers_to(cx: &mut Context, reference: Ref, object: Ref) -> Outcome<bool> {
    // The caller holds any other object, so the answer for that cannot change.
    if object.is_null() {
        ask_for_referent(cx, reference)?;
    }
    Ok(cx.get::<Ref>(reference, "referent")? == object)
}

fn clear(cx: &mut Context, reference: Ref) -> Outcome<()> {
    cx.set(reference, "referent", Ref::NULL)
}

fn ask_for_referent(cx: &mut Context, reference: Ref) -> Outcome<()> {
    if is_asked_by(cx, Caller::served) && Graph::of(cx)?.is_clearable(reference) {
        ask_about(cx, &[reference])?;
    }
    Ok(())
}

/// Whether the caller is the program, and what it asks about is worth a look.
fn is_asked_by(cx: &mut Context, caller: fn(&Vm) -> Caller) -> bool {
    if rules(cx).has_one_schedule() || !caller(cx).is_program() {
        return false;
    }
    checking(cx).note(Premise::WeakReferences);
    !rules(cx).can_skip_occasion(cx, Perturbation::Collection)
}

/// Every operation of a `WeakHashMap` begins with this.
fn expunge_stale_entries(cx: &mut Context, map: Ref) -> Outcome<()> {
    if is_asked_by(cx, Caller::served) {
        let entries = entries_of(cx, map);
        ask_about(cx, &entries)?;
    }
    Err(Trap::original())
}

fn entries_of(vm: &Vm, map: Ref) -> Vec<Ref> {
    let entry_class = vm.class_of(vm.raw_get(map, "table")).component;
    // `Reference` has a field of the same name.
    let next = entry_class.and_then(|it| it.field_named("next")).expect("every JDK has it");
    let (mut entries, size) = (Vec::new(), vm.raw_get::<i32>(map, "size") as usize);
    for mut entry in vm.raw_elements::<Ref>(vm.raw_get(map, "table")) {
        // A race can have made a chain into a ring.
        while !entry.is_null() && entries.len() <= size {
            entries.push(entry);
            entry = Ref::from_register(vm.raw_read(entry, next));
        }
    }
    entries
}

/// The program is about to learn whether these references have been cleared.
fn ask_about(cx: &mut Context, references: &[Ref]) -> Outcome<()> {
    let graph = Graph::of(cx)?;
    let mut referents = Vec::from_iter(references.iter().map(|&it| graph.referent_of(it)));
    referents.retain(|&it| !it.is_null() && !cx.is_constant_of_class(it));
    // In a search, another thread might drop what is held now.
    let is_settled = !cx.state.heap.is_frozen()
        && referents.len() <= FEW_REFERENTS
        && graph.are_near(&referents);
    if referents.is_empty() || is_settled || !may_collect(cx)? {
        return Ok(());
    }
    let graph = Graph::of(cx)?;
    if graph.are_near(&referents) {
        return Ok(());
    }
    let cleared = Census::take(graph).cleared_with(referents);
    choose_to_clear(cx, &cleared)
}

fn poll(cx: &mut Context, queue: Ref) -> Outcome<Ref> {
    if is_asked_by(cx, |vm| Caller::direct(vm, 0)) && !only_purges(cx) && may_collect(cx)? {
        let census = Census::take(Graph::of(cx)?);
        let cleared = census.cleared_with(census.dead_referents_for(queue));
        choose_to_clear(cx, &cleared)?;
    }
    Err(Trap::original())
}

/// Spring's caches poll at each `put`, only to drop entries, and a census of a large heap takes
/// milliseconds. Their references are soft as a rule, and a weak one can still be gone when it is read.
fn only_purges(vm: &Vm) -> bool {
    let caller = vm.top().body.method.class;
    caller.name == "org/springframework/util/ConcurrentReferenceHashMap$ReferenceManager"
}

fn may_collect(cx: &mut Context) -> Outcome<bool> {
    let is_in_force = checking(cx).occasion(Perturbation::Collection)?;
    if is_in_force {
        checking(cx).see_whole_state()?;
    }
    Ok(is_in_force)
}

/// The native runs again after the references have been enqueued, and then finds them cleared.
fn choose_to_clear(cx: &mut Context, references: &[Ref]) -> Outcome<()> {
    if references.is_empty() || checking(cx).choose_for(Perturbation::Collection, 2)? == 0 {
        return Ok(());
    }
    checking(cx).perturbed(Perturbation::Collection);
    let referent = cx.raw_get::<Ref>(references[0], "referent");
    cx.narrate(|vm| {
        let class = vm.class_of(referent);
        let class = if class.is_hidden() { "lambda".to_owned() } else { class.simple_name() };
        format!("finds that the garbage collector has taken a weakly held {class}")
    });
    match clear_all(cx, references) {
        Some(pending) => Err(HANDLER.call_and_retry(cx, "enqueue", &[pending]).atomically()),
        None => Ok(()),
    }
}

/// `System.gc`.
fn collect(cx: &mut Context) -> Outcome<()> {
    checking(cx).note(Premise::WeakReferences);
    if !checking(cx).collect_explicitly()? {
        return Ok(());
    }
    let census = Census::take(Graph::of(cx)?);
    let (cleared, due) = (census.all_dead(), finalizers::due(cx, &census));
    let unfinalized = finalizers::take(cx, &due);
    let unfinalized = (!unfinalized.is_empty()).then(|| cx.new_array_from(&unfinalized));
    match [clear_all(cx, &cleared), unfinalized] {
        [None, None] => Ok(()),
        arrays => {
            let arrays = arrays.map(Option::unwrap_or_default);
            Err(HANDLER.tail_call(cx, "afterCollection", &arrays).atomically())
        }
    }
}

fn run_finalization(cx: &mut Context) -> Outcome<()> {
    let await_all = Support("java/lang/ref/HeddleFinalizer").method(cx, "awaitAll")?;
    cx.initialize(await_all.class)?;
    Err(Trap::tail_call(await_all, &[]))
}

/// Returns an array of those that have a queue, if any has.
fn clear_all(vm: &mut Vm, references: &[Ref]) -> Option<Ref> {
    references.iter().for_each(|&reference| vm.raw_set(reference, "referent", Ref::NULL));
    let has_queue = |reference: &Ref| {
        let queue = vm.raw_get::<Ref>(*reference, "queue");
        !queue.is_null() && vm.class_of(queue).name != "java/lang/ref/ReferenceQueue$Null"
    };
    let is_pending = |it: &Ref| has_queue(it) && !cleaners::is_housekeeping(vm, *it);
    let pending = Vec::from_iter(references.iter().copied().filter(is_pending));
    (!pending.is_empty()).then(|| vm.new_array_from(&pending))
}

pub fn register(natives: &mut Natives) {
    for class in [REFERENCE, "java/lang/ref/PhantomReference"] {
        natives
            .class(class)
            .add("refersTo0", "(Ljava/lang/Object;)Z", refers_to)
            .add("clear0", "()V", clear);
    }
    natives
        .class(REFERENCE)
        .add("get", GET, get)
        .ignore("hasReferencePendingList", "()Z")
        .ignore("getAndClearReferencePendingList", ANY_DESCRIPTOR);
    // The JDK's own stamps the reference with the time.
    natives.class("java/lang/ref/SoftReference").forward("get", GET, [REFERENCE, "get", GET]);
    natives.class("java/lang/ref/ReferenceQueue").add("poll", ANY_DESCRIPTOR, poll).add(
        "remove",
        ANY_DESCRIPTOR,
        poll,
    );
    natives.class("java/util/WeakHashMap").add("expungeStaleEntries", "()V", expunge_stale_entries);
    natives.class("java/lang/ref/Finalizer").ignore("isFinalizationEnabled", "()Z");
    natives.class("java/lang/Runtime").add("gc", "()V", collect).add(
        "runFinalization",
        "()V",
        run_finalization,
    );
    cleaners::register(natives);
}
