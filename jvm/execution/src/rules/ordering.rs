//! Tells happens-before to all that follow it: the views in the state, and the searches for races.

use vm::frame_flags::UNOBSERVED;
use vm::{Event, Fence, Lock, Outcome, Ref, Vm};
use weak_memory::{Flow, Global, Holder, Part, Role, Step};

use super::reordering::Forced;
use super::{Checking, Rules};
use crate::assumptions::Assumption;
use crate::library::Safety;
use crate::perturbation::Perturbation;
use crate::races::EventLog;
use crate::reordered::Reorderable;

/// Vector clocks follow a sampled execution for as long as its threads' numbers are below this.
const MAX_SAMPLED_THREADS: usize = 64;
/// They start afresh once they know of so many holders and objects.
const MAX_SAMPLED_SIZE: usize = 1 << 16;
/// A step that repeats is looked for among so many before it.
const RECENT_STEPS: usize = 8;

#[derive(Clone, Default)]
pub struct Ordering {
    /// Reads may see earlier writes in this transition.
    pub(super) reorders: bool,
    /// That, or somebody else follows happens-before.
    pub(super) is_followed: bool,
    /// Those of the running transition, if a search keeps them.
    pub steps: Option<Vec<Step>>,
    pub forced: Option<Forced>,
    /// By class id.
    pub(super) safety: Vec<Option<Safety>>,
}

impl Rules {
    /// Whether reads may see earlier writes.
    #[inline]
    pub fn reorders(&self) -> bool {
        self.is_in_force(Perturbation::Reordering) && !self.assumptions.reordered.names.is_empty()
    }

    /// Notes that something may be seen out of order.
    pub fn note_reorderable(&mut self, reorderable: Reorderable) {
        self.notes.reorderable.insert(reorderable);
        self.notes.occasions.insert(Perturbation::Reordering);
    }

    /// The same for the writes among two accesses that race.
    pub fn note_unordered(&mut self, accesses: [weak_memory::Access; 2]) {
        for write in accesses.into_iter().filter(|it| it.writes) {
            self.note_reorderable(Reorderable::Writes(write.location, write.label));
        }
    }

    /// To be called as a transition begins.
    #[inline]
    pub(crate) fn begin_ordering(&mut self, vm: &mut Vm) {
        let reorders = self.reorders() && vm.state.heap.is_frozen();
        let has_clocks = self.sampling.as_ref().is_some_and(|it| it.clocks.is_some());
        let is_kept = self.ordering.steps.as_mut().map(Vec::clear).is_some();
        self.ordering.reorders = reorders;
        self.ordering.is_followed =
            reorders || has_clocks || is_kept || self.observers.get::<EventLog>().is_some();
        // A replay must take in the same, so nothing may depend on what is known of a location.
        let watched = &mut vm.running.watched_reads;
        watched.all = watched.is_all_lasting || reorders;
    }
}

impl Checking<'_> {
    /// Whether what the running thread does now is part of happens-before for anybody.
    #[inline]
    pub(super) fn is_order_followed(&self) -> bool {
        self.rules.ordering.is_followed
            && self.rules.transition.evaluating.is_none()
            && self.vm.running.stack.frames.last().is_none_or(|it| it.flags & UNOBSERVED == 0)
    }

    /// Whether it decides which writes a read may see.
    #[inline]
    pub(super) fn has_views(&self) -> bool {
        self.rules.ordering.reorders && self.is_order_followed()
    }

    pub(super) fn own_holder(&self) -> Holder {
        Holder::thread(self.vm.running.thread as u16)
    }

    /// Makes the running thread know what a holder does.
    pub(super) fn receive(&mut self, from: Holder) {
        self.flow(Flow::Pass(from, self.own_holder()));
    }

    pub(super) fn send(&mut self, to: Holder) {
        self.reveal();
        self.flow(Flow::Pass(self.own_holder(), to));
    }

    pub(super) fn exchange(&mut self, with: Holder) {
        self.receive(with);
        self.send(with);
    }

    /// Orders an operation with all others that go through the world outside the program.
    pub fn exchange_with_outside(&mut self) {
        self.exchange(Holder::Global(Global::Outside));
    }

    /// For a model that has looked into an object without an access, and has found what it waits for.
    pub fn receive_all_of(&mut self, object: Ref) {
        self.flow(Flow::Gather(object.0, self.own_holder()));
    }

    /// For whatever tells the running thread which others have ended.
    pub fn receive_ends(&mut self) {
        self.receive(Holder::Global(Global::Ends));
    }

    /// For an operation that brings every thread to a safepoint.
    pub(super) fn receive_from_all(&mut self) {
        if self.is_order_followed() {
            self.receive_ends();
            Vec::from_iter(self.vm.living_numbers())
                .into_iter()
                .for_each(|it| self.receive(Holder::thread(it)));
        }
    }

    /// For an operation that passes a lock in a way that only weak memory can tell from not doing so.
    pub fn ordered_if_reordering(&mut self) -> Outcome<()> {
        self.ordered_in_time(self.rules.ordering.reorders)
    }

    #[inline]
    pub(super) fn flow(&mut self, flow: Flow) {
        if self.is_order_followed() {
            self.vm.state.views.apply(flow);
            // An object that is not shared may move unseen.
            if !matches!(flow, Flow::Pass(_, Holder::Object(it, _)) if !self.vm.is_shared(Ref(it)))
            {
                self.log_step(Step::Flow(flow));
            }
        }
    }

    #[inline(never)]
    pub(super) fn follow_event(&mut self, event: Event<'_>) {
        match event {
            Event::Acquire(lock) => self.receive(holder_of(lock)),
            Event::Release(lock @ Lock::Initialization(mirror)) => match self.is_uninvolved(mirror)
            {
                true => self.settle_statics(mirror),
                false => self.send(holder_of(lock)),
            },
            Event::Release(lock) => self.send(holder_of(lock)),
            Event::Start(number) => {
                let child = |role| Holder::Thread(number as u16, role);
                Role::ALL.into_iter().for_each(|role| self.flow(Flow::Clear(child(role))));
                self.send(child(Role::Current));
            }
            Event::End => {
                self.send(Holder::Object(self.vm.current_thread().0, Part::End));
                self.send(Holder::Global(Global::Ends));
            }
            Event::SeeLife(thread) => self.receive(Holder::Object(thread.0, Part::End)),
            _ => {}
        }
    }

    pub(super) fn fence(&mut self, fence: Fence) -> Outcome<()> {
        if !self.is_searching() || !self.is_untrusted_call() {
            return Ok(());
        }
        self.invalidate(Assumption::NO_FENCES)?;
        let is_full = fence == Fence::Full;
        self.ordered_in_time(is_full && self.rules.ordering.reorders)?;
        let thread = self.vm.running.thread as u16;
        let has_views = self.has_views();
        let overtakes = is_full && has_views && self.fence_overtakes(thread)?;
        if fence != Fence::Release {
            self.receive(Holder::Thread(thread, Role::Pending));
            self.flow(Flow::Clear(Holder::Thread(thread, Role::Pending)));
        }
        if is_full {
            let fences = Holder::Global(Global::Fences);
            if self.is_order_followed() {
                self.vm.state.views.pass_fence(thread, overtakes);
                self.log_step(Step::Flow(Flow::Pass(fences, self.own_holder())));
            }
            self.send(fences);
        }
        if fence != Fence::Acquire {
            self.send(Holder::Thread(thread, Role::Fenced));
        }
        if has_views {
            self.vm.state.views.refresh(thread);
        }
        Ok(())
    }

    fn fence_overtakes(&mut self, thread: u16) -> Outcome<bool> {
        if !self.vm.state.views.can_fence_overtake(thread)
            || self.choose_for(Perturbation::Reordering, 2)? == 0
        {
            return Ok(false);
        }
        self.perturbed(Perturbation::Reordering);
        self.rules.transition.is_unsure = true;
        self.emit(Event::Phrase(&|_| {
            "makes a fence, which comes before a volatile write that it does not synchronise with"
                .into()
        }));
        Ok(true)
    }

    pub(super) fn log_step(&mut self, step: Step) {
        let thread = self.vm.running.thread;
        if let Some(log) = self.rules.observers.get_mut::<EventLog>() {
            log.follow(thread as u16, &step);
        }
        if let Some(sampling) = &mut self.rules.sampling {
            sampling.clocks.take_if(|_| thread >= MAX_SAMPLED_THREADS);
            if sampling.clocks.as_ref().is_some_and(|it| it.size() > MAX_SAMPLED_SIZE) {
                sampling.clocks = Some(Box::default());
            }
            let race = sampling.clocks.as_mut().and_then(|it| it.advance(thread as u16, &step, 0));
            if let (Some((earlier, _)), Step::Access(later)) = (race, &step)
                && !self.rules.assumptions.may_have_missed_reads()
            {
                self.rules.note_unordered([earlier, *later]);
            }
        }
        if let Some(steps) = &mut self.rules.ordering.steps
            && !is_absorbed(steps, &step, Holder::thread(thread as u16))
        {
            steps.push(step);
        }
    }
}

fn holder_of(lock: Lock) -> Holder {
    match lock {
        Lock::Monitor(object) => Holder::Object(object.0, Part::Monitor),
        Lock::Initialization(mirror) => Holder::Object(mirror.0, Part::Initializer),
        Lock::Library(object) => Holder::Object(object.0, Part::Model),
    }
}

/// Whether a recent step stands for this one too, if need be by growing. A loop would make many.
fn is_absorbed(steps: &mut [Step], new: &Step, own: Holder) -> bool {
    let is_quiet = |step: &Step| match step {
        Step::Access(access) => !access.order.acquires() && !access.order.releases(),
        Step::Flow(Flow::Pass(Holder::Object(_, Part::Initializer), to)) => *to == own,
        _ => false,
    };
    let recent = steps.iter_mut().rev().take(RECENT_STEPS).take_while(|it| is_quiet(it));
    is_quiet(new)
        && recent.into_iter().any(|old| match (old, new) {
            (Step::Access(old), Step::Access(new))
                if old.is_element && old.order == vm::Order::Plain =>
            {
                let joins = weak_memory::Access { start: old.start, end: old.end, ..*new } == *old
                    && new.start <= old.end
                    && old.start <= new.end;
                if joins {
                    (old.start, old.end) = (old.start.min(new.start), old.end.max(new.end));
                }
                joins
            }
            (old, new) => old == new,
        })
}
