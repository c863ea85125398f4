//! Holds pruned searches to full ones, on random programs over a few variables.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use mc_core::pruning::{Access, Dependence, Enabledness, NextTransition, ProgramPoint, Pruner};
use mc_core::{Actor, StateId, Successor};

const VARIABLES: usize = 5;

#[derive(Clone, Copy, Debug)]
enum Op {
    Write(usize, u8),
    /// Copies a variable to the one that a third selects, so that accesses depend on data.
    Copy {
        from: usize,
        selector: usize,
    },
    /// Jumps if the variable is zero. Jumping back makes cycles.
    Branch(usize, usize),
    Join(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    counters: Vec<usize>,
    memory: [u8; VARIABLES],
}

struct Program(Vec<Vec<Op>>);

impl Program {
    fn random(rng: &mut Rng) -> Self {
        let threads = rng.usize(2..5);
        let mut thread = |number: usize| {
            // Few variables for each, so that many moves commute.
            let (length, own) = (rng.usize(1..5), [(); 2].map(|()| rng.usize(..VARIABLES)));
            let ops = (0..length).map(|_| match (rng.u8(..10), own[rng.usize(..2)]) {
                (..4, variable) => Op::Write(variable, rng.u8(..3)),
                (..6, from) => Op::Copy { from, selector: own[0] },
                (9, _) if number > 0 => Op::Join(rng.usize(..number)),
                (_, variable) => Op::Branch(variable, rng.usize(..=length)),
            });
            ops.collect()
        };
        Self((0..threads).map(&mut thread).collect())
    }

    fn is_alive(&self, state: &State, thread: usize) -> bool {
        state.counters[thread] < self.0[thread].len()
    }

    /// The next state, unless the thread is blocked, and the variables that it reads and writes.
    fn step(&self, state: &State, thread: usize) -> (Option<State>, Vec<(usize, bool)>) {
        let mut next = state.clone();
        next.counters[thread] += 1;
        let accesses = match self.0[thread][state.counters[thread]] {
            Op::Write(variable, value) => {
                next.memory[variable] = value;
                vec![(variable, true)]
            }
            Op::Copy { from, selector } => {
                let to = (selector + 1 + usize::from(state.memory[selector])) % VARIABLES;
                next.memory[to] = state.memory[from];
                vec![(selector, false), (from, false), (to, true)]
            }
            Op::Branch(variable, target) => {
                if state.memory[variable] == 0 {
                    next.counters[thread] = target;
                }
                vec![(variable, false)]
            }
            Op::Join(other) if self.is_alive(state, other) => return (None, Vec::new()),
            Op::Join(_) => Vec::new(),
        };
        (Some(next), accesses)
    }
}

/// What a search must not miss.
#[derive(Debug, Default, PartialEq)]
struct Findings {
    final_memories: BTreeSet<[u8; VARIABLES]>,
    /// Each thread and counter that is reached, which a thread that is put off for ever would lose.
    places: BTreeSet<(usize, usize)>,
}

struct Search<'a> {
    program: &'a Program,
    states: Vec<State>,
    ids: HashMap<State, StateId>,
    findings: Findings,
}

impl Search<'_> {
    /// Several pruners take the states in random order, as workers would. With none, all moves
    /// count.
    fn run(program: &Program, pruners: &mut [Pruner], rng: &mut Rng) -> (Findings, usize) {
        let (states, ids, findings) = Default::default();
        let mut search = Search { program, states, ids, findings };
        let root =
            search.intern(State { counters: vec![0; program.0.len()], memory: [0; VARIABLES] });
        let (mut waiting, mut seen) = (vec![root], BTreeSet::from([root]));
        while !waiting.is_empty() {
            let state = waiting.swap_remove(rng.usize(..waiting.len()));
            let successors = search.expand(state, pruners.get_mut(rng.usize(..2)));
            waiting.extend(successors.into_iter().filter(|&it| seen.insert(it)));
            if waiting.is_empty() {
                pruners.iter_mut().for_each(|pruner| pruner.reopen(&mut waiting));
            }
        }
        (search.findings, seen.len())
    }

    fn intern(&mut self, state: State) -> StateId {
        *self.ids.entry(state).or_insert_with_key(|state| {
            self.states.push(state.clone());
            StateId(self.states.len() as u32 - 1)
        })
    }

    fn expand(&mut self, id: StateId, pruner: Option<&mut Pruner>) -> Vec<StateId> {
        let (program, state) = (self.program, self.states[id.0 as usize].clone());
        let alive: Vec<_> =
            (0..program.0.len()).filter(|&it| program.is_alive(&state, it)).collect();
        self.findings.places.extend(state.counters.iter().copied().enumerate());
        self.findings.final_memories.extend(alive.is_empty().then_some(state.memory));
        let Some(pruner) = pruner else {
            let successors = alive.into_iter().filter_map(|it| program.step(&state, it).0);
            return successors.map(|next| self.intern(next)).collect();
        };

        let pending = pruner.begin_expansion(id);
        let (mut transitions, mut moves) = (Vec::new(), Vec::new());
        for thread in alive.into_iter().filter(|it| pending.done >> it & 1 == 0) {
            let point =
                |state: &State| ProgramPoint((thread * 100 + state.counters[thread]) as u64);
            let (next, accesses) = program.step(&state, thread);
            let accesses: Vec<_> = accesses.into_iter().map(|it| (access(it), 0)).collect();
            let (footprint, op) =
                (pruner.intern(&accesses), program.0[thread][state.counters[thread]]);
            let awaited = if let Op::Join(other) = op { 1 << other } else { 0 };
            pruner.learn(point(&state), footprint, next.as_ref().map(point), awaited.into());
            transitions.push(NextTransition {
                actor: thread as Actor,
                point: point(&state),
                end: 1 << thread,
                footprint,
                enabledness: if next.is_some() {
                    Enabledness::Enabled
                } else {
                    Enabledness::WaitsFor(awaited)
                },
                symmetric: Vec::new(),
            });
            moves.extend(next.map(|next| (transitions.len() - 1, self.intern(next))));
        }
        if let Some(set) =
            pruner.persistent_set(&transitions, pending.done != 0).filter(|it| !it.is_full)
        {
            let kept =
                moves.iter().filter(|it| transitions[it.0].bit() & set.movers != 0).map(|it| it.1);
            let successors = Vec::from_iter(kept.clone().map(|it| Successor::new(0, it)));
            if pruner.postpone(id, set, successors.iter()) {
                return kept.collect();
            }
        }
        moves.retain(|it| transitions[it.0].bit() & pending.asleep == 0);
        for &(mover, next) in &moves {
            pruner.arrive(
                next,
                pruner.sleepers_after(&transitions[mover], &transitions, pending.asleep),
            );
        }
        pruner.note_moves(id, pending.asleep);
        moves.into_iter().map(|it| it.1).collect()
    }
}

fn access((variable, is_write): (usize, bool)) -> Access {
    let object = variable as u64 + 1;
    Access {
        object,
        start: 0,
        end: 1,
        is_write,
        may_race: false,
        commutes_with: None,
        dependence: Dependence::Ordered,
    }
}

fn two_workers() -> [Pruner; 2] {
    let first = Pruner::default();
    [first.fork(), first]
}

#[test]
fn a_pruned_search_finds_all_that_a_full_one_does() {
    let (mut all_states, mut pruned_states) = (0, 0);
    for seed in 0..4000 {
        let rng = &mut Rng::with_seed(seed);
        let program = Program::random(rng);
        let (all, many) = Search::run(&program, &mut [], rng);
        let (pruned, few) = Search::run(&program, &mut two_workers(), rng);
        assert_eq!(pruned, all, "seed {seed}: {:?}", program.0);
        (all_states, pruned_states) = (all_states + many, pruned_states + few);
    }
    assert!(pruned_states < all_states * 3 / 4, "{pruned_states} of {all_states} states");
}

#[test]
fn threads_that_share_nothing_take_one_path() {
    let program = Program((0..VARIABLES).map(|it| vec![Op::Write(it, 1); 4]).collect());
    let (_, states) = Search::run(&program, &mut two_workers(), &mut Rng::with_seed(1));
    assert_eq!(states, VARIABLES * 4 + 1);
}

#[test]
fn a_thread_that_spins_alone_hides_no_other() {
    let program = Program(vec![vec![Op::Branch(0, 0)], vec![Op::Write(1, 1), Op::Write(2, 1)]]);
    let (findings, _) = Search::run(&program, &mut two_workers(), &mut Rng::with_seed(1));
    assert!(findings.places.contains(&(1, 2)));
}

#[test]
fn a_state_that_is_reached_again_with_fewer_sleepers_is_reopened_for_those() {
    let (mut pruner, state, mut reopened) = (Pruner::default(), StateId(0), Vec::new());
    pruner.arrive(state, 0b110);
    let asleep = pruner.begin_expansion(state).asleep;
    pruner.note_moves(state, asleep);
    pruner.arrive(state, 0b100);
    pruner.reopen(&mut reopened);
    assert_eq!(reopened, [state]);
    let pending = pruner.begin_expansion(state);
    assert_eq!((pending.done & 0b111, pending.asleep), (0b001, 0b100));
}

#[test]
fn nobody_sleeps_through_an_opaque_move() {
    let mut pruner = Pruner::default();
    let mut sleepers_after = |accesses: &[_]| {
        let transitions = [(0, &[][..]), (1, accesses)].map(|(actor, accesses)| NextTransition {
            actor,
            point: ProgramPoint(actor.into()),
            end: 1 << actor,
            footprint: pruner.intern(accesses),
            enabledness: Enabledness::Enabled,
            symmetric: Vec::new(),
        });
        pruner.sleepers_after(&transitions[1], &transitions, 0)
    };
    assert_eq!(sleepers_after(&[(access((0, true)), 0)]), 0b01);
    assert_eq!(sleepers_after(&[(Access::OPAQUE, 0)]), 0);
}
