//! A test's *set-up* is all that runs before its method is called. Where that has too many
//! schedules, it becomes part of the prefix, threads and all.

use vm::{MethodRef, Outcome, Ref, SECOND, Thread, Timer, Trap, Vm};

use super::{Checking, Rules};
use crate::notes::Premise;
use crate::perturbation::{Perturbation, Perturbations};
use crate::semantics::SetUp;
use crate::suite::TestNote;

#[derive(Clone, Default)]
pub struct SetUpProgress {
    /// The check is to stop if the set-up starts a thread, so that the caller can choose a [`SetUp`].
    pub is_undecided: bool,
    pub(crate) stage: SetUpStage,
    /// Threads of a fixed set-up were alive at its end. They wait in the JDK's real code.
    pub has_left_threads: bool,
    /// Those that a fixed set-up has depended on, so that no later round may change them.
    pub(crate) fixed_settings: Perturbations,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum SetUpStage {
    #[default]
    Running,
    /// This thread is about to call the test, and lets the others come to rest.
    Settling(usize),
    Over,
}

impl Rules {
    /// Whether a set-up is running on one schedule.
    pub(crate) fn is_in_fixed_set_up(&self, vm: &Vm) -> bool {
        self.semantics.set_up == SetUp::Fixed && self.is_in_set_up(vm)
    }

    fn is_in_set_up(&self, vm: &Vm) -> bool {
        self.test.is_some()
            && self.is_in_prefix
            && self.set_up.stage != SetUpStage::Over
            && !vm.state.heap.is_frozen()
    }
}

impl Checking<'_> {
    /// For a call by reflection, which is how every framework runs a test.
    pub fn call_reflectively(&mut self, method: MethodRef) -> Outcome<()> {
        let is_test = method.class.is_user_code
            && !method.is_static()
            && self.rules.test.as_ref().is_some_and(|test| test.is_of_method(method.name))
            && !self.rules.is_other_test_running(self.vm);
        if !is_test {
            return Ok(());
        }
        if self.rules.semantics.set_up == SetUp::Alone {
            return Err(self.halt(0)?);
        }
        if self.rules.is_in_fixed_set_up(self.vm) {
            self.rules.set_up.stage = SetUpStage::Settling(self.vm.running.thread);
            return self.end_prefix();
        }
        self.rules.set_up.stage = SetUpStage::Over;
        Ok(())
    }

    /// [`Checking::end_prefix`], for what needs a search only because of other schedules.
    pub(super) fn end_prefix_unless_fixed(&self) -> Outcome<()> {
        if self.rules.is_in_fixed_set_up(self.vm) { Ok(()) } else { self.end_prefix() }
    }

    pub(super) fn start_thread_in_prefix(&mut self) -> Outcome<()> {
        if self.rules.set_up.is_undecided
            && self.rules.is_in_set_up(self.vm)
            && !self.rules.is_other_test_running(self.vm)
        {
            self.rules.note_test(self.vm, TestNote::SetUpStartsThread);
            return Err(Trap::unsupported("a set-up that nobody has chosen a way to run"));
        }
        self.end_prefix_unless_fixed()
    }

    /// For a test that has passed. Had its method gone unseen, no thread would have been switched.
    pub fn require_end_of_set_up(&mut self) -> Outcome<()> {
        match self.rules.is_in_fixed_set_up(self.vm) {
            true => Err(Trap::limit("the end of the set-up cannot be told; use --set-up explore")),
            false => Ok(()),
        }
    }

    /// Whether the execution is over when nothing can move for so many nanoseconds.
    pub(crate) fn is_past_end_of_set_up(&self, idle: u64) -> bool {
        idle >= SECOND && self.has_only_housekeepers()
    }

    /// A pool's housekeeper would go on for ever, and is no thread that the test has left behind.
    pub fn has_only_housekeepers(&self) -> bool {
        let (vm, threads) = (&*self.vm, &self.vm.state.threads);
        let mut waking = threads.iter().filter(|it| it.status.timer != Timer::None);
        self.rules.set_up.has_left_threads
            && threads.iter().all(|thread| vm.state.heap.is_base(thread.status.object))
            && self.rules.has_test_ended(vm)
            && waking.all(|it| is_keeping_house(vm, it))
            && !has_delayed_task(vm)
    }

    /// The running thread's timed wait has run out.
    pub(super) fn note_late_deadline(&mut self) {
        let status = self.vm.status();
        if self.rules.set_up.has_left_threads
            && !status.is_daemon
            && self.vm.state.heap.is_base(status.object)
            && self.rules.has_test_ended(self.vm)
        {
            self.vm.set_flag(&late_deadline_key(status.object), true);
        }
    }

    /// Tells the search what it would have seen, had it run the set-up itself.
    pub(crate) fn end_fixed_set_up(&mut self) {
        let Rules { set_up, notes, semantics, .. } = &mut *self.rules;
        set_up.stage = SetUpStage::Over;
        set_up.has_left_threads = self.vm.living_numbers().count() > 1;
        notes.premises.insert(Premise::FixedSetUp);
        notes.occasions = Perturbations::NONE;
        for status in self.vm.state.threads.iter().map(|thread| thread.status) {
            let occasions = [
                (Perturbation::Sleep, matches!(status.timer, Timer::ShortSleep(_))),
                (Perturbation::Timeout, semantics.is_timeout(status.timer)),
                (
                    Perturbation::Stall,
                    status.timer.stallable().is_some_and(|left| left <= semantics.max_stall),
                ),
            ];
            occasions.into_iter().filter(|it| it.1).for_each(|it| notes.occasions.insert(it.0));
        }
    }
}

fn late_deadline_key(thread: Ref) -> String {
    format!("late deadline {}", thread.0)
}

/// Whether a thread of the set-up runs no task of the test's. One that keeps a JVM alive must also
/// have met a deadline since the test.
fn is_keeping_house(vm: &Vm, thread: &Thread) -> bool {
    let mut has_task = false;
    for depth in 0..thread.stack.frames.len() {
        let note = |object| has_task |= is_young(vm, object, &["java/lang/Runnable"]);
        thread.stack.for_each_reference(depth, note);
    }
    !has_task && (thread.status.is_daemon || vm.has_flag(&late_deadline_key(thread.status.object)))
}

/// Whether a task that was scheduled after the set-up is still held.
fn has_delayed_task(vm: &Vm) -> bool {
    let reached = (0..).zip(vm.state.heap.reach(vm.roots())).filter(|it| it.1);
    let types = ["java/util/concurrent/Delayed", "java/util/TimerTask"];
    reached.map(|it| Ref(it.0)).any(|object| is_young(vm, object, &types))
}

fn is_young(vm: &Vm, object: Ref, types: &[&str]) -> bool {
    let is_of = |name| vm.jdk_class(name).is_ok_and(|it| vm.class_of(object).is_subtype_of(it));
    !object.is_null() && !vm.state.heap.is_base(object) && types.iter().copied().any(is_of)
}
