//! The strategies that share one worker, and whose time slice it is.

use std::sync::Arc;

use crate::budget::Budget;
use crate::model::Model;
use crate::strategy::Strategy;

/// The leader's work before any auxiliary begins. Most small programs end within it.
const HEAD_START: u64 = 10_000_000;

/// At first the auxiliaries together get this much work for each 100 of the leader. Their work can
/// take twice as long, since they jump about.
const FIRST_PERCENT: u64 = 40;

/// Most bugs that auxiliaries find, they find early. So once they have had this much, their work
/// grows only with the square root of the leader's.
const FULL_SHARE_UNTIL: u64 = 150_000_000;

/// They never get less than this, since in a vast space they are the only hope.
const LAST_PERCENT: u64 = 5;

/// With several workers, each auxiliary gets this much as fast as the leader gets its own. That
/// finds many bugs within seconds, and is little against a proof that needs all cores.
const OPENING_BURST: u64 = 50_000_000;

/// Strategies that share a search. The end of the leader is the end of the search, and the
/// auxiliary members look for a quick fault.
pub struct Portfolio<M: Model> {
    /// The leader comes first, if there is one.
    members: Vec<Member<M>>,
    has_leader: bool,
    /// The work that auxiliaries, past and present, have done instead of the leader.
    auxiliary_work: u64,
    has_other_workers: bool,
}

pub struct Member<M: Model> {
    name: Arc<str>,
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

impl<M: Model> Portfolio<M> {
    /// Auxiliaries get equal shares of work, and among equals the earlier goes first.
    pub fn new(leader: Option<Member<M>>, auxiliaries: Vec<Member<M>>) -> Self {
        Self {
            has_leader: leader.is_some(),
            members: leader.into_iter().chain(auxiliaries).collect(),
            auxiliary_work: 0,
            has_other_workers: false,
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

    /// The member whose time slice it is.
    pub(super) fn next(&self) -> Option<usize> {
        if self.has_leader && self.auxiliary_work >= self.quota() {
            return Some(0);
        }
        self.next_auxiliary().or(self.has_leader.then_some(0))
    }

    fn quota(&self) -> u64 {
        let (leader, auxiliaries) = (self.members[0].work, self.members.len() as u64 - 1);
        let burst =
            if self.has_other_workers { leader.min(auxiliaries * OPENING_BURST) } else { 0 };
        quota(leader).max(burst)
    }

    pub(super) fn next_auxiliary(&self) -> Option<usize> {
        let auxiliaries = self.members.iter().enumerate().skip(self.has_leader.into());
        let awake = auxiliaries.filter(|(_, auxiliary)| !auxiliary.is_resting);
        awake.min_by_key(|(_, auxiliary)| auxiliary.work).map(|(index, _)| index)
    }

    /// Work is free if the leader had none to do.
    pub(super) fn charge(&mut self, index: usize, work: u64, is_free: bool) {
        self.members[index].work += work;
        if !is_free && !self.is_led_by(index) {
            self.auxiliary_work += work;
        }
    }

    /// Portfolios for up to so many further workers, for the rest of the pass. Each has a fork of
    /// the leader and some of the auxiliaries. If the leader cannot fork, they take all the
    /// auxiliaries.
    pub(super) fn split(&mut self, helpers: usize, budget: &Budget) -> Vec<Self> {
        self.has_other_workers = helpers > 0;
        let mut auxiliaries = self.members.split_off(self.has_leader.into());
        let mut portfolios: Vec<_> = (0..helpers).map(|_| self.fork_leader(budget)).collect();
        let is_leader_forked = portfolios.iter().any(|portfolio| portfolio.has_leader);
        let mut receivers: Vec<_> = portfolios.iter_mut().collect();
        if is_leader_forked || !self.has_leader || helpers == 0 {
            receivers.push(self);
        }
        let count = receivers.len();
        for (position, auxiliary) in auxiliaries.drain(..).enumerate() {
            receivers[position % count].members.push(auxiliary);
        }
        portfolios.retain(|portfolio| !portfolio.members.is_empty());
        portfolios
    }

    /// Takes back the auxiliaries of a portfolio from [`Portfolio::split`].
    pub(super) fn rejoin(&mut self, other: Self) {
        self.has_other_workers = false;
        self.members.extend(other.members.into_iter().skip(other.has_leader.into()));
    }

    fn fork_leader(&mut self, budget: &Budget) -> Self {
        let leader = self.members.first_mut().and_then(|leader| {
            let strategy = leader.strategy.fork(budget)?;
            Some(Member { name: Arc::clone(&leader.name), strategy, ..*leader })
        });
        Self {
            auxiliary_work: self.auxiliary_work,
            has_other_workers: true,
            ..Self::new(leader, Vec::new())
        }
    }

    pub(super) fn rest(&mut self, index: usize) {
        self.members[index].is_resting = true;
    }

    pub(super) fn dismiss_auxiliaries_that_store(&mut self) {
        let auxiliaries = usize::from(self.has_leader)..;
        self.members
            .extract_if(auxiliaries, |auxiliary| auxiliary.strategy.stores_states())
            .for_each(drop);
    }

    pub(super) fn is_led_by(&self, index: usize) -> bool {
        self.has_leader && index == 0
    }

    pub(super) fn is_single(&self) -> bool {
        self.members.len() == 1
    }

    pub(super) fn name(&self, index: usize) -> Arc<str> {
        Arc::clone(&self.members[index].name)
    }

    pub(super) fn strategy(&mut self, index: usize) -> &mut dyn Strategy<M> {
        &mut *self.members[index].strategy
    }

    pub(super) fn memory(&self) -> usize {
        self.members.iter().map(|member| member.strategy.memory()).sum()
    }
}

/// How much work the auxiliaries of a worker may have done, once its leader has done so much.
fn quota(leader: u64) -> u64 {
    let hundredth = leader.saturating_sub(HEAD_START) / 100;
    let full = hundredth * FIRST_PERCENT;
    let tapered = full.isqrt() * FULL_SHARE_UNTIL.isqrt();
    full.min(tapered).max(hundredth * LAST_PERCENT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_share_of_the_auxiliaries_falls_but_their_work_keeps_growing() {
        let percent = |leader: u64| quota(leader) * 100 / leader;
        assert_eq!(percent(HEAD_START), 0);
        assert!(percent(100_000_000) > 30);
        assert!(percent(3_000_000_000) < 15);
        assert_eq!(percent(1 << 50), LAST_PERCENT - 1);
        assert!((24..50).all(|bits| quota(2 << bits) > quota(1 << bits) / 5 * 7));
    }
}
