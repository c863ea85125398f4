//! Ends the repetitions of a test early. One that has changed nothing which outlives it stands for
//! all that follow, since each of its schedules is explored.

use std::hash::{DefaultHasher, Hasher};

use classfile::access::FINAL;
use rustc_hash::{FxHashMap, FxHashSet};
use vm::{
    ANY_DESCRIPTOR, Context, FieldRef, Natives, Operation, Outcome, Ref, Trap, Value, Vm, header,
};

use crate::jdk::threads::{await_rest, has_company};

/// The key of how many repetitions have begun, with the digest of what the last has found.
const PROGRESS: &str = "repetitions";
/// Those of two flags: no more is to run, and the last has been told which it is.
const ARE_OVER: &str = "repetitions are over";
const IS_TOLD: &str = "repetition is told its number";

/// The first fills caches and initialises classes, and may change what no digest covers.
const LEAST_REPETITIONS: i64 = 2;

/// What lies behind these is the JVM's own, or all there is.
const OPAQUE: [&str; 6] = [
    "java/lang/Class",
    "java/lang/ClassLoader",
    "java/lang/Module",
    "java/lang/Thread",
    "java/lang/ThreadGroup",
    "java/io/PrintStream",
];

/// Jupiter's filter, which it asks before each repetition.
fn is_to_run(cx: &mut Context) -> Outcome<bool> {
    let progress = cx.table_get(PROGRESS);
    if cx.has_flag(ARE_OVER) {
        return Ok(false);
    } else if progress.is_null() {
        return Err(Trap::original());
    }
    let [begun, before] = [0, 1].map(|position| cx.raw_element::<i64>(progress, position));
    // Threads that the last has left behind would multiply the schedules of the next, to no end.
    if cx.time_left().is_some() || begun > 0 && has_company(cx) && !can_share(cx) {
        await_rest(cx, 1)?;
    } else {
        cx.synchronize(Operation::Visible)?;
    }
    let now = if begun == 0 { 0 } else { digest(cx) };
    if begun >= LEAST_REPETITIONS && now == before && !cx.has_flag(IS_TOLD) {
        cx.table_put(PROGRESS, Ref::NULL);
        cx.set_flag(ARE_OVER, true);
        return Ok(false);
    }
    cx.set_flag(IS_TOLD, false);
    note_progress(cx, begun + 1, now);
    Err(Trap::original())
}

fn note_progress(vm: &mut Vm, begun: i64, digest: i64) {
    let progress = vm.new_array_from(&[begun, digest]);
    vm.table_put(PROGRESS, progress);
}

/// Whether the user's code has a place through which one repetition could reach the next.
fn can_share(vm: &Vm) -> bool {
    let is_constant = |mirror, field: FieldRef| {
        let value = field.descriptor.starts_with(['L', '[']).then(|| vm.raw_read(mirror, field));
        let class =
            value.map(Ref::from_register).filter(|it| !it.is_null()).map(|it| vm.class_of(it));
        field.access & FINAL != 0 && class.is_none_or(|it| it.name == "java/lang/String")
    };
    let has_variable = |mirror| {
        let class = vm.mirrored_class(mirror);
        let mut statics = class.fields().iter().filter(|it| it.is_static());
        class.is_user_code && statics.any(|field| !is_constant(mirror, field))
    };
    mirrors(vm).any(has_variable) || !kept_by_junit(vm).is_empty()
}

/// Those of the initialised classes of the user's code and of libraries.
fn mirrors(vm: &Vm) -> impl Iterator<Item = Ref> {
    let classes = vm.program.classes.iter().map(|(_, class)| *class);
    let classes = classes.filter(|class| !class.continues_regions && !class.is_hidden());
    classes.filter_map(|it| it.mirror.get().copied()).filter(|&it| vm.is_ready(it))
}

/// Of all that the next repetition can find: the static fields of the user's code and of libraries,
/// the test thread's locals, and the user's objects that JUnit keeps, such as a shared test instance.
/// No address has a part in it.
fn digest(vm: &Vm) -> i64 {
    let mut digest = Digest { vm, hasher: DefaultHasher::new(), numbers: Default::default() };
    for mirror in mirrors(vm) {
        digest.add(mirror, header::STATICS);
    }
    let locals = vm.raw_get::<Ref>(vm.current_thread(), "threadLocals");
    for object in kept_by_junit(vm).into_iter().chain([locals]).filter(|it| !it.is_null()) {
        digest.add(object, header::FIELDS);
    }
    digest.hasher.finish() as i64
}

/// The user's objects that the running thread's stack leads to through no other of them.
fn kept_by_junit(vm: &Vm) -> Vec<Ref> {
    let (stack, mut pending) = (&vm.running.stack, Vec::new());
    (0..stack.frames.len())
        .for_each(|depth| stack.for_each_reference(depth, |it| pending.push(it)));
    let (mut kept, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some(object) = pending.pop() {
        if object.is_null() || !seen.insert(object) || is_opaque(vm, object) {
            continue;
        }
        if vm.class_of(object).is_user_code {
            kept.push(object);
        } else {
            let content = vm.state.heap.content(object);
            vm.state.heap.references(object).for_each(|word| pending.push(Ref(content[word])));
        }
    }
    kept
}

fn is_opaque(vm: &Vm, object: Ref) -> bool {
    vm.class_of(object).lineage().any(|class| OPAQUE.contains(&class.name))
}

struct Digest<'a> {
    vm: &'a Vm,
    hasher: DefaultHasher,
    /// Objects are numbered as they are first met.
    numbers: FxHashMap<Ref, u32>,
}

impl Digest<'_> {
    /// Adds an object's words from `first` on, and all that they lead to.
    fn add(&mut self, root: Ref, first: u32) {
        let mut pending = vec![(root, first as usize)];
        while let Some((object, first)) = pending.pop() {
            let heap = &self.vm.state.heap;
            let mut words = heap.content(object).to_vec();
            heap.references(object).for_each(|word| {
                let (target, next) = (Ref(words[word]), self.numbers.len() as u32 + 1);
                if word >= first && !target.is_null() {
                    words[word] = *self.numbers.entry(target).or_insert(next);
                    if words[word] == next && !is_opaque(self.vm, target) {
                        pending.push((target, header::FIELDS as usize));
                    }
                }
            });
            self.hasher.write_u32(words[header::CLASS as usize]);
            words[first..].iter().for_each(|&word| self.hasher.write_u32(word));
        }
    }
}

pub fn register(natives: &mut Natives) {
    natives.class("jdk/internal/heddle/junit/Run").add(
        "beginRepetitions",
        "()V",
        |cx: &mut Context| {
            note_progress(cx, 0, 0);
            Ok(())
        },
    );
    natives
        .class("org/junit/jupiter/engine/descriptor/DynamicDescendantFilter")
        .add("test", "(Lorg/junit/platform/engine/UniqueId;)Z", is_to_run)
        .add("test", "(Lorg/junit/platform/engine/UniqueId;Ljava/lang/Integer;)Z", is_to_run);
    for class in [
        "org/junit/jupiter/engine/extension/RepetitionInfoParameterResolver",
        "org/junit/jupiter/engine/extension/RepetitionExtension",
    ] {
        natives.class(class).add("resolveParameter", ANY_DESCRIPTOR, |cx: &mut Context| {
            let is_counted = cx.has_flag(PROGRESS);
            cx.set_flag(IS_TOLD, is_counted);
            Err::<Ref, _>(Trap::original())
        });
    }
}
