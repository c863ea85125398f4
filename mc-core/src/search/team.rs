//! The strategies that share one worker, and whose turn it is.

use std::sync::Arc;

use crate::{Budget, Model, Strategy};

/// The leader's work before any scout begins. Most small programs end within it.
const HEAD_START: u64 = 10_000_000;

/// At first the scouts together get this much work for each 100 of the leader. Their work can take
/// twice as long, since they jump about.
const FIRST_PERCENT: u64 = 40;

/// Most bugs that scouts find, they find early. So once they have had this much, their work grows
/// only with the square root of the leader's.
const FULL_SHARE_UNTIL: u64 = 150_000_000;

/// They never get less than this, since in a vast space they are the only hope.
const LAST_PERCENT: u64 = 5;

/// With several workers, each scout gets this much as fast as the leader gets its own. That finds
/// many bugs within seconds, and is little against a proof that needs all cores.
const OPENING_BURST: u64 = 50_000_000;

/// A leader, whose end is the end of the search, and scouts, which look for a quick fault.
pub struct Team<M: Model> {
    /// The leader comes first, if there is one.
    members: Vec<Member<M>>,
    has_leader: bool,
    /// The work that scouts, past and present, have done instead of the leader.
    scouting: u64,
    has_company: bool,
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

impl<M: Model> Team<M> {
    /// Scouts get equal shares of work, and among equals the earlier goes first.
    pub fn new(leader: Option<Member<M>>, scouts: Vec<Member<M>>) -> Self {
        Self {
            has_leader: leader.is_some(),
            members: leader.into_iter().chain(scouts).collect(),
            scouting: 0,
            has_company: false,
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
        if self.has_leader && self.scouting >= self.allowance() {
            return Some(0);
        }
        self.next_scout().or(self.has_leader.then_some(0))
    }

    fn allowance(&self) -> u64 {
        let (leader, scouts) = (self.members[0].work, self.members.len() as u64 - 1);
        let burst = if self.has_company { leader.min(scouts * OPENING_BURST) } else { 0 };
        allowance(leader).max(burst)
    }

    pub(super) fn next_scout(&self) -> Option<usize> {
        let scouts = self.members.iter().enumerate().skip(self.has_leader.into());
        let awake = scouts.filter(|(_, scout)| !scout.is_resting);
        awake.min_by_key(|(_, scout)| scout.work).map(|(index, _)| index)
    }

    /// Work is free if the leader had none to do.
    pub(super) fn charge(&mut self, index: usize, work: u64, is_free: bool) {
        self.members[index].work += work;
        if !is_free && !self.is_led_by(index) {
            self.scouting += work;
        }
    }

    /// Teams for up to so many further workers, for the rest of the pass. Each has a fork of the
    /// leader and some of the scouts. If the leader cannot fork, they take all the scouts.
    pub(super) fn split(&mut self, helpers: usize, budget: &Budget) -> Vec<Self> {
        self.has_company = helpers > 0;
        let mut scouts = self.members.split_off(self.has_leader.into());
        let mut teams: Vec<_> = (0..helpers).map(|_| self.fork_leader(budget)).collect();
        let is_leader_forked = teams.iter().any(|team| team.has_leader);
        let mut hands: Vec<_> = teams.iter_mut().collect();
        if is_leader_forked || !self.has_leader || helpers == 0 {
            hands.push(self);
        }
        let count = hands.len();
        for (position, scout) in scouts.drain(..).enumerate() {
            hands[position % count].members.push(scout);
        }
        teams.retain(|team| !team.members.is_empty());
        teams
    }

    /// Takes back the scouts of a team from [`Team::split`].
    pub(super) fn rejoin(&mut self, other: Self) {
        self.has_company = false;
        self.members.extend(other.members.into_iter().skip(other.has_leader.into()));
    }

    fn fork_leader(&mut self, budget: &Budget) -> Self {
        let leader = self.members.first_mut().and_then(|leader| {
            let strategy = leader.strategy.fork(budget)?;
            Some(Member { name: Arc::clone(&leader.name), strategy, ..*leader })
        });
        Self { scouting: self.scouting, has_company: true, ..Self::new(leader, Vec::new()) }
    }

    pub(super) fn rest(&mut self, index: usize) {
        self.members[index].is_resting = true;
    }

    pub(super) fn dismiss_scouts_that_store(&mut self) {
        let scouts = usize::from(self.has_leader)..;
        self.members.extract_if(scouts, |scout| scout.strategy.stores_states()).for_each(drop);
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

/// How much work the scouts of a worker may have done, once its leader has done so much.
fn allowance(leader: u64) -> u64 {
    let hundredth = leader.saturating_sub(HEAD_START) / 100;
    let full = hundredth * FIRST_PERCENT;
    let tapered = full.isqrt() * FULL_SHARE_UNTIL.isqrt();
    full.min(tapered).max(hundredth * LAST_PERCENT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_share_of_the_scouts_falls_but_their_work_keeps_growing() {
        let percent = |leader: u64| allowance(leader) * 100 / leader;
        assert_eq!(percent(HEAD_START), 0);
        assert!(percent(100_000_000) > 30);
        assert!(percent(3_000_000_000) < 15);
        assert_eq!(percent(1 << 50), LAST_PERCENT - 1);
        assert!((24..50).all(|bits| allowance(2 << bits) > allowance(1 << bits) / 5 * 7));
    }
}
