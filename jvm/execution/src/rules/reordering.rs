//! Loads, stores and updates under the Java memory model.

use classfile::descriptor::BasicType;
use vm::{Access, Event, Mode, Order, Outcome, Ref, Updated, Value, Variable, widen};
use weak_memory::{Choices, Step};

use super::Checking;
use super::trust::Trust;
use crate::assumptions::{Assumption, site_of};
use crate::notes::Premise;
use crate::perturbation::Perturbation;
use crate::races::is_users_race;
use crate::reordered::{ANY_METHOD, Reorderable, label_of_write};

/// A value that each read of one variable is to see, in a trial.
#[derive(Clone, Copy)]
pub struct Forced {
    pub variable: weak_memory::Variable,
    pub value: u64,
    /// Whether the first read could have seen that value anyway.
    pub was_readable: Option<bool>,
    /// That read's.
    pub read: Option<Variable>,
}

/// What an access does to the value that it sees.
#[derive(Clone, Copy)]
enum Action<'a> {
    Load,
    Store(u64),
    Update(&'a dyn Fn(u64) -> Option<u64>),
}

impl Action<'_> {
    fn written(self, old: u64) -> Option<u64> {
        match self {
            Self::Load => None,
            Self::Store(value) => Some(value),
            Self::Update(change) => change(old),
        }
    }
}

impl Checking<'_> {
    #[inline]
    pub(super) fn load(&mut self, access: Access, latest: u64) -> Outcome<u64> {
        self.act(access, latest, Action::Load).map(|it| it.old)
    }

    #[inline]
    pub(super) fn store(&mut self, access: Access, value: u64) -> Outcome<u64> {
        self.act(access, 0, Action::Store(value)).map(|it| it.stored.unwrap_or(value))
    }

    /// An update is atomic even in plain mode, so it is no part of a data race.
    #[inline]
    pub(super) fn update(
        &mut self,
        access: Access,
        latest: u64,
        change: &dyn Fn(u64) -> Option<u64>,
    ) -> Outcome<Updated> {
        let access = Access { order: access.order.max(Order::Opaque), ..access };
        self.act(access, latest, Action::Update(change))
    }

    /// An access that a native makes by itself sees the latest writes.
    pub(super) fn announce(&mut self, access: Access) -> Outcome<()> {
        self.access(access, None)?;
        if access.element_size != 0
            && let Some(element) = Variable::of_access(self.vm, access)
        {
            self.note_weakness(access, element.raw_read(self.vm));
        }
        if self.is_order_followed() {
            let is_write = access.mode == Mode::Write;
            let reads = !is_write || access.order != Order::Plain;
            if let Some(made) = self.describe(access, reads, is_write) {
                if self.rules.ordering.reorders && made.is_element && !made.is_trusted {
                    self.check_copy(&made)?;
                }
                self.make_in_order(weak_memory::Access { is_trusted: true, ..made });
                self.log_step(Step::Access(made));
            }
        }
        Ok(())
    }

    pub(super) fn is_reordered(&mut self, wanted: Reorderable) -> bool {
        self.rules.assumptions.reordered.contains(self.vm.program, wanted)
    }

    /// A copy goes element by element once some of those can be seen out of order.
    fn check_copy(&mut self, made: &weak_memory::Access) -> Outcome<()> {
        let key = Reorderable::Writes(made.location, made.label);
        let is_reordered = match made.writes {
            true => self.is_reordered(key),
            false => self.vm.state.views.may_be_stale(self.vm.running.thread as u16, made.object),
        };
        if is_reordered { self.invalidate(Assumption::ATOMIC_COPIES) } else { Ok(()) }
    }

    /// Whether the weak compare-and-set that the running thread is about to make fails for no reason.
    pub fn fails_weakly(&mut self) -> Outcome<bool> {
        let is_users = (self.rules.facts().is_direct_weak_update)(self.vm);
        if !is_users || !self.rules.allowed(self.vm).contains(Perturbation::Reordering) {
            self.note_outside_jdk(Premise::WeakCompareAndSet);
        }
        let thread = self.vm.current_thread().0;
        if !is_users
            || !self.occasion(Perturbation::Reordering)?
            || self.vm.state.views.failed_weakly.contains(&thread)
            || self.choose_for(Perturbation::Reordering, 2)? == 0
        {
            return Ok(false);
        }
        self.perturbed(Perturbation::Reordering);
        self.rules.transition.is_unsure = true;
        self.vm.state.views.failed_weakly.push(thread);
        self.emit(Event::Phrase(&|_| {
            "makes a weak compare-and-set, which fails for no reason".into()
        }));
        Ok(true)
    }

    #[inline(always)]
    fn act(&mut self, access: Access, latest: u64, action: Action<'_>) -> Outcome<Updated> {
        if self.is_order_followed() {
            return self.act_in_order(access, latest, action);
        }
        let stored = action.written(latest);
        self.access(access, stored)?;
        self.note_weakness(access, stored.unwrap_or(latest));
        Ok(Updated { old: latest, stored })
    }

    #[inline(never)]
    fn act_in_order(
        &mut self,
        access: Access,
        latest: u64,
        action: Action<'_>,
    ) -> Outcome<Updated> {
        let (reads, writes) = (!matches!(action, Action::Store(_)), access.mode == Mode::Write);
        let variable =
            Variable::of_access(self.vm, access).filter(|_| self.rules.ordering.reorders);
        let made = self.describe(access, reads, writes);
        let variable = variable.filter(|_| !made.is_some_and(|it| self.has_other_width(&it)));
        let (Some(variable), Some(made @ weak_memory::Access { is_trusted: false, .. })) =
            (variable, made)
        else {
            let stored = action.written(latest);
            self.access(access, stored)?;
            self.note_weakness(access, stored.unwrap_or(latest));
            if stored.is_some() && made.is_some_and(|it| it.order.releases()) {
                self.reveal();
            }
            variable.into_iter().for_each(|it| self.publish(it, stored, true));
            match made.map(|it| weak_memory::Access { writes: stored.is_some(), ..it }) {
                Some(made) => {
                    self.make_in_order(weak_memory::Access { is_trusted: true, ..made });
                    self.log_step(Step::Access(made));
                }
                None if writes => self.vm.state.views.settle(variable_of(access)),
                None => {}
            }
            return Ok(Updated { old: latest, stored });
        };
        self.act_out_of_order(access, variable, made, action)
    }

    /// Such an access sees the latest writes.
    fn has_other_width(&mut self, made: &weak_memory::Access) -> bool {
        let has = made.is_element && !made.is_trusted && self.vm.state.views.has_other_width(made);
        self.rules.notes.premises.extend(has.then_some(Premise::OneWidth));
        has
    }

    fn act_out_of_order(
        &mut self,
        access: Access,
        variable: Variable,
        mut made: weak_memory::Access,
        action: Action<'_>,
    ) -> Outcome<Updated> {
        let (thread, latest) = (self.vm.running.thread as u16, variable.raw_read(self.vm));
        let has_fences = !self.assumes(Assumption::NO_FENCES);
        if made.reads && !made.is_element {
            self.read_final(access, latest);
        }
        let key = Reorderable::Writes(made.location, made.label);
        // An update that sees an exposed object before its fields must not undo what those hold.
        let may_keep =
            made.writes && (self.is_reordered(key) || made.reads && self.is_exposed(access.object));
        made.may_be_overtaken =
            may_keep && self.is_reordered(Reorderable::Overtaken(made.location));
        let views = &mut self.vm.state.views;
        // A native may have written it unseen.
        if views.latest(made.variable()).is_some_and(|it| it != latest) {
            views.settle(made.variable());
        }
        let replaces = |old| action.written(old).is_some();
        let may_choose = !self.rules.transition.is_awaiting
            && (made.may_be_overtaken || made.reads && (may_keep || !made.writes));
        let mut choices =
            may_choose.then(|| views.choices(thread, &made, replaces, has_fences)).flatten();
        if let Some(choices) = choices.as_mut().filter(|_| access.order == Order::Plain)
            && !self.is_reordered(Reorderable::Reads)
        {
            self.rules.notes.has_kept_reads_in_order |= choices.keep_coherent();
        }
        choices.take_if(|it| it.all.len() < 2);
        let pick = choices.as_ref().map_or(Ok(0), |it| self.choose_write(it, access))?;
        let old = choices.as_ref().map_or(latest, |it| it.all[pick].value);
        let written = action.written(old).map(|it| widen(variable.basic_type(), it));
        self.access(access, written)?;
        self.note_weakness(access, written.unwrap_or(old));
        if written.is_some() && access.order.releases() {
            self.reveal();
        }
        self.publish(variable, written, !may_keep || access.order.releases());
        (made.writes, made.is_stale) = (written.is_some(), pick != 0);
        if let Some(choices) = &choices {
            self.note_choice(access, made.reads, choices, pick);
        }

        let is_reference = variable.basic_type() == BasicType::Reference;
        if has_fences && is_reference && made.reads {
            self.read_reference(&made, choices.as_ref().map(|it| it.all[pick]), old);
        }
        let is_kept = made.writes && may_keep;
        let living = if is_kept { Vec::from_iter(self.vm.living_numbers()) } else { Vec::new() };
        let views = &mut self.vm.state.views;
        if is_kept {
            views.begin_history(&made, latest, is_reference);
        }
        let chosen = choices.as_ref().map(|it| (it, pick));
        let source = match made.reads {
            true => views.read(thread, &made, chosen, has_fences),
            false => chosen.filter(|_| pick != 0).map(|it| it.0.all[pick]),
        };
        match written {
            Some(value) if is_kept => {
                if views.write(thread, &made, (value, source), &living) {
                    self.rules.notes.premises.insert(Premise::RecentWrites);
                }
                let is_young =
                    is_reference && !self.vm.state.heap.is_base(Ref::from_register(value));
                made.value = (!is_young).then_some(value);
                // Memory may never hold it, and a read can still see it.
                is_young.then(|| self.vm.state.heap.share(Ref::from_register(value)));
            }
            Some(_) => views.overwrite(thread, &made),
            None => {}
        }
        // A read can settle which of two writes is the later.
        let holds = self.vm.state.views.latest(made.variable());
        if let Some(value) = holds.filter(|&it| it != latest && made.reads) {
            variable.raw_write(self.vm, value);
        }
        self.log_step(Step::Access(made));
        let old = self.forced_value((variable, &made), latest, choices.as_ref()).unwrap_or(old);
        Ok(Updated { old, stored: written.map(|it| holds.unwrap_or(it)) })
    }

    fn choose_write(&mut self, choices: &Choices, access: Access) -> Outcome<usize> {
        self.admit_choice()?;
        let (count, is_plain) = (choices.all.len(), access.order == Order::Plain);
        let lasting = is_plain.then_some(choices.lasting);
        let sampling = self.rules.sampling.as_mut();
        Ok(self
            .rules
            .transition
            .choose(count, || sampling.map_or(0, |it| it.draw_write(count, lasting))))
    }

    fn note_choice(&mut self, access: Access, reads: bool, choices: &Choices, pick: usize) {
        let mode = if choices.is_binding { Mode::Write } else { Mode::Read };
        self.rules.footprint.log_choice(self.vm, Access { mode, ..access });
        let transition = &mut self.rules.transition;
        transition.is_unsure |= pick != choices.lasting;
        transition.is_transient |= pick != choices.lasting && pick != 0;
        if pick != 0 {
            self.perturbed(Perturbation::Reordering);
            let [latest, value] = [0, pick].map(|it| choices.all[it].value);
            self.emit(match reads {
                true => Event::StaleRead { access, value, latest },
                false => Event::Phrase(&|_| {
                    "makes that write take effect before the last one, which it does not synchronise with".into()
                }),
            });
        }
    }

    fn forced_value(
        &mut self,
        (variable, made): (Variable, &weak_memory::Access),
        latest: u64,
        choices: Option<&Choices>,
    ) -> Option<u64> {
        let forced = self.rules.ordering.forced.as_mut()?;
        if !made.reads || made.variable() != forced.variable {
            return None;
        }
        let is_among = choices.is_some_and(|it| it.all.iter().any(|it| it.value == forced.value));
        forced.was_readable.get_or_insert(latest == forced.value || is_among);
        forced.read = Some(variable);
        Some(forced.value)
    }

    /// Has the views take in an access that sees the latest write, and that all threads see at once.
    fn make_in_order(&mut self, made: weak_memory::Access) {
        let (thread, views) = (self.vm.running.thread as u16, &mut self.vm.state.views);
        if !views.is_empty() {
            views.read(thread, &made, None, false);
            if made.writes {
                views.overwrite(thread, &made);
            }
        }
    }

    /// `None` for a trusted access that orders nothing.
    fn describe(
        &mut self,
        access: Access,
        mut reads: bool,
        writes: bool,
    ) -> Option<weak_memory::Access> {
        let Access { object, start, end, location, element_size, .. } = access;
        let (trust, is_element) = (self.trust(access), element_size != 0);
        let order = match (trust, access.order) {
            // What a condition has seen, the thread's later reads see too.
            (Trust::None, Order::Plain) if self.rules.transition.is_awaiting => Order::Opaque,
            (Trust::None, order) => order,
            (Trust::Safe, Order::Plain) => return None,
            (Trust::Concurrent, Order::Plain) if writes && !is_element => return None,
            _ => Order::Volatile,
        };
        // A wait has read this flag unseen before it clears it.
        reads |= location == self.vm.program.core().thread_interrupted.location;
        let is_trusted = trust != Trust::None;
        let label = label_of_write(access, self.vm.top().body.method.id);
        Some(weak_memory::Access {
            object: object.0,
            start,
            end,
            is_element,
            reads,
            writes,
            order,
            is_trusted,
            is_stale: false,
            may_be_overtaken: false,
            location,
            label: if writes && !is_trusted { label } else { ANY_METHOD },
            is_users: !is_trusted && is_users_race(self.vm, self.rules.facts(), access),
            value: None,
        })
    }

    /// Notes an access that is weak or known to race. `value` is what it writes, or else what it sees.
    #[inline(always)]
    fn note_weakness(&mut self, access: Access, value: u64) {
        let is_suspect = match access.order {
            Order::Plain => {
                self.rules.assumptions.is_racy(access.location, None)
                    || self.rules.ordering.reorders
            }
            order => order.is_weak(),
        };
        if is_suspect {
            self.note_suspect(access, value);
        }
    }

    #[inline(never)]
    fn note_suspect(&mut self, access: Access, value: u64) {
        let (top, is_write) = (*self.vm.top(), access.mode == Mode::Write);
        let label = if is_write { label_of_write(access, top.body.method.id) } else { ANY_METHOD };
        let key = Reorderable::Writes(access.location, label);
        let site = (access.element_size != 0).then_some(site_of(&top));
        let is_known = self.rules.notes.reorderable.contains(&key);
        let is_unordered = access.order != Order::Plain
            || self.rules.assumptions.is_racy(access.location, site)
            || is_known && (is_write || site.is_none());
        // Most sampled executions do not look for anything new.
        let is_watching = self.rules.sampling.as_ref().is_none_or(|it| it.race_finder.is_some());
        let may_expose = is_watching && access.order <= Order::Opaque;
        if !is_unordered
            || is_known && !may_expose
            || !self.is_searching()
            || self.rules.transition.evaluating.is_some()
            || self.vm.is_in_region()
            || self.trust(access) != Trust::None
        {
            return;
        }
        self.rules.note_reorderable(key);
        let of = Variable::of_access(self.vm, access).map(Variable::basic_type);
        if access.order == Order::Plain
            && of.is_none_or(|it| {
                it.size() == 8 || it.size() > access.element_size.into() && access.element_size != 0
            })
        {
            let is_allowed = self.rules.allowed(self.vm).contains(Perturbation::Reordering);
            self.rules.notes.premises.extend(is_allowed.then_some(Premise::Untorn));
        }
        if may_expose && of == Some(BasicType::Reference) {
            self.expose(Ref::from_register(value));
        }
    }
}

fn variable_of(access: Access) -> weak_memory::Variable {
    weak_memory::Variable { object: access.object.0, offset: access.start }
}
