//! Follows which threads there are, and what each waits for.

use classfile::code::{CallKind, Op, Reg};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::objects::Objects;
use super::{Status, Thread, ThreadId, ThreadState};
use crate::check::simple_name;
use crate::interpreter::Suspension;
use crate::thread::WaitProgress;
use crate::trap::Stop;
use crate::{Blocker, MethodRef, Ref, Value, Vm};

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
    wait: Option<Wait>,
}

/// A [`ThreadState`] before it is put into words.
#[derive(Clone, PartialEq)]
struct Wait {
    kind: Kind,
    object: Ref,
    /// Thread numbers.
    holders: SmallVec<[usize; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    None,
    Failed,
    Monitor,
    Lock,
    Initialization,
    Notification,
    Join,
    Sleep,
    /// Inside the library method that the user's code has called, if it is known.
    Library(Option<MethodRef>),
}

impl Threads {
    pub fn resume(&mut self, number: usize) {
        self.blockers.remove(&number);
    }

    pub fn suspend(&mut self, vm: &Vm, suspension: &Suspension) {
        match suspension {
            Suspension::Blocked => _ = self.blockers.insert(vm.current, vm.blocker),
            Suspension::Stopped(stop) if matches!(**stop, Stop::Failed(..)) => {
                self.failed = Some(vm.current)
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

    pub fn for_each_ended(&mut self, visit: impl FnMut(ThreadId)) {
        self.just_ended.drain(..).for_each(visit);
    }

    /// Notes the threads that have ended, and returns the numbers of those that have started.
    pub fn update_list(&mut self, vm: &Vm, step: u32) -> Vec<usize> {
        self.living.resize_with(vm.threads.len(), || None);
        let mut started = Vec::new();
        for (number, (known, thread)) in self.living.iter_mut().zip(&vm.threads).enumerate() {
            let object = thread.status.object;
            if let Some(Living { id, .. }) = known.take_if(|known| known.object != object) {
                self.all[id].top.set(step, None);
                self.all[id].state.set(step, ThreadState::plain(Status::Ended, "has ended"));
                self.just_ended.push(id);
            }
            if known.is_none() && thread.is_alive() {
                let (name, is_daemon) = (vm.thread_name(number), thread.status.is_daemon);
                *known = Some(Living { id: self.all.len(), object, wait: None });
                self.by_object.insert(object, self.all.len());
                self.all.push(Thread { name, is_daemon, ..Thread::default() });
                started.push(number);
            }
        }
        started
    }

    pub fn update_states(&mut self, vm: &Vm, running: Option<usize>, objects: &mut Objects) {
        for number in 0..self.living.len() {
            let Some(known) = &self.living[number] else { continue };
            let wait = match self.blockers.get(&number) {
                Some(&blocker) => lasting_wait(vm, number, blocker),
                None if self.failed == Some(number) => Some(Wait::new(Kind::Failed, Ref::NULL, [])),
                None if running == Some(number) => None,
                None => coming_wait(vm, number),
            };
            let wait = wait.unwrap_or_else(|| Wait::new(Kind::None, Ref::NULL, []));
            if known.wait.as_ref() != Some(&wait) {
                let (id, state) = (known.id, self.describe(vm, &wait, objects));
                self.all[id].state.set(objects.step, state);
                self.living[number] = Some(Living { id, object: known.object, wait: Some(wait) });
            }
        }
    }

    fn describe(&self, vm: &Vm, wait: &Wait, objects: &mut Objects) -> ThreadState {
        // What a library parks on means nothing to the user, unless it is part of their object.
        let object = match (objects.whole_of(wait.object), wait.kind) {
            (None, Kind::Library(_)) => None,
            (known, _) => known.or_else(|| objects.object(vm, wait.object)),
        };
        let (status, activity) = match wait.kind {
            Kind::None => (Status::Ready, "is paused".to_owned()),
            Kind::Failed => (Status::Ended, "ends with a throwable".to_owned()),
            Kind::Monitor => (Status::Blocked, "waits for the monitor of".to_owned()),
            Kind::Lock => (Status::Blocked, "waits for the lock".to_owned()),
            Kind::Initialization => (Status::Blocked, "waits for the initialiser of".to_owned()),
            Kind::Notification => (Status::Waiting, "waits to be notified on".to_owned()),
            Kind::Join => (Status::Waiting, "waits for the end of".to_owned()),
            Kind::Sleep => (Status::Waiting, "sleeps".to_owned()),
            Kind::Library(called) => {
                let place = called.map(|it| format!(" in {}.{}", simple_name(it.class), it.name));
                let link = if object.is_some() { " on" } else { "" };
                (Status::Waiting, format!("waits{}{link}", place.unwrap_or_default()))
            }
        };
        ThreadState {
            status,
            activity,
            object,
            waits_for: wait.holders.iter().filter_map(|&number| self.living_id(number)).collect(),
        }
    }
}

impl Wait {
    fn new(kind: Kind, object: Ref, holders: impl IntoIterator<Item = usize>) -> Self {
        Self { kind, object, holders: holders.into_iter().collect() }
    }
}

impl ThreadState {
    fn plain(status: Status, activity: &str) -> Self {
        Self { status, activity: activity.to_owned(), ..Self::default() }
    }
}

/// What is left of a wait, since other threads may have ended it while this one has not moved.
fn lasting_wait(vm: &Vm, number: usize, blocker: Blocker) -> Option<Wait> {
    let status = &vm.threads[number].status;
    let join = |thread| {
        vm.is_thread_alive(thread).then(|| Wait::new(Kind::Join, thread, vm.thread_number(thread)))
    };
    match blocker {
        Blocker::Monitor { object, .. } => monitor_wait(vm, number, object),
        Blocker::Initialization { class, owner } => (!vm.is_initialized(class))
            .then(|| Some(Wait::new(Kind::Initialization, *class.mirror.get()?, [owner])))?,
        Blocker::Notification { object } => match status.wait.map(|wait| wait.progress) {
            Some(WaitProgress::InWaitSet) if vm.thread_number(object).is_some() => join(object),
            Some(WaitProgress::InWaitSet) => Some(Wait::new(Kind::Notification, object, [])),
            _ => monitor_wait(vm, number, object),
        },
        Blocker::Join { thread } => join(thread),
        Blocker::Sleep => Some(Wait::new(Kind::Sleep, Ref::NULL, [])),
        Blocker::Park if status.has_permit => None,
        Blocker::Park => library_wait(vm, number, vm.get(status.object, "parkBlocker")),
        Blocker::Synchronizer { object, .. } => library_wait(vm, number, object),
    }
}

fn monitor_wait(vm: &Vm, number: usize, object: Ref) -> Option<Wait> {
    let owner = vm.monitor(object).0.filter(|&owner| owner != number)?;
    Some(Wait::new(Kind::Monitor, object, [owner]))
}

fn library_wait(vm: &Vm, number: usize, synchronizer: Ref) -> Option<Wait> {
    let class = if synchronizer.is_null() { "" } else { vm.class_of(synchronizer).name };
    if class.starts_with("java/util/concurrent/locks/Reentrant") && class.ends_with("Sync") {
        let is_taken = vm.get::<Ref>(synchronizer, "exclusiveOwnerThread") != Ref::NULL;
        let holders = vm.lock_holders(number, synchronizer);
        let is_held = is_taken || !holders.is_empty();
        return is_held.then(|| Wait::new(Kind::Lock, synchronizer, holders));
    }
    let frames = &vm.stack_of(number).frames;
    let methods = frames.iter().rev().map(|frame| frame.body.method);
    let library = methods.take_while(|method| !method.class.is_user_code);
    let called = library.filter(|it| it.class.name.starts_with("java/util/concurrent/")).last();
    Some(Wait::new(Kind::Library(called), synchronizer, []))
}

/// The wait of a thread that has paused just before it takes a lock which another holds.
fn coming_wait(vm: &Vm, number: usize) -> Option<Wait> {
    let stack = vm.stack_of(number);
    let frame = stack.frames.last()?;
    let object = |register: Reg| {
        Ref::from_register(stack.registers[frame.base as usize + usize::from(register)])
            .non_null()
            .ok()
    };
    match &frame.body.code.ops[frame.pc as usize] {
        Op::MonitorEnter { object: monitor } => monitor_wait(vm, number, object(*monitor)?),
        Op::Invoke { call, .. } if matches!(call.kind, CallKind::Virtual | CallKind::Interface) => {
            let called = frame.body.method.class.constant(call.index).ok()?.member()?;
            let lock = object(call.arguments[0]).filter(|&it| {
                called.name == "lock"
                    && vm.class_of(it).name == "java/util/concurrent/locks/ReentrantLock"
            })?;
            library_wait(vm, number, vm.get(lock, "sync"))
                .filter(|it| !it.holders.contains(&number))
        }
        _ => None,
    }
}
