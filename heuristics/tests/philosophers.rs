//! Every order of search on the dining philosophers.

use heuristics::Interleaving;
use mc_core::store::States;
use mc_core::strategy::{BestFirst, Bfs, Dfs, Frontier, RandomDfs, Sweep};
use mc_core::{
    Actor, Budget, Conclusion, Expansion, Halt, Model, Options, Portfolio, Report, Request,
    StateId, Successor, search,
};

/// A state says how many forks each philosopher holds: 0, 1 or 2.
struct Philosophers {
    seats: usize,
    /// The last one takes the right fork first, which rules the deadlock out.
    ordered: bool,
    states: States,
}

impl Philosophers {
    /// In the order in which they are taken.
    fn forks(&self, seat: usize) -> [usize; 2] {
        let right = (seat + 1) % self.seats;
        if self.ordered && right == 0 { [right, seat] } else { [seat, right] }
    }

    fn can_move(&self, held: &[u32], seat: usize) -> bool {
        self.forks(seat).get(held[seat] as usize).is_none_or(|fork| {
            (0..self.seats).all(|other| !self.forks(other)[..held[other] as usize].contains(fork))
        })
    }
}

impl Model for Philosophers {
    type Fault = ();
    /// The number of moves to the deadlock.
    type Counterexample = usize;

    fn start(&mut self, _: &dyn Fn(usize) -> Option<String>) -> Result<StateId, Halt> {
        Ok(self.states.intern(&vec![0; self.seats]))
    }

    fn expand(
        &mut self,
        state: StateId,
        _: Request,
        expansion: &mut Expansion<()>,
    ) -> Result<(), Halt> {
        let mut held = Vec::new();
        self.states.get(state, &mut held);
        for seat in 0..self.seats {
            if !self.can_move(&held, seat) {
                expansion.blocked += 1;
                continue;
            }
            let mut next = held.clone();
            next[seat] = (next[seat] + 1) % 3;
            let actor = seat as Actor;
            expansion.successors.push(Successor::new(actor, self.states.intern(&next)));
            expansion.enabled.push(actor);
            expansion.transitions += 1;
        }
        if expansion.enabled.is_empty() {
            expansion.faults.push(());
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Halt> {
        Ok(())
    }

    fn explain(&mut self, path: &[StateId], (): ()) -> usize {
        path.len() - 1
    }

    fn memory(&self) -> usize {
        self.states.memory()
    }
}

fn dine(seats: usize, ordered: bool, strategy: Box<dyn Frontier>) -> Report<usize> {
    let mut model = Philosophers { seats, ordered, states: States::default() };
    let budget = Budget { max_states: Some(30_000), ..Budget::default() };
    search(
        &mut model,
        Portfolio::of(Sweep::new(strategy)),
        &Options { budget, ..Options::default() },
    )
}

fn strategies() -> [Box<dyn Frontier>; 4] {
    [
        Box::new(Dfs::default()),
        Box::new(Bfs::default()),
        Box::new(RandomDfs::new(1)),
        Box::new(BestFirst::new(Interleaving::default())),
    ]
}

#[test]
fn every_order_gives_the_same_verdicts() {
    for index in 0..strategies().len() {
        let strategy = || strategies().into_iter().nth(index).unwrap();
        assert_eq!(dine(5, false, strategy()).conclusion, Conclusion::Counterexample);
        // The counts are the Pell numbers.
        for (seats, states) in [(3, 12), (5, 70), (8, 985)] {
            let proof = dine(seats, true, strategy());
            assert_eq!((proof.conclusion, proof.stats.states), (Conclusion::Exhausted, states));
        }
    }
}

#[test]
fn interleaving_finds_a_deadlock_that_blind_search_does_not_reach() {
    let [dfs, bfs, _, interleaving] = strategies();
    for blind in [dfs, bfs] {
        assert!(matches!(dine(20, false, blind).conclusion, Conclusion::Incomplete(_)));
    }
    let report = dine(20, false, interleaving);
    assert_eq!((report.conclusion, report.stats.states), (Conclusion::Counterexample, 230));
}

#[test]
fn a_seed_fixes_a_random_search() {
    let run = |seed| dine(8, false, Box::new(RandomDfs::new(seed))).stats.transitions;
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
}

#[test]
fn a_search_for_livelocks_is_refused_if_the_model_cannot_explain_one() {
    let mut model = Philosophers { seats: 3, ordered: true, states: States::default() };
    let dfs = Portfolio::of(Sweep::new(Box::new(Dfs::default())));
    let report = search(&mut model, dfs, &Options { livelocks: true, ..Options::default() });
    assert!(matches!(report.conclusion, Conclusion::Unsupported(_)));
}
