//! The one order of all volatile accesses and full fences, where it is not that in which they run.
//!
//! A weak write can rise above a volatile one, and a weak read can sink below a volatile access. So a
//! thread may have learnt of a write, and still come before it in that order, and before all in that
//! order that have seen it. Each view says which writes are [`View::before`] its holder. An access may
//! *overtake* any other, and all that comes after that write then comes after the access too.
//!
//! Only a write that has [`View::caused`] the access is worth it. To come before any other, the
//! access need only run first.

use super::history::{History, Write};
use super::view::{Slot, Slots, View};
use super::{Choice, FENCES, VOLATILES, Views};
use crate::step::{Access, Holder, Order, Role, Variable};

impl Views {
    /// Whether a full fence that a thread is about to make can overtake a write.
    pub fn can_fence_overtake(&self, thread: u16) -> bool {
        !self.overtaken_by_fence(thread).is_empty()
    }

    /// Makes a thread know what the fences and volatile accesses before its full fence do.
    pub fn pass_fence(&mut self, thread: u16, overtakes: bool) {
        let overtaken = if overtakes { self.overtaken_by_fence(thread) } else { Slots::default() };
        let mut view = self.view(VOLATILES).cloned().unwrap_or_default();
        self.histories.iter().for_each(|history| history.take_back(&overtaken, &mut view));
        for holder in [FENCES, Holder::thread(thread)] {
            self.view(holder).into_iter().for_each(|it| view.join(it));
        }
        let own = self.own_view(thread);
        for history in &self.histories {
            view.join(&history.order_after(&view));
            view.join(&history.carried_by_volatile(&view, &own).order());
        }
        self.join(Holder::thread(thread), &view);
        self.precede(thread, &overtaken);
    }

    /// The ways for a volatile access to overtake writes to its variable. `replaces` says whether it
    /// would write if it saw a value.
    pub(super) fn overtaking_choices(
        &self,
        thread: u16,
        access: &Access,
        history: &History,
        replaces: impl Fn(u64) -> bool,
    ) -> Vec<Choice> {
        let own = self.own_view(thread);
        let (usual, mut choices) = (self.view_for(thread, access, None), Vec::new());
        let is_open = |slot| usual.is_past(slot) && !own.is_past(slot);
        for first in
            history.writes.iter().rev().filter(|it| it.may_be_overtaken && is_open(it.slot))
        {
            let overtaken = history.and_later(first.slot);
            if self.must_move_writes(&own, &overtaken) {
                continue;
            }
            let view = self.view_for(thread, access, Some(first.slot));
            let past = history.past(&view);
            let sources = history.writes.iter().enumerate().rev();
            let sources = sources.filter(|it| !overtaken.contains(it.1.slot));
            let sources = sources.filter(|it| !view.hidden.contains(it.1.slot));
            for (position, source) in sources.take(if access.reads { usize::MAX } else { 1 }) {
                let (writes, mut earlier) = (replaces(source.value), past.clone());
                let mut place = self.place(thread, history.variable, writes);
                if access.reads {
                    place.join(&source.carried.order());
                    earlier.insert(source.slot);
                }
                if place.caused.intersects(&overtaken)
                    && !place.before.intersects(&overtaken)
                    && !(access.reads && writes && source.is_updated)
                    && history.admits(
                        &earlier,
                        access.reads.then_some(position),
                        writes,
                        first.slot,
                    )
                {
                    choices.push(Choice {
                        value: source.value,
                        position,
                        overtaken: Some(first.slot),
                    });
                }
            }
        }
        choices
    }

    /// Puts a volatile access after all that it cannot overtake.
    pub(super) fn take_place(&mut self, thread: u16, access: &Access) {
        if access.order == Order::Volatile {
            let place = self.place(thread, access.variable(), access.writes);
            self.join(Holder::thread(thread), &place);
        }
    }

    /// Puts a volatile read, or the fence before another, before the writes that it has not seen. If
    /// it `has_missed` one that has run, it is not known who has seen that, so none may overtake it.
    pub(super) fn leave_place(&mut self, thread: u16, access: &Access, has_missed: bool) {
        let role = if access.order == Order::Volatile { Role::Current } else { Role::Fenced };
        let order = self.order_of(Holder::Thread(thread, role));
        self.join(Holder::readers(access.variable()), &order);
        if has_missed {
            self.join(VOLATILES, &order);
        }
    }

    /// What a write passes on of the order, whatever its mode.
    pub(super) fn order_of_write(&mut self, thread: u16, access: &Access) -> View {
        let mut view = self.order_of(Holder::readers(access.variable()));
        // A fence after this write comes after the reads that have missed it.
        if access.order != Order::Volatile {
            self.join(Holder::Thread(thread, Role::Pending), &view);
            self.join(Holder::thread(thread), &view.causes());
        }
        view.caused.join(&self.order_of(Holder::thread(thread)).caused);
        view
    }

    /// Whatever comes after some writes comes after what a thread has done by now.
    pub(super) fn precede(&mut self, thread: u16, writes: &Slots) {
        let mut earlier = self.order_of(Holder::thread(thread));
        earlier.caused = earlier.before.clone();
        if self.order_of(FENCES).before.intersects(writes) {
            let View { known, hidden, .. } = self.view(VOLATILES).cloned().unwrap_or_default();
            (earlier.known, earlier.hidden) = (known, hidden);
            self.order_fenced_writes(thread, writes);
        }
        let carried = self.histories.iter_mut().flat_map(|it| &mut it.writes);
        let views = self.views.iter_mut().map(|it| &mut it.1);
        for view in views.chain(carried.map(|it| &mut it.carried)) {
            if view.before.intersects(writes) {
                view.join(&earlier);
            }
        }
    }

    /// Puts what a thread knows before the writes that follow a fence which it has overtaken.
    fn order_fenced_writes(&mut self, thread: u16, overtaken: &Slots) {
        let own = self.own_view(thread);
        for index in 0..self.histories.len() {
            let history = &mut self.histories[index];
            for position in Vec::from_iter(history.following(overtaken, &own)) {
                let mut earlier = history.past(&own);
                earlier.keep(&history.writes[..position].iter().map(|it| it.slot).collect());
                history.order(earlier, position);
            }
            self.complete_views(index);
        }
    }

    /// Whether that would change what memory holds. Such a write need only run later.
    fn must_move_writes(&self, own: &View, overtaken: &Slots) -> bool {
        self.order_of(FENCES).before.intersects(overtaken)
            && self.histories.iter().any(|history| {
                let first = history.following(overtaken, own).next();
                first.is_some_and(|it| history.writes[it..].iter().any(|it| own.is_past(it.slot)))
            })
    }

    pub(super) fn own_view(&self, thread: u16) -> View {
        self.view(Holder::thread(thread)).cloned().unwrap_or_default()
    }

    pub(super) fn order_of(&self, holder: Holder) -> View {
        self.view(holder).map(View::order).unwrap_or_default()
    }

    fn overtaken_by_fence(&self, thread: u16) -> Slots {
        let mut view = self.order_of(VOLATILES);
        let [current, pending] =
            [Role::Current, Role::Pending].map(|it| Holder::Thread(thread, it));
        [FENCES, current, pending]
            .into_iter()
            .filter_map(|it| self.view(it))
            .for_each(|it| view.join(it));
        self.histories.iter().for_each(|it| view.join(&it.order_after(&view)));
        let writes = || self.histories.iter().flat_map(|it| &it.writes);
        let is_open = |slot| view.caused.contains(slot) && !view.before.contains(slot);
        let first = Slots::from_iter(writes().map(|it| it.slot).filter(|&it| is_open(it)));
        let later = writes()
            .filter(|it| it.earlier.intersects(&first) || it.carried.before.intersects(&first));
        first.iter().chain(later.map(|it| it.slot)).collect()
    }

    fn place(&self, thread: u16, variable: Variable, writes: bool) -> View {
        let mut view = self.order_of(Holder::thread(thread));
        view.join(&self.order_of(VOLATILES));
        if writes {
            view.join(&self.order_of(Holder::readers(variable)));
        }
        view
    }
}

impl History {
    /// A write and all that come after it.
    pub(super) fn and_later(&self, slot: Slot) -> Slots {
        let later = self.writes.iter().filter(|it| it.slot == slot || it.earlier.contains(slot));
        later.map(|it| it.slot).collect()
    }

    /// Makes a view forget some writes, but not those before them.
    pub(super) fn take_back(&self, writes: &Slots, view: &mut View) {
        if self.slots().intersects(writes) {
            let mut past = self.past(view);
            past.subtract(writes);
            view.known.subtract(&self.slots());
            view.hidden.subtract(&self.slots());
            view.known.join(&past);
            self.complete(view);
        }
    }

    /// The place in the order of a volatile access or a fence that has a view of these writes.
    pub(super) fn order_after(&self, view: &View) -> View {
        let mut order = View::default();
        for write in self.writes.iter().filter(|it| it.may_be_overtaken && view.is_past(it.slot)) {
            order.before.insert(write.slot);
            order.caused.insert(write.slot);
        }
        order
    }

    /// What the volatile writes carry that are past in a view, and news to a thread's `own`.
    pub(super) fn carried_by_volatile(&self, view: &View, own: &View) -> View {
        let mut all = View::default();
        let is_news = |slot| view.is_past(slot) && !own.is_past(slot);
        let writes = self.writes.iter().filter(|it| it.is_volatile() && is_news(it.slot));
        writes.for_each(|it| all.join(&it.carried));
        all
    }

    /// The positions of the writes that come after some of the `overtaken`, and are news to a view.
    fn following(&self, overtaken: &Slots, own: &View) -> impl Iterator<Item = usize> {
        let follows = |it: &Write| {
            it.carried.before.intersects(overtaken) && !it.is_first && !own.is_past(it.slot)
        };
        self.writes.iter().enumerate().filter(move |it| follows(it.1)).map(|it| it.0)
    }

    /// Whether an access can come after the `earlier` writes and before another. It may read the
    /// one at a position, and it may write.
    fn admits(&self, earlier: &Slots, source: Option<usize>, writes: bool, later: Slot) -> bool {
        let (mut trial, mut earlier) = (self.clone(), earlier.clone());
        if let Some(source) = source {
            let Write { slot, earlier: before, .. } = &mut trial.writes[source];
            before.join(&earlier);
            before.remove(*slot);
        }
        if writes {
            let slot = self.slots().iter().max().map_or(0, |it| it + 1);
            trial.insert(Write { slot, earlier: earlier.clone(), ..Write::default() }, source);
            earlier.insert(slot);
        }
        let position = trial.position(later);
        trial.writes[position].earlier.join(&earlier);
        trial.close();
        trial.writes.iter().all(|it| !it.earlier.contains(it.slot))
    }
}
