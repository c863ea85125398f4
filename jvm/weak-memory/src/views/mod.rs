//! Which writes a read may see.
//!
//! A variable that may be read out of order keeps its writes in a [`History`]. Each thread, lock and
//! write has a [`View`] of all histories, and synchronising joins one view into another. A read may
//! see any write that its thread's view does not hide. That is the promise-free part of the
//! promising semantics (Kang et al., POPL 2017), with Java's plain reads, which leave no mark.

mod accesses;
mod canonical;
mod history;
mod overtaking;
mod view;

pub use accesses::{Choice, Choices};
pub use history::MAX_WRITES;
use history::{History, Write};
use view::{Slot, Slots, View};

use crate::step::{Access, Address, Flow, Global, Holder, Part, Role, Variable};

const FENCES: Holder = Holder::Global(Global::Fences);
const VOLATILES: Holder = Holder::Global(Global::Volatiles);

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
    /// The objects that a race has led to before their constructors had ended.
    pub escaped: Vec<Address>,
    /// The threads in which a weak compare-and-set has failed for no reason.
    pub failed_weakly: Vec<Address>,
}

impl Views {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.histories.is_empty() && self.escaped.is_empty() && self.failed_weakly.is_empty()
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

    /// Whether a holder knows of any write that another does not.
    pub fn knows_more(&self, holder: Holder, than: Holder) -> bool {
        self.view(holder).is_some_and(|view| !self.view(than).is_some_and(|it| it.includes(view)))
    }

    /// Whether a thread's plain read of some variable of an object could see more than one write.
    pub fn may_be_stale(&self, thread: u16, object: Address) -> bool {
        let view = self.view(Holder::thread(thread));
        let is_visible = |write: &&Write| view.is_none_or(|it| !it.hidden.contains(write.slot));
        self.histories_of(object).iter().any(|it| it.writes.iter().filter(is_visible).count() > 1)
    }

    /// Whether some bytes of an access to an array have a history as part of another value.
    pub fn has_other_width(&self, access: &Access) -> bool {
        let mut bytes = self
            .histories_of(access.object)
            .iter()
            .map(|it| it.variable.offset..it.variable.offset + it.size);
        bytes.any(|it| {
            it.start < access.end && access.start < it.end && it != (access.start..access.end)
        })
    }

    /// [`Flow::Pass`], for the writes to some variables only.
    pub fn pass_some(&mut self, from: Holder, to: Holder, is_wanted: impl Fn(Variable) -> bool) {
        if let Some(view) = self.view(from).cloned() {
            self.join_some(to, view, is_wanted);
        }
    }

    fn join_some(&mut self, to: Holder, mut view: View, is_wanted: impl Fn(Variable) -> bool) {
        let wanted = self.histories.iter().filter(|it| is_wanted(it.variable));
        view.keep(&wanted.flat_map(|it| &it.writes).map(|it| it.slot).collect());
        self.join(to, &view);
    }

    /// After a fence, the thread's plain reads cannot go on seeing what has been replaced by now.
    pub fn refresh(&mut self, thread: u16) {
        let known = self.histories.iter().map(|it| it.latest().slot).collect();
        let cached = Holder::Thread(thread, Role::Cached);
        self.take(cached);
        self.join(cached, &View { known, ..View::default() });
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

    /// Begins a history with the value that memory holds, unless there is one.
    pub fn begin_history(&mut self, write: &Access, value: u64, holds_references: bool) {
        let (variable, size) = (write.variable(), write.end - write.start);
        let Err(index) = self.find(variable) else { return };
        if self.histories.is_empty() {
            (self.views, self.slots, self.counted) = Default::default();
        }
        let (slot, carried) = (self.new_slot(), self.take(Holder::latest(variable)));
        let writes = vec![Write { value, slot, carried, is_first: true, ..Write::default() }];
        self.histories.insert(index, History { variable, size, holds_references, writes });
    }

    /// The objects that it mentions, or that a read may still find.
    pub fn addresses(&self) -> impl Iterator<Item = Address> {
        let holders = self.views.iter().filter_map(|it| match it.0 {
            Holder::Object(object, _) => Some(object),
            _ => None,
        });
        let values = self.references().flat_map(|(_, values)| values);
        let variables = self.histories.iter().map(|it| it.variable.object);
        let marked = self.escaped.iter().chain(&self.failed_weakly);
        holders.chain(variables).chain(values).chain(marked.copied())
    }

    /// Each variable that holds references, with those that a read of it may find.
    pub fn references(&self) -> impl Iterator<Item = (Variable, impl Iterator<Item = Address>)> {
        let histories = self.histories.iter().filter(|it| it.holds_references);
        histories.map(|it| (it.variable, it.writes.iter().map(|write| write.value as Address)))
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
