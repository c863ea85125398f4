//! What a read may see, and what a read or a write does to the views.

use smallvec::SmallVec;

use super::history::{MAX_WRITES, Write};
use super::view::{Slot, Slots, View};
use super::{FENCES, VOLATILES, Views};
use crate::step::{Access, Flow, Holder, Order, Part, Role, Variable};

/// The writes that an access may see, or come after.
pub struct Choices {
    /// The first is the latest.
    pub all: SmallVec<[Choice; MAX_WRITES]>,
    /// The one that a read may see every time, however often it is repeated.
    pub lasting: usize,
    /// What the access sees can decide what another may.
    pub is_binding: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Choice {
    pub value: u64,
    /// In the history.
    pub(super) position: usize,
    /// The first of the writes that a volatile access comes before, although they have run.
    pub(super) overtaken: Option<Slot>,
}

impl Choice {
    pub fn overtakes(self) -> bool {
        self.overtaken.is_some()
    }
}

impl Choices {
    /// Leaves out the writes that come before one which the thread's plain reads have seen already.
    /// Says whether there were any.
    pub fn keep_coherent(&mut self) -> bool {
        let (count, lasting, latest) = (self.all.len(), self.all[self.lasting], self.all[0]);
        self.all.retain(|it| it.position >= lasting.position || *it == latest);
        self.lasting = self.all.iter().take_while(|&&it| it != lasting).count();
        self.all.len() < count
    }
}

impl Views {
    /// `None` if the access can only see the latest write, or come after that. `replaces` says whether
    /// it would write if it saw a value. Without `has_fences`, plain reads of one value are all alike.
    pub fn choices(
        &self,
        thread: u16,
        access: &Access,
        replaces: impl Fn(u64) -> bool,
        has_fences: bool,
    ) -> Option<Choices> {
        let history = &self.histories[self.find(access.variable()).ok()?];
        let (view, is_plain) = (self.view_for(thread, access, None), access.order == Order::Plain);
        let (mut all, mut known) = (SmallVec::<[Choice; MAX_WRITES]>::new(), 0);
        let count = if access.reads { usize::MAX } else { 1 };
        for (position, write) in history.writes.iter().enumerate().rev().take(count) {
            if view.hidden.contains(write.slot) || write.is_updated && replaces(write.value) {
                continue;
            }
            known += usize::from(view.known.contains(write.slot));
            match all.iter_mut().find(|it| it.value == write.value) {
                Some(alike) if is_plain && !has_fences => alike.position = position,
                _ => all.push(Choice { value: write.value, position, overtaken: None }),
            }
        }
        if access.order == Order::Volatile {
            all.extend(self.overtaking_choices(thread, access, history, replaces));
        }
        if all.len() < 2 {
            return None;
        }
        let cached = self.view(Holder::Thread(thread, Role::Cached));
        let is_cached = |it: &Choice| {
            cached.is_some_and(|cached| cached.known.contains(history.writes[it.position].slot))
        };
        let oldest = (0..all.len()).min_by_key(|&it| all[it].position);
        let lasting = all.iter().position(is_cached).or(oldest).filter(|_| is_plain);
        Some(Choices { all, lasting: lasting.unwrap_or(0), is_binding: !is_plain || known > 1 })
    }

    /// Makes the read of an access, with one of its [`Views::choices`] or else of the latest write.
    /// Returns that choice as it is afterwards.
    pub fn read(
        &mut self,
        thread: u16,
        access: &Access,
        chosen: Option<(&Choices, usize)>,
        has_fences: bool,
    ) -> Option<Choice> {
        let (variable, current) = (access.variable(), Holder::thread(thread));
        let overtaken = chosen.and_then(|(choices, pick)| choices.all[pick].overtaken);
        self.take_place(thread, access);
        if access.order == Order::Volatile && !access.is_trusted && overtaken.is_none() {
            self.apply(Flow::Pass(volatile_writes(variable), current));
        }
        let Some(index) = self.find(variable).ok().filter(|_| !access.is_trusted) else {
            let flow = access.inflow(thread).filter(|_| has_fences || access.order.acquires());
            flow.into_iter().for_each(|flow| self.apply(flow));
            self.join(current, &self.order_of(Holder::latest(variable)).causes());
            self.leave_place(thread, access, false);
            return None;
        };
        let last = self.histories[index].writes.len() - 1;
        let position = chosen.map_or(last, |(choices, pick)| choices.all[pick].position);
        if let Some(chosen) = chosen.filter(|_| access.order == Order::Plain) {
            self.cache(thread, index, chosen);
        }
        let view = self.view_for(thread, access, overtaken);
        if overtaken.is_some() {
            let history = &self.histories[index];
            let seen = history.writes[position].seen();
            self.join(current, &history.carried_by_volatile(&seen, &self.own_view(thread)));
        }
        let history = &mut self.histories[index];
        let slot = history.writes[position].slot;
        // No compiler can have kept an earlier value for a read of what happens before it.
        let is_coherent = access.order != Order::Plain || history.is_surely_known(position, &view);
        if is_coherent && history.order(history.past(&view), position) {
            self.complete_views(index);
        }
        let position = self.histories[index].position(slot);
        let write = &self.histories[index].writes[position];
        let (value, seen, mut carried) = (write.value, write.seen(), write.carried.clone());
        match access.order {
            Order::Plain => carried.join(&seen),
            _ => self.join(current, &seen),
        }
        if access.order.acquires() {
            self.join(current, &carried);
        } else {
            self.join(current, &carried.causes());
            if has_fences {
                self.join(Holder::Thread(thread, Role::Pending), &carried);
            }
        }
        if access.order == Order::Volatile {
            self.pass_volatile(thread, index, slot, overtaken);
        }
        let history = &self.histories[index];
        let (position, passed) =
            (history.position(slot), overtaken.map(|it| history.and_later(it)));
        let is_passed = |it: &Write| passed.as_ref().is_some_and(|passed| passed.contains(it.slot));
        let has_missed = !history.writes[position + 1..].iter().all(is_passed);
        self.leave_place(thread, access, has_missed);
        Some(Choice { value, position, overtaken })
    }

    /// Whether [`Views::follow_reference`] can tell the thread anything.
    pub fn is_behind_fence(&self, thread: u16, variable: Variable, chosen: Option<Choice>) -> bool {
        self.fenced_write(thread, variable, chosen).is_some()
    }

    /// To be called before [`Views::read`] of a reference, with the variables that it `leads_to`. No
    /// processor reads those before the reference, so a fence before its write needs none after this.
    pub fn follow_reference(
        &mut self,
        thread: u16,
        variable: Variable,
        chosen: Option<Choice>,
        leads_to: impl Fn(Variable) -> bool,
    ) {
        if let Some(write) = self.fenced_write(thread, variable, chosen) {
            let View { known, hidden, .. } = write.carried.clone();
            let view = View { known, hidden, ..View::default() };
            self.join_some(Holder::thread(thread), view, leads_to);
        }
    }

    /// The write that a read sees, if it comes after a fence and is news to the thread.
    fn fenced_write(
        &self,
        thread: u16,
        variable: Variable,
        chosen: Option<Choice>,
    ) -> Option<&Write> {
        let history = &self.histories[self.find(variable).ok()?];
        let write = chosen.map_or(history.latest(), |it| &history.writes[it.position]);
        let is_known = self.view(Holder::thread(thread)).is_some_and(|it| it.is_past(write.slot));
        (write.is_fenced && !write.is_first && !is_known).then_some(write)
    }

    /// Makes the write of an access that every thread is taken to see at once.
    pub fn overwrite(&mut self, thread: u16, access: &Access) {
        let latest = Holder::latest(access.variable());
        self.settle(access.variable());
        self.take_place(thread, access);
        if access.order == Order::Volatile {
            self.join(Holder::thread(thread), &self.order_of(latest));
        }
        access.outflows(thread).into_iter().for_each(|flow| self.apply(flow));
        let order = self.order_of_write(thread, access);
        self.join(latest, &order);
    }

    /// Adds the write of an access to a history. An update has read what is `chosen`. Says whether a
    /// write that some of the `living` threads could still read has had to go.
    pub fn write(
        &mut self,
        thread: u16,
        access: &Access,
        (value, chosen): (u64, Option<Choice>),
        living: &[u16],
    ) -> bool {
        let (variable, current) = (access.variable(), Holder::thread(thread));
        let (index, slot) = (self.find(variable).expect("its history has begun"), self.new_slot());
        let source = chosen.filter(|_| access.reads).map(|it| it.position);
        let overtaken = chosen.and_then(|it| it.overtaken);
        let view = self.view_for(thread, access, overtaken);
        self.take_place(thread, access);
        if access.order == Order::Volatile {
            let earlier = match overtaken {
                Some(_) => self.histories[index].carried_by_volatile(&view, &self.own_view(thread)),
                None => self.order_of(volatile_writes(variable)),
            };
            self.join(current, &earlier.order());
        }
        let mut carried = self.order_of_write(thread, access);
        let history = &mut self.histories[index];
        source.into_iter().for_each(|it| carried.join(&history.writes[it].carried));
        let (earlier, may_be_overtaken) = (history.past(&view), access.may_be_overtaken);
        history
            .insert(Write { value, slot, earlier, may_be_overtaken, ..Write::default() }, source);
        history.close();
        let (seen, is_last) =
            (history.writes[history.position(slot)].seen(), history.latest().slot == slot);
        self.join(current, &seen);
        if access.order == Order::Volatile {
            self.pass_volatile(thread, index, slot, overtaken);
            self.apply(Flow::Pass(current, volatile_writes(variable)));
        }
        let role = if access.order.releases() { Role::Current } else { Role::Fenced };
        self.view(Holder::Thread(thread, role)).into_iter().for_each(|view| carried.join(view));
        let position = self.histories[index].position(slot);
        let write = &mut self.histories[index].writes[position];
        write.is_fenced = role == Role::Fenced;
        write.carried = carried;
        if !is_last {
            self.complete_views(index);
        }
        let hidden = self.hidden_from_all(living);
        self.histories[index].writes.retain(|it| !hidden.contains(it.slot));
        let is_shortened = self.histories[index].shorten();
        if self.slots > 2 * self.counted.max(64) {
            self.tidy(living);
        }
        is_shortened
    }

    /// What a thread knows as it makes an access. Volatile ones have one order for all threads, in
    /// which this one comes last, unless it has `overtaken` a write.
    pub(super) fn view_for(&self, thread: u16, access: &Access, overtaken: Option<Slot>) -> View {
        let mut view = View::default();
        if access.order == Order::Volatile {
            [FENCES, VOLATILES]
                .into_iter()
                .filter_map(|it| self.view(it))
                .for_each(|it| view.join(it));
        }
        if let (Some(slot), Ok(index)) = (overtaken, self.find(access.variable())) {
            self.histories[index].take_back(&self.histories[index].and_later(slot), &mut view);
        }
        self.view(Holder::thread(thread)).into_iter().for_each(|own| view.join(own));
        view
    }

    /// For a volatile access that has made or seen a write of a history.
    fn pass_volatile(&mut self, thread: u16, index: usize, slot: Slot, overtaken: Option<Slot>) {
        let history = &self.histories[index];
        let seen = history.writes[history.position(slot)].seen();
        self.join(Holder::thread(thread), &history.order_after(&seen));
        if let Some(overtaken) = overtaken {
            let history = &mut self.histories[index];
            history.order(Slots::from_iter([slot]), history.position(overtaken));
            self.complete_views(index);
            self.precede(thread, &self.histories[index].and_later(overtaken));
        }
        self.join(VOLATILES, &seen);
    }

    /// Notes which write of a history a thread's plain reads may go on seeing.
    fn cache(&mut self, thread: u16, index: usize, (choices, pick): (&Choices, usize)) {
        if pick == choices.lasting {
            return;
        }
        let (position, cached) = (choices.all[pick].position, Holder::Thread(thread, Role::Cached));
        let is_oldest = choices.all.iter().all(|it| it.position >= position);
        let mut view = self.take(cached);
        let history = &self.histories[index];
        view.known.subtract(&history.slots());
        view.known.join(&Slots::from_iter((!is_oldest).then_some(history.writes[position].slot)));
        self.join(cached, &view);
    }

    /// To be called when the order of a history has grown.
    pub(super) fn complete_views(&mut self, index: usize) {
        let history = self.histories[index].clone();
        let carried = self.histories.iter_mut().flat_map(|it| &mut it.writes);
        let views =
            self.views.iter_mut().filter(|it| !matches!(it.0, Holder::Thread(_, Role::Cached)));
        for view in views.map(|it| &mut it.1).chain(carried.map(|it| &mut it.carried)) {
            history.complete(view);
        }
    }
}

fn volatile_writes(variable: Variable) -> Holder {
    Holder::Object(variable.object, Part::Volatile(variable.offset))
}
