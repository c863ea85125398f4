//! Groups conditional jumps into the decisions that `&&`, `||` and `!` make of them.
//!
//! Two neighbouring groups join if the first flows into the second, nothing else leads there, only
//! an expression lies between them, and the first one's other way out is one of the second's.

use std::ops::Range;

use super::outline::Source;
use crate::instruction::Instruction;

/// A boolean expression that chooses between two places.
#[derive(Debug)]
pub struct Decision {
    /// In the order of evaluation.
    pub tests: Vec<Test>,
    /// In how many ways its tests can come out together, given that they short-circuit.
    pub paths: u32,
    /// From its first jump to after its last one.
    pub(super) positions: Range<usize>,
}

/// One condition of a decision: a conditional jump.
#[derive(Debug)]
pub struct Test {
    pub offset: u16,
    /// The way on when it does not jump, and when it does.
    pub ways: [Way; 2],
    /// If only one path leads here, the sum of its [`Way::increment`]s.
    pub sole_path: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Way {
    pub next: Next,
    /// Along each path these add up to another number below [`Decision::paths`] (Ball and Larus).
    pub increment: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// An index into [`Decision::tests`].
    Test(usize),
    /// One of the two outcomes: 0 is the code that follows the decision.
    Outcome(usize),
}

/// A decision with more paths stays in parts, so that a set of paths fits a word.
const MAX_PATHS: u32 = u64::BITS;

/// `counts` says which of the conditional jumps to consider.
pub(super) fn recover(source: &Source, counts: impl Fn(usize) -> bool) -> Vec<Decision> {
    let code = source.code;
    let mut jumps_to = vec![0_usize; code.instructions.len() + 1];
    code.instructions.iter().for_each(|it| it.targets(|target| jumps_to[target as usize] += 1));
    code.catches.iter().for_each(|catch| jumps_to[catch.target as usize] += 1);

    let mut groups = Vec::<Group>::new();
    for (position, instruction) in code.instructions.iter().enumerate() {
        let (&Instruction::If { target, .. }, true) = (instruction, counts(position)) else {
            continue;
        };
        let mut group = Group { jumps: vec![(position, target as usize)] };
        while let Some(both) = groups.last().and_then(|it| it.join(&group, source, &jumps_to)) {
            groups.pop();
            group = both;
        }
        groups.push(group);
    }
    groups.iter().map(|group| group.to_decision(source)).collect()
}

struct Group {
    /// The position and the target of each jump.
    jumps: Vec<(usize, usize)>,
}

impl Group {
    /// The position after the last jump, and that jump's target. Every way out is one of them.
    fn exits(&self) -> [usize; 2] {
        let (position, target) = self.jumps[self.jumps.len() - 1];
        [position + 1, target]
    }

    fn join(&self, next: &Self, source: &Source, jumps_to: &[usize]) -> Option<Self> {
        let ([between, other_exit], first_jump) = (self.exits(), next.jumps[0].0);
        let own_jumps = self.jumps.iter().filter(|jump| jump.1 == between).count();
        let fits = next.exits().contains(&other_exit)
            && jumps_to[between] == own_jumps
            && jumps_to[between + 1..=first_jump].iter().all(|&count| count == 0)
            && (between..first_jump).all(|position| is_in_expression(source, position));
        let both = fits.then(|| Self { jumps: [&self.jumps[..], &next.jumps].concat() })?;
        (both.to_decision(source).paths <= MAX_PATHS).then_some(both)
    }

    fn to_decision(&self, source: &Source) -> Decision {
        let (exits, count) = (self.exits(), self.jumps.len());
        let follow = |place: usize| match exits.iter().position(|&exit| exit == place) {
            Some(outcome) => Next::Outcome(outcome),
            None => Next::Test(self.jumps.partition_point(|jump| jump.0 < place)),
        };
        let mut tests = Vec::new();
        let mut paths_from = vec![0; count];
        for (index, &(position, target)) in self.jumps.iter().enumerate().rev() {
            let ways = [position + 1, target].map(|place| {
                let way = Way { next: follow(place), increment: paths_from[index] };
                paths_from[index] +=
                    if let Next::Test(next) = way.next { paths_from[next] } else { 1 };
                way
            });
            tests.push(Test { offset: source.code.offsets[position], ways, sole_path: None });
        }
        tests.reverse();
        tests[0].sole_path = Some(0);
        let mut is_entered = vec![false; count];
        for index in 0..count {
            for way in tests[index].ways {
                let Next::Test(next) = way.next else { continue };
                let is_first = !std::mem::replace(&mut is_entered[next], true);
                let path = tests[index].sole_path.filter(|_| is_first);
                tests[next].sole_path = path.map(|path| path + way.increment);
            }
        }
        Decision { tests, paths: paths_from[0], positions: self.jumps[0].0..exits[0] }
    }
}

/// Whether an instruction can be part of an expression that has no jumps.
fn is_in_expression(source: &Source, position: usize) -> bool {
    use Instruction::*;
    let instructions = &source.code.instructions;
    match instructions[position] {
        // An assignment within an expression keeps a copy of its value.
        Store(..) | PutField(_) | PutStatic(_) | ArrayStore(_) => {
            matches!(instructions[position - 1], Dup { .. })
        }
        Increment(slot, _) => {
            matches!(instructions[position - 1], Load(_, loaded) if loaded == slot)
        }
        Invoke(..) => source
            .member(position)
            .is_none_or(|method| method.name == "<init>" || !method.descriptor.ends_with(")V")),
        Pop { .. } | MonitorEnter | MonitorExit | If { .. } => false,
        ref other => other.falls_through(),
    }
}
