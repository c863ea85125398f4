//! Which writes a read may see.
//!
//! A variable that may be read out of order keeps its writes in a [`History`]. Each thread, lock and
//! write has a [`View`] of all histories, and synchronising joins one view into another. A read may
//! see any write that its thread's view does not hide. That is the promise-free part of the
//! promising semantics (Kang et al., POPL 2017), with Java's plain reads, which leave no mark.

mod canonical;
mod history;
mod view;

pub use history::MAX_WRITES;
use history::{History, Write};
use smallvec::SmallVec;
use view::{Slot, Slots, View};

use crate::step::{Access, Address, Flow, Global, Holder, Order, Part, Role, Variable};

const FENCES: Holder = Holder::Global(Global::Fences);

/// The part of a state that a sequentially consistent execution lacks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Views {
    /// By variable.
    histories: Vec<History>,
    /// By holder. Those that know nothing are left out.
    views: Vec<(Holder, View)>,
    /// The slots below this have been handed out, and so many were in use at the last count.
    slots: Slot,
    counted: Slot,
    /// The objects that were locked while only one thread could reach them.
    pub locked_early: Vec<Address>,
    /// A weak compare-and-set has failed for no reason.
    pub has_failed_weakly: bool,
}

/// The writes that a read may see.
pub struct Choices {
    /// Each with its position in the history. The first is the latest.
    pub values: SmallVec<[(u64, usize); MAX_WRITES]>,
    /// The one that the read may see every time, however often it is repeated.
    pub lasting: usize,
}

impl Choices {
    /// Leaves out the writes that come before one which the thread's plain reads have seen already.
    /// Says whether there were any.
    pub fn keep_coherent(&mut self) -> bool {
        let (count, lasting) = (self.values.len(), self.values[self.lasting]);
        let latest = self.values[0];
        self.values.retain(|it| it.1 >= lasting.1 || *it == latest);
        self.lasting = self.values.iter().take_while(|&&it| it != lasting).count();
        self.values.len() < count
    }
}

impl Views {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.histories.is_empty() && self.locked_early.is_empty() && !self.has_failed_weakly
    }

    pub fn apply(&mut self, flow: Flow) {
        if self.histories.is_empty() {
            return;
        }
        match flow {
            Flow::Pass(from, to) => {
                if let Some(view) = self.view(from).cloned() {
                    self.join(to, &view);
                }
            }
            Flow::Gather(object, to) => {
                let first =
                    self.views.partition_point(|it| it.0 < Holder::Object(object, Part::Monitor));
                let parts = self.views[first..].iter().take_while(|it| it.0.is_part_of(object));
                let parts = parts.filter(|it| it.0 != Holder::Object(object, Part::Finals));
                let latest = self.histories_of(object).iter().map(|it| &it.latest().carried);
                let mut all = View::default();
                parts.map(|it| &it.1).chain(latest).for_each(|view| all.join(view));
                self.join(to, &all);
            }
            Flow::Clear(holder) => drop(self.take(holder)),
            Flow::Settle(object) => {
                for variable in
                    Vec::from_iter(self.histories_of(object).iter().map(|it| it.variable))
                {
                    self.settle(variable);
                }
            }
        }
    }

    /// Whether a holder knows of any write.
    pub fn knows_any(&self, holder: Holder) -> bool {
        self.view(holder).is_some()
    }

    /// Whether a thread's plain read of some variable of an object could see more than one write.
    pub fn may_be_stale(&self, thread: u16, object: Address) -> bool {
        let view = self.view(Holder::thread(thread));
        let is_visible = |write: &&Write| view.is_none_or(|it| !it.hidden.contains(write.slot));
        self.histories_of(object).iter().any(|it| it.writes.iter().filter(is_visible).count() > 1)
    }

    /// [`Flow::Pass`], for the writes to some variables only.
    pub fn pass_some(&mut self, from: Holder, to: Holder, is_wanted: impl Fn(Variable) -> bool) {
        let Some(mut view) = self.view(from).cloned() else { return };
        let wanted = self.histories.iter().filter(|it| is_wanted(it.variable));
        view.keep(&wanted.flat_map(|it| &it.writes).map(|it| it.slot).collect());
        self.join(to, &view);
    }

    /// After a fence, the thread's plain reads cannot go on seeing what has been replaced by now.
    pub fn refresh(&mut self, thread: u16) {
        let known = self.histories.iter().map(|it| it.latest().slot).collect();
        let cached = Holder::Thread(thread, Role::Cached);
        self.take(cached);
        self.join(cached, &View { known, hidden: Slots::default() });
    }

    /// Forgets the writes to a variable but the latest, which every thread then sees.
    pub fn settle(&mut self, variable: Variable) {
        if let Ok(index) = self.find(variable) {
            let history = self.histories.remove(index);
            self.join(Holder::latest(variable), &history.latest().carried);
        }
    }

    /// What memory should hold, if the variable has a history.
    #[inline]
    pub fn latest(&self, variable: Variable) -> Option<u64> {
        self.find(variable).ok().map(|it| self.histories[it].latest().value)
    }

    /// `None` if the read can only see the latest write. `replaces` says whether it is an update that
    /// would write if it saw a value. Without `has_fences`, plain reads of one value are all alike.
    pub fn choices(
        &self,
        thread: u16,
        access: &Access,
        replaces: impl Fn(u64) -> bool,
        has_fences: bool,
    ) -> Option<Choices> {
        let history = &self.histories[self.find(access.variable()).ok()?];
        let view = self.view_for(thread, access);
        let is_plain = access.order == Order::Plain;
        let mut values = SmallVec::<[(u64, usize); MAX_WRITES]>::new();
        for (position, write) in history.writes.iter().enumerate().rev() {
            if view.hidden.contains(write.slot) || write.is_updated && replaces(write.value) {
                continue;
            }
            match values.iter_mut().find(|it| it.0 == write.value) {
                Some(alike) if is_plain && !has_fences => alike.1 = position,
                _ => values.push((write.value, position)),
            }
        }
        if values.len() < 2 {
            return None;
        }
        let cached = self.view(Holder::Thread(thread, Role::Cached));
        let is_cached = |it: &(u64, usize)| {
            cached.is_some_and(|cached| cached.known.contains(history.writes[it.1].slot))
        };
        let oldest = (0..values.len()).min_by_key(|&it| values[it].1);
        let lasting = values.iter().position(is_cached).or(oldest).filter(|_| is_plain);
        Some(Choices { values, lasting: lasting.unwrap_or(0) })
    }

    /// Makes the read of an access, with one of its [`Views::choices`] or else of the latest write.
    /// Returns the position that this write has afterwards.
    pub fn read(
        &mut self,
        thread: u16,
        access: &Access,
        chosen: Option<(&Choices, usize)>,
        has_fences: bool,
    ) -> Option<usize> {
        let (variable, current) = (access.variable(), Holder::thread(thread));
        if access.order == Order::Volatile && !access.is_trusted {
            self.apply(Flow::Pass(
                Holder::Object(variable.object, Part::Volatile(variable.offset)),
                current,
            ));
        }
        let Some(index) = self.find(variable).ok().filter(|_| !access.is_trusted) else {
            let flow = access.inflow(thread).filter(|_| has_fences || access.order.acquires());
            flow.into_iter().for_each(|flow| self.apply(flow));
            return None;
        };
        let last = self.histories[index].writes.len() - 1;
        let position = chosen.map_or(last, |(choices, pick)| choices.values[pick].1);
        let slot = self.histories[index].writes[position].slot;
        if access.order != Order::Plain {
            let past = self.histories[index].past(&self.view_for(thread, access));
            if self.histories[index].order(past, position) {
                self.complete_views(index);
            }
        } else if let Some((choices, pick)) = chosen.filter(|it| it.1 != it.0.lasting) {
            let is_oldest = choices.values.iter().all(|it| it.1 >= choices.values[pick].1);
            let cached = Holder::Thread(thread, Role::Cached);
            let mut view = self.take(cached);
            view.known.subtract(&self.histories[index].slots());
            view.known.join(&Slots::from_iter((!is_oldest).then_some(slot)));
            self.join(cached, &view);
        }
        let writes = &self.histories[index].writes;
        let position = writes.iter().position(|it| it.slot == slot)?;
        let (seen, mut carried) = (writes[position].seen(), writes[position].carried.clone());
        match access.order {
            Order::Plain => carried.join(&seen),
            _ => self.join(current, &seen),
        }
        if access.order == Order::Volatile {
            self.join(FENCES, &seen);
        }
        if access.order.acquires() {
            self.join(current, &carried);
        } else if has_fences {
            self.join(Holder::Thread(thread, Role::Pending), &carried);
        }
        Some(position)
    }

    /// Makes the write of an access that every thread is taken to see at once.
    pub fn overwrite(&mut self, thread: u16, access: &Access) {
        self.settle(access.variable());
        access.outflows(thread).into_iter().for_each(|flow| self.apply(flow));
    }

    /// Begins a history with the value that memory holds, unless there is one.
    pub fn begin_history(&mut self, variable: Variable, value: u64, holds_references: bool) {
        let Err(index) = self.find(variable) else { return };
        if self.histories.is_empty() {
            (self.views, self.slots, self.counted) = Default::default();
        }
        let (slot, carried) = (self.new_slot(), self.take(Holder::latest(variable)));
        let writes = vec![Write { value, slot, carried, is_first: true, ..Write::default() }];
        self.histories.insert(index, History { variable, holds_references, writes });
    }

    /// Adds the write of an access to a history. An update has read the write at `source`. Says
    /// whether a write that some of the `living` threads could still read has had to go.
    pub fn write(
        &mut self,
        thread: u16,
        access: &Access,
        (value, source): (u64, Option<usize>),
        living: &[u16],
    ) -> bool {
        let (variable, current) = (access.variable(), Holder::thread(thread));
        let (index, slot) = (self.find(variable).expect("its history has begun"), self.new_slot());
        let mut earlier = self.histories[index].past(&self.view_for(thread, access));
        let history = &mut self.histories[index];
        let position = source.map_or(history.writes.len(), |it| it + 1);
        let mut carried = View::default();
        if let Some(source) = source.map(|it| &mut history.writes[it]) {
            source.is_updated = true;
            earlier.insert(source.slot);
            carried.join(&source.carried);
        }
        history.writes.insert(position, Write { value, slot, earlier, ..Write::default() });
        history.close();
        let (seen, is_last) =
            (history.writes[position].seen(), position + 1 == history.writes.len());
        self.join(current, &seen);
        let role = if access.order.releases() { Role::Current } else { Role::Fenced };
        self.view(Holder::Thread(thread, role)).into_iter().for_each(|view| carried.join(view));
        self.histories[index].writes[position].carried = carried;
        if access.order == Order::Volatile {
            self.join(FENCES, &seen);
            self.apply(Flow::Pass(
                current,
                Holder::Object(variable.object, Part::Volatile(variable.offset)),
            ));
        }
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

    /// The objects that it mentions, or that a read may still find.
    pub fn addresses(&self) -> impl Iterator<Item = Address> {
        let holders = self.views.iter().filter_map(|it| match it.0 {
            Holder::Object(object, _) => Some(object),
            _ => None,
        });
        let values = self.references().flat_map(|(_, values)| values);
        let variables = self.histories.iter().map(|it| it.variable.object);
        holders.chain(variables).chain(values).chain(self.locked_early.iter().copied())
    }

    /// Each variable that holds references, with those that a read of it may find.
    pub fn references(&self) -> impl Iterator<Item = (Variable, impl Iterator<Item = Address>)> {
        let histories = self.histories.iter().filter(|it| it.holds_references);
        histories.map(|it| (it.variable, it.writes.iter().map(|write| write.value as Address)))
    }

    /// What a thread knows as it makes an access. Volatile ones have one order for all threads.
    fn view_for(&self, thread: u16, access: &Access) -> View {
        let mut view = self.view(Holder::thread(thread)).cloned().unwrap_or_default();
        if access.order == Order::Volatile {
            self.view(FENCES).into_iter().for_each(|fences| view.join(fences));
        }
        view
    }

    /// To be called when the order of a history has grown.
    fn complete_views(&mut self, index: usize) {
        let history = self.histories[index].clone();
        let carried = self.histories.iter_mut().flat_map(|it| &mut it.writes);
        let views =
            self.views.iter_mut().filter(|it| !matches!(it.0, Holder::Thread(_, Role::Cached)));
        for view in views.map(|it| &mut it.1).chain(carried.map(|it| &mut it.carried)) {
            history.complete(view);
        }
    }

    fn hidden_from_all(&self, living: &[u16]) -> Slots {
        let mut views = living.iter().map(|&it| self.view(Holder::thread(it)));
        let mut hidden = views.next().flatten().map_or_else(Slots::default, |it| it.hidden.clone());
        for view in views {
            match view.filter(|_| !hidden.is_empty()) {
                Some(view) => hidden.keep(&view.hidden),
                None => return Slots::default(),
            }
        }
        hidden
    }

    fn view(&self, holder: Holder) -> Option<&View> {
        if let Holder::Object(object, Part::Latest(offset)) = holder
            && let Ok(index) = self.find(Variable { object, offset })
        {
            return Some(&self.histories[index].latest().carried);
        }
        self.views.binary_search_by_key(&holder, |it| it.0).ok().map(|it| &self.views[it].1)
    }

    fn join(&mut self, holder: Holder, view: &View) {
        match self.views.binary_search_by_key(&holder, |it| it.0) {
            Ok(index) => self.views[index].1.join(view),
            Err(_) if view.is_empty() => {}
            Err(index) => self.views.insert(index, (holder, view.clone())),
        }
    }

    fn take(&mut self, holder: Holder) -> View {
        let index = self.views.binary_search_by_key(&holder, |it| it.0);
        index.map_or_else(|_| View::default(), |it| self.views.remove(it).1)
    }

    #[inline]
    fn find(&self, variable: Variable) -> Result<usize, usize> {
        self.histories.binary_search_by_key(&variable, |it| it.variable)
    }

    fn histories_of(&self, object: Address) -> &[History] {
        let rest =
            &self.histories[self.histories.partition_point(|it| it.variable.object < object)..];
        &rest[..rest.partition_point(|it| it.variable.object == object)]
    }

    fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }
}

impl Write {
    /// What a thread knows from having made this write, or seen it.
    fn seen(&self) -> View {
        View { known: Slots::from_iter([self.slot]), hidden: self.earlier.clone() }
    }
}
