//! Follows which threads there are, and what each waits for.

use classfile::code::{CallKind, Op, Reg};
use execution::Wait;
use rustc_hash::FxHashMap;
use vm::{Blocker, MethodRef, Ref, Stop, Suspension, Value as _, Vm};

use super::objects::Objects;
use super::recording::{ObjectId, Status, Thread, ThreadId, ThreadState};
use crate::naming::receiver_of_call;
use crate::narration::Narrator;
use crate::vocabulary::{Library, Vocabulary, receivings};

#[derive(Default)]
pub(super) struct Threads {
    pub all: Vec<Thread>,
    /// By the VM's thread number, which is used again after a thread has ended.
    living: Vec<Option<Living>>,
    /// What each last ran into, by number, if it has not been resumed since.
    blockers: FxHashMap<usize, Blocker>,
    /// The number of the one that a throwable has ended.
    failed: Option<usize>,
    by_object: FxHashMap<Ref, ThreadId>,
    just_ended: Vec<ThreadId>,
}

struct Living {
    id: ThreadId,
    object: Ref,
    activity: Option<Activity>,
}

/// A [`ThreadState`] before it is put into words.
#[derive(Clone, PartialEq)]
enum Activity {
    Paused,
    Failed,
    /// With the library's method that the user's code has called, if that says more.
    Waiting(Wait, Option<MethodRef>),
}

impl Threads {
    pub fn resume(&mut self, number: usize) {
        self.blockers.remove(&number);
    }

    pub fn suspend(&mut self, vm: &Vm, suspension: &Suspension) {
        match suspension {
            Suspension::Blocked => _ = self.blockers.insert(vm.running.thread, vm.running.blocker),
            Suspension::Stopped(stop) if matches!(**stop, Stop::Failed(..)) => {
                self.failed = Some(vm.running.thread)
            }
            _ => {}
        }
    }

    pub fn is_blocked(&self, number: usize) -> bool {
        self.blockers.contains_key(&number)
    }

    pub fn living_id(&self, number: usize) -> Option<ThreadId> {
        Some(self.living.get(number)?.as_ref()?.id)
    }

    pub fn id_of(&self, number: usize) -> ThreadId {
        self.living_id(number).expect("a thread that runs is alive")
    }

    /// Also of a thread that has ended.
    pub fn id_of_object(&self, thread: Ref) -> Option<ThreadId> {
        self.by_object.get(&thread).copied()
    }

    /// A thread may have been renamed since its start, or share its name with another.
    pub fn name(&mut self, narrator: &Narrator<'_>) {
        for (&object, &id) in &self.by_object {
            self.all[id].name = narrator.thread(object);
        }
    }

    /// To be called after a collection, before any address is used again.
    pub fn forget_freed(&mut self, vm: &Vm) {
        self.by_object.retain(|&object, _| vm.state.heap.has(object));
    }

    pub fn for_each_ended(&mut self, visit: impl FnMut(ThreadId)) {
        self.just_ended.drain(..).for_each(visit);
    }

    /// Notes the threads that have ended, and returns the numbers of those that have started.
    pub fn update_list(&mut self, vm: &Vm, step: u32) -> Vec<usize> {
        self.living.resize_with(vm.state.threads.len(), || None);
        let mut started = Vec::new();
        for (number, (known, thread)) in self.living.iter_mut().zip(&vm.state.threads).enumerate() {
            let object = thread.status.object;
            if let Some(Living { id, .. }) = known.take_if(|known| known.object != object) {
                self.all[id].top.set(step, None);
                self.all[id].state.set(step, ThreadState::plain(Status::Ended, "has ended"));
                self.just_ended.push(id);
            }
            if known.is_none() && thread.is_alive() {
                let (name, is_daemon) = (vm.thread_name(number), thread.status.is_daemon);
                *known = Some(Living { id: self.all.len(), object, activity: None });
                self.by_object.insert(object, self.all.len());
                self.all.push(Thread { name, is_daemon, ..Thread::default() });
                started.push(number);
            }
        }
        started
    }

    pub fn update_states(
        &mut self,
        vm: &Vm,
        library: &Library,
        running: Option<usize>,
        objects: &mut Objects,
    ) {
        let facts = &library.execution.facts;
        for number in 0..self.living.len() {
            let Some(known) = &self.living[number] else { continue };
            let waiting = |wait: Option<Wait>| {
                let wait = wait.filter(|wait| is_lasting(vm, number, wait));
                wait.map_or(Activity::Paused, |wait| {
                    let is_vague = matches!(wait, Wait::Condition { .. } | Wait::Library(_));
                    let called = is_vague.then(|| called_method(vm, &library.vocabulary, number));
                    Activity::Waiting(wait, called.flatten())
                })
            };
            let activity = match self.blockers.get(&number) {
                Some(Blocker::Park) if vm.state.threads[number].status.has_permit => {
                    Activity::Paused
                }
                Some(&blocker) => waiting(Some(Wait::of(vm, facts, number, blocker))),
                None if self.failed == Some(number) => Activity::Failed,
                None if running == Some(number) => Activity::Paused,
                None => waiting(coming_wait(vm, library, number)),
            };
            if known.activity.as_ref() != Some(&activity) {
                let id = known.id;
                let state = self.describe(vm, &library.vocabulary, number, &activity, objects);
                self.all[id].state.set(objects.step, state);
                self.living[number] =
                    Some(Living { id, object: known.object, activity: Some(activity) });
            }
        }
    }

    fn describe(
        &self,
        vm: &Vm,
        vocabulary: &Vocabulary,
        number: usize,
        activity: &Activity,
        objects: &mut Objects,
    ) -> ThreadState {
        let (wait, called) = match activity {
            Activity::Paused => return ThreadState::plain(Status::Ready, "is paused"),
            Activity::Failed => return ThreadState::plain(Status::Ended, "ends with a throwable"),
            Activity::Waiting(wait, called) => (wait, called),
        };
        let awaited = match wait {
            Wait::Initialization { class, .. } => class.mirror.get().copied().unwrap_or_default(),
            _ => wait.object(),
        };
        let object = match wait {
            Wait::Condition { .. } | Wait::Library(_) => {
                subject_of_wait(vm, vocabulary, number, awaited, objects)
            }
            _ => objects.whole_of(awaited).or_else(|| objects.object(vm, awaited)),
        };
        let (status, activity) = match wait {
            Wait::Monitor { .. } => (Status::Blocked, "waits for the monitor of".to_owned()),
            Wait::Lock { .. } => (Status::Blocked, "waits for the lock".to_owned()),
            Wait::Initialization { .. } => {
                (Status::Blocked, "waits for the initialiser of".to_owned())
            }
            Wait::Notification(_) => (Status::Waiting, "waits to be notified on".to_owned()),
            Wait::End(_) => (Status::Waiting, "waits for the end of".to_owned()),
            Wait::Carrier(_) => (Status::Blocked, "waits for a carrier thread".to_owned()),
            Wait::Sleep => (Status::Waiting, "sleeps".to_owned()),
            Wait::Condition { .. } | Wait::Library(_) => {
                let place = called.map(|it| format!(" in {}.{}", it.class.simple_name(), it.name));
                let link = if object.is_some() { " on" } else { "" };
                (Status::Waiting, format!("waits{}{link}", place.unwrap_or_default()))
            }
        };
        let ending = if let &Wait::End(thread) = wait { vm.thread_number(thread) } else { None };
        let others = wait.holders().iter().copied().chain(ending);
        let mut waits_for: Vec<_> = others.filter_map(|it| self.living_id(it)).collect();
        // A thread that has ended has no number, but may still own a lock.
        if let (&Wait::Lock { lock, .. }, []) = (wait, &waits_for[..]) {
            waits_for.extend((vocabulary.owner)(vm, lock).and_then(|it| self.id_of_object(it)));
        }
        ThreadState { status, activity, object, waits_for }
    }
}

/// The future, the queue or the barrier that a thread waits on. What it is parked on may lie deep
/// inside that, and mean nothing to the user.
fn subject_of_wait(
    vm: &Vm,
    vocabulary: &Vocabulary,
    number: usize,
    parked_on: Ref,
    objects: &mut Objects,
) -> Option<ObjectId> {
    let stack = vm.stack_of(number);
    let Some(description) = (vocabulary.wait)(vm, &receivings(stack), parked_on) else {
        let is_programs = !parked_on.is_null() && !vm.class_of(parked_on).is_system;
        return if is_programs {
            objects.object(vm, parked_on)
        } else {
            objects.whole_of(parked_on)
        };
    };
    let caller = stack.frames.iter().rposition(|it| !it.body.method.class.is_system);
    let called = caller.and_then(|depth| receiver_of_call(vm, stack, depth)).map(|it| it.1);
    let subject = description.subject;
    let is_around = |whole: Ref| (vocabulary.parts)(vm, whole).iter().any(|it| it.0 == subject);
    objects.whole_of(subject).or_else(|| {
        let whole = called.or_else(|| objects.find(vm, vocabulary.names_waits, is_around));
        objects.object(vm, whole.unwrap_or(subject))
    })
}

impl ThreadState {
    fn plain(status: Status, activity: &str) -> Self {
        Self { status, activity: activity.to_owned(), ..Self::default() }
    }
}

/// Other threads may have ended a wait while this one has not moved.
fn is_lasting(vm: &Vm, number: usize, wait: &Wait) -> bool {
    match *wait {
        Wait::Monitor { owner, .. } => owner.is_some_and(|owner| owner != number),
        Wait::Initialization { class, .. } => !vm.is_initialized(class),
        Wait::End(thread) => vm.is_thread_alive(thread),
        Wait::Lock { is_taken, .. } => is_taken,
        _ => true,
    }
}

/// The outermost method of the library that says what the thread waits for.
fn called_method(vm: &Vm, vocabulary: &Vocabulary, number: usize) -> Option<MethodRef> {
    let methods = vm.stack_of(number).frames.iter().rev().map(|frame| frame.body.method);
    let library = methods.take_while(|method| !method.class.is_user_code);
    library.filter(|it| (vocabulary.names_waits)(it.class)).last()
}

/// The wait of a thread that has paused just before it takes a lock.
fn coming_wait(vm: &Vm, library: &Library, number: usize) -> Option<Wait> {
    let stack = vm.stack_of(number);
    let frame = stack.frames.last()?;
    let object = |register: Reg| {
        let bits = stack.registers[frame.base as usize + usize::from(register)];
        Some(Ref::from_register(bits)).filter(|it| !it.is_null())
    };
    match &frame.body.code.ops[frame.pc as usize] {
        &Op::MonitorEnter { object: monitor } => {
            object(monitor).map(|object| Wait::Monitor { object, owner: vm.monitor(object).0 })
        }
        Op::Invoke { call, .. } if matches!(call.kind, CallKind::Virtual | CallKind::Interface) => {
            let called = frame.body.method.source.constant(call.index).ok()?.member()?;
            let lock = (library.vocabulary.lock_taken_by)(vm, called, object(call.arguments[0])?)?;
            Some(Wait::on(vm, &library.execution.facts, number, lock))
                .filter(|it| !it.holders().contains(&number))
        }
        _ => None,
    }
}
