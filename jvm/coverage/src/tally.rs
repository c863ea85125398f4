//! What has run of one method.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use classfile::code::{Code, Next, Op, Outline, Pc};
use vm::Body;

use crate::paths::{FrameKey, OpenPath, OpenPaths};

pub(crate) struct Tally {
    pub outline: Outline,
    /// The ops that an event has shown to be reached, from which the others follow.
    pub reached: Box<[AtomicBool]>,
    /// By pc.
    roles: Box<[Role]>,
    /// As in the outline.
    pub decisions: Box<[DecisionTally]>,
    pub switches: Box<[SwitchTally]>,
}

pub(crate) struct DecisionTally {
    /// For each test, how often it went each of its ways.
    pub counts: Box<[[AtomicU32; 2]]>,
    /// One bit for each path that has been taken.
    pub paths: AtomicU64,
}

pub(crate) struct SwitchTally {
    pub offset: u16,
    /// Each distinct target, in order, and how often it was taken.
    pub arms: Box<[(Pc, AtomicU32)]>,
}

#[derive(Clone, Copy)]
enum Role {
    None,
    /// The translation repeats the test of a loop at its end, and `is_negated` there.
    Test {
        decision: u16,
        test: u8,
        is_negated: bool,
    },
    Switch(u16),
}

/// What one VM knows about the branches that it takes.
#[derive(Clone, Default)]
pub(crate) struct Taken {
    pub open_paths: OpenPaths,
    /// Held while each branch that is taken is counted, not only the first time.
    pub counting: Option<Arc<()>>,
    pub rarest: Option<u32>,
}

/// Whether an op is the user's, and not one that the compiler has made up.
pub fn is_written(body: &'static Body, pc: Pc) -> bool {
    Tally::of(body).is_some_and(|tally| tally.outline.contains(body.bytecode_offset(pc)))
}

impl Tally {
    /// `None` for code that is not the user's.
    #[inline]
    pub fn of(body: &'static Body) -> Option<&'static Self> {
        let Body { method, code, profile, .. } = body;
        let new =
            || Box::new(Self::new(Outline::of(method.file(), method.member, code), code)) as _;
        method.class.is_user_code.then(|| profile.get_or_init(new))?.downcast_ref()
    }

    fn new(outline: Outline, code: &Code) -> Self {
        let mut tests = rustc_hash::FxHashMap::default();
        for (decision, recovered) in outline.decisions.iter().enumerate() {
            for (test, it) in recovered.tests.iter().enumerate() {
                tests.insert(it.offset, (decision as u16, test as u8, None));
            }
        }
        let mut switches = Vec::new();
        let roles = code.ops.iter().zip(&code.bytecode_offsets).map(|(op, &offset)| match op {
            &(Op::If { condition, .. } | Op::IfConst { condition, .. }) => {
                let Some((decision, test, first)) = tests.get_mut(&offset) else {
                    return Role::None;
                };
                let is_negated = *first.get_or_insert(condition) == condition.negated();
                Role::Test { decision: *decision, test: *test, is_negated }
            }
            Op::Switch { table, .. } if outline.switches.contains(&offset) => {
                let targets = std::collections::BTreeSet::from_iter(table.targets());
                let arms = targets.into_iter().map(|pc| (pc, AtomicU32::new(0))).collect();
                switches.push(SwitchTally { offset, arms });
                Role::Switch(switches.len() as u16 - 1)
            }
            _ => Role::None,
        });
        let roles = roles.collect();
        let decisions = outline.decisions.iter().map(|decision| DecisionTally {
            counts: decision.tests.iter().map(|_| Default::default()).collect(),
            paths: AtomicU64::new(0),
        });
        Self {
            reached: code.ops.iter().map(|_| AtomicBool::new(false)).collect(),
            roles,
            decisions: decisions.collect(),
            switches: switches.into(),
            outline,
        }
    }

    #[inline]
    pub fn reach(&self, pc: Pc) {
        // A store would take the cache line from the other workers each time.
        let reached = &self.reached[pc as usize];
        if !reached.load(Relaxed) {
            reached.store(true, Relaxed);
        }
    }

    /// Notes a branch, and says whether it has no more to tell.
    pub fn take(
        &self,
        body: &'static Body,
        [pc, next]: [Pc; 2],
        jumps: bool,
        frame: FrameKey,
        branches: &mut Taken,
    ) -> bool {
        self.reach(pc);
        self.reach(next);
        let mut count = |counter: &AtomicU32| {
            let earlier = counter.load(Relaxed);
            if earlier == 0 || branches.counting.is_some() {
                counter.store(earlier.saturating_add(1), Relaxed);
            }
            branches.rarest = Some(branches.rarest.map_or(earlier, |it| it.min(earlier)));
        };
        match self.roles[pc as usize] {
            Role::None => !matches!(body.code.ops[pc as usize], Op::Switch { .. }),
            Role::Switch(switch) => {
                let arms = &self.switches[usize::from(switch)].arms;
                count(&arms[arms.partition_point(|arm| arm.0 < next)].1);
                arms.iter().all(|arm| arm.1.load(Relaxed) > 0)
            }
            Role::Test { decision, test, is_negated } => {
                let (test, way) = (usize::from(test), usize::from(jumps != is_negated));
                count(&self.decisions[usize::from(decision)].counts[test][way]);
                self.extend_paths(OpenPath { frame, body, decision, paths: 0 }, test, way, branches)
            }
        }
    }

    pub fn has_all_paths(&self, decision: u16) -> bool {
        let taken = self.decisions[usize::from(decision)].paths.load(Relaxed);
        taken.count_ones() == self.outline.decisions[usize::from(decision)].paths
    }

    /// Follows one way of a test. Says whether taking it again can show no new path.
    fn extend_paths(&self, open: OpenPath, test: usize, way: usize, branches: &mut Taken) -> bool {
        let tests = &self.outline.decisions[usize::from(open.decision)].tests;
        let (sole_path, way) = (tests[test].sole_path, tests[test].ways[way]);
        let so_far = sole_path.map_or_else(|| branches.open_paths.close(&open), |path| 1 << path);
        let paths = so_far << way.increment;
        let needs_history = match way.next {
            Next::Outcome(_) => {
                let taken = &self.decisions[usize::from(open.decision)].paths;
                if paths & !taken.load(Relaxed) != 0 {
                    taken.fetch_or(paths, Relaxed);
                }
                sole_path.is_none()
            }
            Next::Test(next) if tests[next].sole_path.is_some() => false,
            Next::Test(_) => {
                branches.open_paths.open(OpenPath { paths, ..open });
                true
            }
        };
        !needs_history || self.has_all_paths(open.decision)
    }
}
