//! The VM's runtime: what an execution means, and where its transitions end.

mod accesses;
mod additions;
mod awaiting;
mod choices;
mod collector;
mod daemons;
mod ending;
mod grading;
mod loading;
mod ordering;
mod output;
mod overlap;
mod perturbing;
mod premises;
mod processors;
mod protocols;
mod publication;
mod reduction;
mod remembering;
mod reordering;
mod sampled;
mod self_contained;
mod set_up;
mod slices;
mod stacks;
mod statements;
mod strengthening;
mod suite;
mod system_calls;
mod threads;
mod time;
mod time_limits;
mod trust;
mod uncontended;
mod unread;

use std::any::Any;
use std::sync::Arc;

use coverage::Branches;
pub use daemons::MAX_DAEMON_DEADLINES;
pub use ending::is_assertion;
use ordering::Ordering;
pub use output::Stream;
pub(crate) use perturbing::Perturbing;
use remembering::Skipped;
pub use reordering::Forced;
use rustc_hash::FxHashMap;
use set_up::SetUpProgress;
pub(crate) use set_up::SetUpStage;
pub use time_limits::Overrun;
pub use unread::Unread;
use vm::{
    Access, ClassRef, Context, Event, Failure, MethodRef, Observer, Operation, Outcome, Ref,
    Runtime, Shared, Stop, Trap, Updated, Vm, Wakeup,
};

use crate::assumptions::{Assumption, Assumptions, Refinement};
use crate::budget::MoveBudget;
use crate::bystanders::{Bystanders, LongSoloRuns, Repetition};
use crate::charts::Charts;
use crate::failures::Failures;
use crate::footprint::{Aspect, Footprint};
use crate::hints::Hints;
use crate::histories::SharedHistories;
use crate::library::{Facts, Library};
use crate::notes::Notes;
use crate::observers::Observers;
use crate::protocols::Protocols;
use crate::races::Accesses;
use crate::sampling::Sampling;
use crate::semantics::{Purpose, Semantics};
use crate::steering::Steering;
use crate::strengthened::Strengthened;
use crate::suite::{ChildRequests, TestNote, TestRun};
use crate::transition::Transition;

/// All that an execution carries beside its VM. None of it is part of the state.
#[derive(Clone)]
pub struct Rules {
    // What is being checked.
    pub library: &'static Library,
    pub semantics: Semantics,
    pub failures: Failures,
    pub purpose: Purpose,
    pub strengthened: Strengthened,
    /// The test that this copy of a suite runs.
    pub test: Option<TestRun>,
    child_requests: ChildRequests,
    pub set_up: SetUpProgress,
    pub assumptions: Assumptions,
    pub perturbing: Perturbing,
    pub(crate) is_in_prefix: bool,
    pub budget: MoveBudget,
    pub steering: Option<Box<Steering>>,
    pub sampling: Option<Box<Sampling>>,

    // What the latest moves have done.
    pub transition: Transition,
    /// Those of the state that the next solo move leaves.
    pub(crate) bystanders: Bystanders,
    pub(crate) repetition: Repetition,
    pub accesses: Accesses,
    pub footprint: Footprint,
    pub ordering: Ordering,
    pub hints: Hints,
    pub charts: Charts,

    // What all moves have shown.
    pub notes: Notes,
    pub(crate) long_solo_runs: LongSoloRuns,
    pub histories: SharedHistories,
    pub branches: Branches,
    pub observers: Observers,
    pub skipped: Skipped,
    tables: Arc<Tables>,
}

/// What all executions of one program share.
#[derive(Default)]
struct Tables {
    protocols: Protocols,
    test_notes: Shared<Vec<TestNote>>,
    /// By class id: whether its initialiser stays within a scope.
    self_contained: Shared<FxHashMap<(u32, self_contained::Scope), bool>>,
}

/// The rules, as they apply to the running thread of a VM. Natives get it from [`checking`].
pub struct Checking<'a> {
    pub vm: &'a mut Vm,
    pub rules: &'a mut Rules,
}

#[inline]
pub fn checking<'a>(cx: &'a mut Context<'_>) -> Checking<'a> {
    let (vm, runtime) = cx.parts();
    Checking { vm, rules: (runtime as &mut dyn Any).downcast_mut().expect(OTHER_RUNTIME) }
}

/// For a native that only asks what is being checked.
#[inline]
pub fn rules<'a>(cx: &'a Context<'_>) -> &'a Rules {
    (cx.runtime() as &dyn Any).downcast_ref().expect(OTHER_RUNTIME)
}

const OTHER_RUNTIME: &str = "these natives run only under `Rules`";

impl Rules {
    pub(crate) fn new(library: &'static Library, semantics: Semantics, purpose: Purpose) -> Self {
        Self {
            library,
            semantics,
            failures: Failures::ignoring(Vec::new()),
            purpose,
            strengthened: Strengthened::default(),
            test: None,
            child_requests: ChildRequests::default(),
            set_up: SetUpProgress::default(),
            assumptions: Assumptions::default(),
            perturbing: Perturbing::default(),
            is_in_prefix: false,
            budget: MoveBudget::default(),
            steering: None,
            sampling: None,
            transition: Transition::default(),
            bystanders: Bystanders::default(),
            repetition: Repetition::default(),
            accesses: Accesses::default(),
            footprint: Footprint::default(),
            ordering: Ordering::default(),
            hints: Hints::default(),
            charts: Charts::default(),
            notes: Notes::default(),
            long_solo_runs: LongSoloRuns::default(),
            histories: SharedHistories::default(),
            branches: Branches::default(),
            observers: Observers::default(),
            skipped: Skipped::default(),
            tables: Arc::default(),
        }
    }

    #[inline]
    pub fn facts(&self) -> &'static Facts {
        &self.library.facts
    }

    /// Whether this is `heddle run`, the only kind of execution that may read standard input.
    pub fn is_plain_run(&self) -> bool {
        self.purpose == Purpose::Run
    }

    /// Whether the threads simply run one after another, and no search will follow.
    #[inline]
    pub fn has_one_schedule(&self) -> bool {
        !matches!(self.purpose, Purpose::Check { .. })
    }

    /// Whether standard output is part of the state, as `--outcomes` needs.
    pub fn keeps_output(&self) -> bool {
        self.purpose == Purpose::Check { keeps_output: true }
    }

    /// Whether states are being compared, so that a cache which a native fills would split them.
    #[inline]
    pub fn is_searching(&self, vm: &Vm) -> bool {
        vm.state.heap.is_frozen() && !self.has_one_schedule()
    }

    pub(crate) fn is_reported(&self) -> bool {
        self.steering.as_ref().is_some_and(|it| it.is_reported)
    }

    #[inline(always)]
    fn on<'a>(&'a mut self, vm: &'a mut Vm) -> Checking<'a> {
        Checking { vm, rules: self }
    }
}

impl Checking<'_> {
    /// Whether the search makes an assumption. Outside a search, none is made.
    #[inline]
    pub fn assumes(&mut self, assumption: Assumption) -> bool {
        let is_made = self.is_searching() && self.rules.assumptions.rely_on(assumption);
        if is_made && let Some(steering) = &mut self.rules.steering {
            steering.assumed.insert(assumption.name());
        }
        is_made
    }

    /// Says that the program does what an assumption rules out. If that was made, the search starts
    /// over without it, and this does not return `Ok`.
    pub fn invalidate(&mut self, assumption: Assumption) -> Outcome<()> {
        if !self.assumes(assumption) {
            return Ok(());
        }
        self.rules.assumptions.refine(Refinement::Invalidated(assumption));
        Err(Trap::stop(Stop::Invalidated))
    }

    #[inline]
    pub fn is_searching(&self) -> bool {
        self.rules.is_searching(self.vm)
    }

    #[inline]
    fn context(&mut self) -> Context<'_> {
        let library = &self.rules.library.vm;
        Context::new(self.vm, self.rules, library)
    }

    /// For the events that coverage does not want.
    #[inline]
    fn emit(&mut self, event: Event<'_>) {
        if let Some(sampling) = &mut self.rules.sampling {
            sampling.observe(self.vm, &event);
        }
        self.rules.observers.observe(self.vm, &event);
        if self.rules.ordering.is_followed && !matches!(event, Event::Access { .. }) {
            self.follow_event(event);
        }
    }
}

impl Runtime for Rules {
    fn load(&mut self, vm: &mut Vm, access: Access, latest: u64) -> Outcome<u64> {
        let access = self.on(vm).strengthened(access);
        self.on(vm).check_slice(access)?;
        self.on(vm).load(access, latest)
    }

    fn store(&mut self, vm: &mut Vm, access: Access, value: u64) -> Outcome<u64> {
        let access = self.on(vm).strengthened(access);
        let value = self.on(vm).sliced_value(access, value);
        self.on(vm).store(access, value)
    }

    fn update(
        &mut self,
        vm: &mut Vm,
        access: Access,
        latest: u64,
        change: &dyn Fn(u64) -> Option<u64>,
    ) -> Outcome<Updated> {
        let access = self.on(vm).strengthened(access);
        self.on(vm).check_slice(access)?;
        self.on(vm).update(access, latest, change)
    }

    fn announce(&mut self, vm: &mut Vm, access: Access) -> Outcome<()> {
        self.on(vm).check_slice(access)?;
        self.on(vm).announce(access)
    }

    fn synchronize(&mut self, vm: &mut Vm, operation: Operation<'_>) -> Outcome<()> {
        let mut this = self.on(vm);
        match operation {
            Operation::Visible => this.ordered_if(true),
            Operation::VisibleOn(object) => this.ordered_on(object, Aspect::Model),
            Operation::UseMonitor(object) => this.use_monitor(object),
            Operation::Acquire(lock) => this.acquire(lock),
            Operation::Release(lock) => this.release(lock),
            Operation::Fence(fence) => this.fence(fence),
            Operation::ReleaseUnshared(object) => this.release_unshared(object),
            Operation::WriteUnshared(object) => this.write_unshared(object),
            Operation::Constructed(object) => this.constructed(object),
            Operation::Notify { object, waiters } => this.notify(object, waiters),
            Operation::LeaveWaitSet(object) => this.leave_wait_set(object),
            Operation::TakePermit => this.ordered_on(this.vm.current_thread(), Aspect::Permit),
            Operation::Unpark(thread) => this.unpark(thread),
            Operation::StartTimer(timer) => this.start_timer(timer),
            Operation::Advance => this.advance(),
            Operation::Block(blocker) => this.block(blocker),
            Operation::Yield => this.give_way(),
            Operation::Start { thread, is_scheduled, is_daemon } => {
                this.start(thread, is_scheduled, is_daemon)
            }
            Operation::Started(number) => this.started(number),
            Operation::End => this.end(),
            Operation::EndedLast => this.ended_last(),
            Operation::Hash { object, is_new } => this.hash(object, is_new),
            Operation::Initialize { class, mirror } => this.initialize(class, mirror),
            Operation::UseUninitialized(class) => this.use_uninitialized(class),
            Operation::UseInitialized(mirror) => this.use_initialized(mirror),
            Operation::DefineClass => this.invalidate(Assumption::NO_LATE_CLASSES),
            Operation::LookUpClass => this.look_up_class(),
        }
    }

    fn end_region(&mut self) {
        self.transition.is_region_open = false;
    }

    fn choose(&mut self, count: usize) -> usize {
        let dice = self.sampling.as_mut().and_then(|it| it.dice.as_mut());
        self.transition.choose(count, || dice.map_or(0, |it| it.usize(..count)))
    }

    fn wakeup(&mut self, vm: &mut Vm) -> Outcome<Option<Wakeup>> {
        if let Some(wakeup) = self.transition.wakeup {
            self.on(vm).wake_up(wakeup)?;
        }
        Ok(self.transition.wakeup.take())
    }

    #[inline]
    fn allocate(&mut self, vm: &mut Vm, words: usize) -> Result<(), Failure> {
        self.budget.allocate(&vm.state.heap, words)
    }

    fn may_go_on(&mut self, vm: &Vm) -> Result<(), Failure> {
        self.budget.heed(&vm.state.heap)
    }

    fn room_to_remember(&self, vm: &Vm) -> Option<usize> {
        self.may_remember(vm).then(|| self.room_for_remembering())
    }

    fn skipped(&mut self, instructions: u64) {
        self.skipped.add(instructions);
    }

    fn follows_uses(&mut self, vm: &mut Vm, class: ClassRef) -> bool {
        let (mirror, mut this) = (vm.mirror(class), self.on(vm));
        this.is_order_followed() && !this.is_uninvolved(mirror)
    }

    fn follows_call(&self, vm: &Vm, method: MethodRef, receiver: Ref) -> bool {
        !self.protocol_sequences(vm, method, receiver).is_empty()
    }

    fn call(&mut self, vm: &mut Vm, method: MethodRef, receiver: Ref) -> Outcome<()> {
        self.on(vm).count_call(method, receiver)
    }
}

impl Observer for Rules {
    fn observe(&mut self, vm: &mut Vm, event: &Event<'_>) {
        self.branches.observe(vm, event);
        self.on(vm).emit(*event);
    }

    fn follows_ops(&self) -> bool {
        self.observers.follows_ops() || self.pauses_at_lines()
    }
}
