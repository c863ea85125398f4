//! The strategies that share one worker, and whose time slice it is.

use std::sync::Arc;

use crate::budget::Budget;
use crate::model::Model;
use crate::strategy::{Demand, Strategy};

/// The sampler's place among the members.
const SAMPLER: usize = 1;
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

/// The sampler's work before the leader begins, if no execution ends sooner.
const SAMPLERS_OPENING: u64 = 4_000_000;
/// The sampler's work for each 100 of the leader: beside a likely proof, and beside a hopeless one.
const SAMPLERS_PERCENT: [u64; 2] = [10, 600];
/// Beyond this much work of the leader's, a proof is no longer a small one.
const SMALL_PROOF: u64 = 300_000_000;

/// A round seldom takes more than this many times the work of all before it.
const GROWTH_OF_A_ROUND: u64 = 24;
/// Most bugs that sampling finds, it finds within the first of these. The leader then gets up to the
/// second, unless a proof is hopeless, so that a proof of a few seconds is not made to take a minute.
const FIRST_TURNS: [u64; 2] = [100_000_000, 600_000_000];
/// During its turn, the leader's work earns the auxiliaries this many times less.
const PACE_OF_A_TURN: u64 = 4;

/// A program of which no execution has ended after this much work is taken to be endless.
const LONGEST_FIRST_EXECUTION: u64 = 1_000_000_000;

/// Strategies that share a search. The end of the leader is the end of the search, and the
/// auxiliary members look for a quick fault.
pub struct Portfolio<M: Model> {
    /// The leader comes first, if there is one.
    members: Vec<Member<M>>,
    has_leader: bool,
    /// The work that auxiliaries, past and present, have done instead of the leader.
    auxiliary_work: u64,
    /// The leader's work, as far as it has earned them any.
    earned: u64,
    /// The leader's work when it last expanded every state.
    exhausted_at: u64,
    has_other_workers: bool,
    /// What the sampler may still do before the leader goes on, in hundredths of work.
    samplers_credit: i64,
    /// The sampler has yet to finish its first executions.
    is_opening: bool,
}

pub struct Member<M: Model> {
    name: Arc<str>,
    strategy: Box<dyn Strategy<M>>,
    /// Over all passes.
    work: u64,
    /// It has nothing more to do in this pass.
    is_resting: bool,
    is_sampler: bool,
}

impl<M: Model> Member<M> {
    pub fn new(name: &str, strategy: Box<dyn Strategy<M>>) -> Self {
        Self { name: name.into(), strategy, work: 0, is_resting: false, is_sampler: false }
    }
}

impl<M: Model> Portfolio<M> {
    /// Auxiliaries get equal shares of work, and among equals the earlier goes first.
    pub fn new(leader: Option<Member<M>>, auxiliaries: Vec<Member<M>>) -> Self {
        Self {
            has_leader: leader.is_some(),
            members: leader.into_iter().chain(auxiliaries).collect(),
            auxiliary_work: 0,
            earned: 0,
            exhausted_at: 0,
            has_other_workers: false,
            samplers_credit: SAMPLERS_OPENING as i64 * 100,
            is_opening: true,
        }
    }

    /// Adds a member that runs whole executions. It goes first, and then gets what its
    /// [`Strategy::demand`] is worth. Each worker has a fork of it.
    pub fn with_sampler(mut self, sampler: Member<M>) -> Self {
        assert!(self.has_leader, "a sampler's share is a part of the leader's");
        self.members.insert(SAMPLER, Member { is_sampler: true, ..sampler });
        self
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
        if self
            .demand()
            .is_some_and(|it| matches!(it, Demand::Teaching) || self.samplers_credit > 0)
        {
            return Some(SAMPLER);
        }
        if self.has_leader && self.auxiliary_work >= self.quota() {
            return Some(0);
        }
        self.next_auxiliary().or(self.has_leader.then_some(0))
    }

    /// Whether the member is the sampler, and its opening is over. A slice holds thousands of a
    /// small program's executions, so it is cut short then.
    pub(super) fn has_finished_opening(&self, index: usize) -> bool {
        self.is_opening
            && self.members[index].is_sampler
            && matches!(self.demand(), Some(Demand::Hunting { .. }))
    }

    fn demand(&self) -> Option<Demand> {
        let sampler = self.members.get(SAMPLER).filter(|it| it.is_sampler && !it.is_resting)?;
        Some(sampler.strategy.demand(self.members[0].strategy.convergence()))
    }

    /// The sampler's work for each 100 of the leader's.
    fn samplers_percent(&self) -> u64 {
        let ([least, most], leader) = (SAMPLERS_PERCENT, self.members[0].work);
        match self.demand() {
            Some(Demand::FirstExecution { .. })
                if self.members[SAMPLER].work > LONGEST_FIRST_EXECUTION =>
            {
                least
            }
            Some(Demand::FirstExecution { may_be_endless: false }) => most,
            Some(Demand::FirstExecution { .. }) if leader > SMALL_PROOF => 100,
            Some(Demand::Hunting { doubt: doubt @ 1.., .. }) if !self.is_leaders_turn() => {
                least + (most - least) * doubt / 100
            }
            Some(_) if leader > HEAD_START => least,
            _ => 0,
        }
    }

    /// Whether a proof is so likely to end soon that the others stand back.
    fn is_leaders_turn(&self) -> bool {
        let leader = self.members[0].work;
        leader < self.exhausted_at * GROWTH_OF_A_ROUND
            || matches!(self.demand(), Some(Demand::Hunting { is_hopeless: false, .. }))
                && self.members[SAMPLER].work > FIRST_TURNS[0]
                && leader < FIRST_TURNS[1]
    }

    /// Says that a member has expanded every state of a pass.
    pub(super) fn note_exhaustion(&mut self) {
        self.exhausted_at = self.members[0].work;
    }

    /// The position of the first auxiliary.
    fn first_auxiliary(&self) -> usize {
        usize::from(self.has_leader)
            + usize::from(self.members.get(SAMPLER).is_some_and(|it| it.is_sampler))
    }

    fn quota(&self) -> u64 {
        let (leader, auxiliaries) =
            (self.members[0].work, (self.members.len() - self.first_auxiliary()) as u64);
        let burst =
            if self.has_other_workers { leader.min(auxiliaries * OPENING_BURST) } else { 0 };
        quota(self.earned).max(burst)
    }

    pub(super) fn next_auxiliary(&self) -> Option<usize> {
        let auxiliaries = self.members.iter().enumerate().skip(self.first_auxiliary());
        let awake = auxiliaries.filter(|(_, auxiliary)| !auxiliary.is_resting);
        awake.min_by_key(|(_, auxiliary)| auxiliary.work).map(|(index, _)| index)
    }

    /// Work is free if the leader had none to do.
    pub(super) fn charge(&mut self, index: usize, work: u64, is_free: bool) {
        self.members[index].work += work;
        if self.is_led_by(index) {
            self.earned += if self.is_leaders_turn() { work / PACE_OF_A_TURN } else { work };
            self.samplers_credit += (work * self.samplers_percent()) as i64;
        } else if self.members[index].is_sampler {
            // The opening ends with the first executions, and teaching is free.
            let has_finished_opening = self.has_finished_opening(index);
            self.is_opening &= !has_finished_opening;
            self.samplers_credit = match self.demand() {
                _ if has_finished_opening => 0,
                Some(Demand::Teaching) => 0,
                Some(Demand::Little) => self.samplers_credit.min(0) - work as i64 * 100,
                _ => self.samplers_credit - work as i64 * 100,
            };
        } else if !is_free {
            self.auxiliary_work += work;
        }
    }

    /// Portfolios for up to so many further workers, for the rest of the pass. Each has a fork of
    /// the leader and of the sampler, and some of the auxiliaries. If the leader cannot fork, they take all the
    /// auxiliaries.
    pub(super) fn split(&mut self, helpers: usize, budget: &Budget) -> Vec<Self> {
        self.has_other_workers = helpers > 0;
        let mut auxiliaries = self.members.split_off(self.first_auxiliary());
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
        let first = other.first_auxiliary();
        self.members.extend(other.members.into_iter().skip(first));
    }

    fn fork_leader(&mut self, budget: &Budget) -> Self {
        let forks = self.members.iter_mut().map_while(|member| {
            let strategy = member.strategy.fork(budget)?;
            Some(Member { name: Arc::clone(&member.name), strategy, ..*member })
        });
        let members: Vec<_> = forks.collect();
        Self { has_leader: !members.is_empty(), members, has_other_workers: true, ..*self }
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
