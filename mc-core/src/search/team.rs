//! The strategies that share a model, and whose turn it is.

use std::rc::Rc;

use crate::{Model, Strategy};

/// The scouts together get this much work for each 100 of the leader. Their work can take twice
/// as long, since they jump about, and they must not double the cost of a proof.
const SCOUTS_PERCENT: u64 = 40;

/// The leader's work before any scout begins. Most small programs end within it.
const HEAD_START: u64 = 10_000_000;

/// A leader, whose end is the end of the search, and scouts, which look for a quick fault.
pub struct Team<M: Model> {
    /// The leader comes first, if there is one.
    members: Vec<Member<M>>,
    has_leader: bool,
    /// That of all members, past and present.
    work: u64,
}

pub struct Member<M: Model> {
    name: Rc<str>,
    strategy: Box<dyn Strategy<M>>,
    /// Over all passes.
    work: u64,
    /// It has nothing more to do in this pass.
    is_resting: bool,
}

impl<M: Model> Member<M> {
    pub fn new(name: &str, strategy: Box<dyn Strategy<M>>) -> Self {
        Self { name: name.into(), strategy, work: 0, is_resting: false }
    }
}

impl<M: Model> Team<M> {
    /// Scouts get equal shares of work, and among equals the earlier goes first.
    pub fn new(leader: Option<Member<M>>, scouts: Vec<Member<M>>) -> Self {
        Self {
            has_leader: leader.is_some(),
            members: leader.into_iter().chain(scouts).collect(),
            work: 0,
        }
    }

    /// One strategy on its own.
    pub fn of(strategy: impl Strategy<M> + 'static) -> Self {
        Self::new(Some(Member::new("the search", Box::new(strategy))), Vec::new())
    }

    pub(super) fn begin(&mut self) {
        for member in &mut self.members {
            member.is_resting = false;
            member.strategy.begin();
        }
    }

    /// The member whose turn it is.
    pub(super) fn next(&self) -> Option<usize> {
        let scouts = self.members.iter().enumerate().skip(self.has_leader.into());
        let awake = scouts.filter(|(_, scout)| !scout.is_resting);
        let scout = awake.min_by_key(|(_, scout)| scout.work).map(|(index, _)| index);
        if !self.has_leader {
            return scout;
        }
        let leader = self.members[0].work;
        let allowance = leader.saturating_sub(HEAD_START) / 100 * SCOUTS_PERCENT;
        scout.filter(|_| self.work - leader < allowance).or(Some(0))
    }

    pub(super) fn charge(&mut self, index: usize, work: u64) {
        self.members[index].work += work;
        self.work += work;
    }

    pub(super) fn rest(&mut self, index: usize) {
        self.members[index].is_resting = true;
    }

    pub(super) fn dismiss_scouts(&mut self) {
        self.members.truncate(self.has_leader.into());
    }

    pub(super) fn dismiss_scouts_that_store(&mut self) {
        let scouts = usize::from(self.has_leader)..;
        self.members.extract_if(scouts, |scout| scout.strategy.stores_states()).for_each(drop);
    }

    pub(super) fn has_leader(&self) -> bool {
        self.has_leader
    }

    pub(super) fn is_led_by(&self, index: usize) -> bool {
        self.has_leader && index == 0
    }

    pub(super) fn is_single(&self) -> bool {
        self.members.len() == 1
    }

    pub(super) fn name(&self, index: usize) -> Rc<str> {
        Rc::clone(&self.members[index].name)
    }

    pub(super) fn strategy(&mut self, index: usize) -> &mut dyn Strategy<M> {
        &mut *self.members[index].strategy
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    pub(super) fn memory(&self) -> usize {
        self.members.iter().map(|member| member.strategy.memory()).sum()
    }
}
