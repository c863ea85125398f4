//! Ends the repetitions of a test early. One that has changed nothing which outlives it stands for
//! all that follow, since each of its schedules is explored.

use std::hash::{DefaultHasher, Hasher};

use classfile::access::FINAL;
use execution::{Premise, checking, rules};
use rustc_hash::FxHashMap;
use vm::{ANY_DESCRIPTOR, Context, FieldRef, Natives, Operation, Outcome, Ref, Trap, Vm, header};

use crate::jdk::threads::{await_rest, has_company, held_objects, is_opaque};

/// The key of how many repetitions have begun, with the digest of what the last has found.
const PROGRESS: &str = "repetitions";
/// Those of two flags: no more is to run, and the last has been told which it is.
const ARE_OVER: &str = "repetitions are over";
const IS_TOLD: &str = "repetition is told its number";

/// The static fields of the JDK that a test is likely to change.
const SETTINGS: [(&str, &str); 4] = [
    ("java/lang/System", "props"),
    ("java/lang/Thread", "defaultUncaughtExceptionHandler"),
    ("java/util/Locale", "defaultLocale"),
    ("java/util/TimeZone", "defaultTimeZone"),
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
    let is_waiting = cx.time_left().is_some();
    if !is_waiting {
        cx.synchronize(Operation::Visible)?;
    }
    checking(cx).need_all_fields()?;
    let (now, is_racing) = (digest(cx), has_company(cx) && can_share(cx));
    // A second is worth running if it is cheap, or can meet a thread that the first has left behind.
    let is_cheap = !rules(cx).is_searching(cx);
    let least = if is_cheap || is_racing { 2 } else { 1 };
    if begun >= least && now == before && !cx.has_flag(IS_TOLD) && !is_waiting {
        cx.table_put(PROGRESS, Ref::NULL);
        cx.set_flag(ARE_OVER, true);
        checking(cx).rules.notes.premises.insert(Premise::Repetitions);
        return Ok(false);
    }
    // Threads that the last has left behind would multiply the schedules of the next, to no end.
    if is_waiting || begun > 0 && has_company(cx) && !is_racing {
        await_rest(cx, 1)?;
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
    mirrors(vm).any(|it| vm.mirrored_class(it).is_user_code) || !kept_by_junit(vm).is_empty()
}

/// Those of the initialised classes of the user's code and of libraries that have static state.
fn mirrors(vm: &Vm) -> impl Iterator<Item = Ref> {
    let classes = vm.program.classes.iter().map(|(_, class)| *class);
    let classes = classes.filter(|class| !class.continues_regions && !class.is_hidden());
    let classes = classes.filter(|class| class.fields().iter().any(is_static_state));
    let mirrors = classes.filter(|it| vm.is_initialized(it)).filter_map(|it| it.mirror.get());
    mirrors.copied().filter(|&it| vm.state.heap.has(it))
}

fn is_static_state(field: FieldRef) -> bool {
    let is_value = field.descriptor.len() == 1 || field.descriptor == "Ljava/lang/String;";
    field.is_static() && !(is_value && field.access & FINAL != 0)
}

/// Of all that the next repetition can find: the static fields of the user's code and of libraries,
/// the JDK's settings, the test thread's locals, and the user's objects that JUnit keeps, such as a shared test instance.
/// No address has a part in it.
fn digest(vm: &mut Vm) -> i64 {
    let setting = |(class, name)| {
        let class = vm.jdk_class(class).ok()?;
        Some(vm.raw_get_static::<Ref>(class, name))
    };
    let settings: Vec<Ref> = SETTINGS.into_iter().filter_map(setting).collect();
    let vm = &*vm;
    let mut digest = Digest { vm, hasher: DefaultHasher::new(), numbers: Default::default() };
    for mirror in mirrors(vm) {
        digest.add(mirror, header::STATICS);
    }
    let locals = vm.raw_get::<Ref>(vm.current_thread(), "threadLocals");
    let roots = kept_by_junit(vm).into_iter().chain(settings).chain([locals]);
    for object in roots.filter(|it| !it.is_null()) {
        digest.add(object, header::FIELDS);
    }
    digest.hasher.finish() as i64
}

/// The user's objects that the running thread's stack leads to through no other of them.
fn kept_by_junit(vm: &Vm) -> Vec<Ref> {
    held_objects(vm, &vm.running.stack, |class| class.is_user_code)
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
