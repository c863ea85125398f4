//! What the JVM tells the guided and partial searches, and what it says of coverage.

#[allow(dead_code)]
mod common;

use ::coverage::{Coverage, Ratio};
use checker::{CheckOptions, Checker, Reductions};
use classpath::{ClassPath, Jdk};
use common::Sandbox;
use explain::WarningKind;
use mc_core::{Expansion, Forget, Guide, Guided, Halt, Model, Request, StateId, Step, Successor};
use test_programs::Case;
use vm::{Failure, Launch};

fn case(folder: &str, name: &str) -> (Case, String) {
    let mut cases = test_programs::cases(folder).unwrap();
    cases.retain(|case| case.release <= common::JDK.release());
    let classes = common::classes(&cases, None);
    (cases.into_iter().find(|case| case.name == name).unwrap(), classes)
}

fn launch(folder: &str, program: &str, argument: &str) -> Launch {
    let jdk = Jdk::locate(None).unwrap();
    let class_path = ClassPath::open(&[case(folder, program).1.into()], jdk.release()).unwrap();
    Launch { arguments: vec![argument.to_owned()], ..Launch::plain(jdk, class_path, program) }
}

fn checker(folder: &str, program: &str, argument: &str) -> Checker {
    let launch = launch(folder, program, argument);
    Checker::new(launch, runtime_stubs::library(), CheckOptions::default()).unwrap()
}

/// Every state, the first one first, with its successors.
type Graph = Vec<(StateId, Vec<Successor>)>;

fn explore(checker: &mut Checker) -> Graph {
    explore_with(checker, Request::default())
}

fn explore_with(checker: &mut Checker, request: Request) -> Graph {
    loop {
        let first = checker.start(&|_| None).unwrap();
        match explore_from(checker, first, request)
            .and_then(|graph| checker.finish().map(|()| graph))
        {
            Err(Halt::Restart) => {}
            ended => return ended.unwrap(),
        }
    }
}

fn explore_from(checker: &mut Checker, first: StateId, request: Request) -> Result<Graph, Halt> {
    let mut seen = std::collections::HashSet::from([first]);
    let mut graph = vec![(first, Vec::new())];
    let mut position = 0;
    while position < graph.len() {
        let mut expansion = Expansion::default();
        checker.expand(graph[position].0, request, &mut expansion)?;
        let new = expansion.successors.iter().filter(|it| seen.insert(it.state));
        graph.extend(new.map(|it| (it.state, Vec::new())));
        graph[position].1 = expansion.successors;
        position += 1;
    }
    Ok(graph)
}

mod model {
    use super::*;

    #[test]
    fn single_steps_add_up_to_the_expansion() {
        let mut checker = checker("monitors", "Philosophers", "");
        for (state, successors) in explore(&mut checker) {
            let (mut actors, mut stepped) = (Vec::new(), Vec::new());
            checker.actors(state, &mut actors);
            for actor in actors {
                let mut expansion = Expansion::default();
                assert_eq!(checker.step(state, actor, &mut expansion), Ok(true));
                stepped.append(&mut expansion.successors);
            }
            assert_eq!(stepped, successors);
        }
    }

    #[test]
    fn fingerprints_tell_states_apart_and_outlast_forgetting() {
        let mut checker = checker("outcomes", "CyclicShapes", "");
        let prints = |checker: &mut Checker, graph: Graph| {
            Vec::from_iter(graph.iter().map(|it| checker.fingerprint(it.0)))
        };
        let graph = explore(&mut checker);
        let before = prints(&mut checker, graph);
        assert_eq!(std::collections::HashSet::<_>::from_iter(&before).len(), before.len());

        let first = checker.forget();
        let graph = explore_from(&mut checker, first, Request::default()).unwrap();
        assert_eq!(prints(&mut checker, graph), before);
    }

    #[test]
    fn no_guide_changes_the_states() {
        use Guide::*;
        let mut checker = checker("guided", "SmallPool", "3");
        let plain = explore(&mut checker);
        let ids = |graph: &Graph| -> Vec<Vec<StateId>> {
            graph.iter().map(|it| it.1.iter().map(|it| it.state).collect()).collect()
        };
        for guide in [Blocked, Coverage, Structural, Goal, Distance, ContextDistance, User] {
            let request = Request { guide, ..Request::default() };
            assert_eq!(ids(&explore_from(&mut checker, plain[0].0, request).unwrap()), ids(&plain));
        }
    }

    #[test]
    fn the_distances_are_ordered_and_fall_by_at_most_a_moves_cost() {
        for program in ["SharedHelper", "EarlyRequest"] {
            let mut checker = checker("guided", program, "1");
            let first = explore(&mut checker)[0].0;
            let [plain, in_context] = [Guide::Distance, Guide::ContextDistance].map(|guide| {
                let request = Request { guide, ..Request::default() };
                let graph = explore_from(&mut checker, first, request).unwrap();
                let moves = graph.iter().flat_map(|it| &it.1);
                let estimates: std::collections::BTreeMap<_, _> =
                    moves.map(|it| (it.state, it.estimate)).collect();
                for (state, successors) in &graph[1..] {
                    let bound = |it: &Successor| it.estimate.saturating_add(it.cost.into());
                    assert!(successors.iter().all(|it| estimates[state] <= bound(it)));
                }
                estimates
            });
            assert!(plain.iter().all(|(state, &estimate)| estimate <= in_context[state]));
            assert!(
                in_context.values().any(|&it| it == 0) && in_context.values().any(|&it| it > 9)
            );
        }
    }

    #[test]
    fn the_goal_nears_with_a_field_before_any_thread_gets_to_the_test() {
        let mut checker = checker("guidance", "Approach", "");
        let graph =
            explore_with(&mut checker, Request { guide: Guide::Goal, ..Request::default() });
        let of_main = |state| {
            let successors = &graph.iter().find(|it| it.0 == state)?.1;
            successors.iter().find(|it| it.actor == 0).copied()
        };
        let moves = std::iter::successors(of_main(graph[0].0), |last| of_main(last.state));
        let mut estimates = Vec::from_iter(moves.map(|it| it.estimate).skip_while(|&it| it == 5));
        estimates.dedup();
        assert_eq!(estimates, [4, 3, 2, 1, 0]);
    }

    #[test]
    fn a_target_must_match_code() {
        let complaint = |target: &str| {
            let targets = vec![target.parse().unwrap()];
            let options = CheckOptions { targets, ..CheckOptions::default() };
            match Checker::new(
                launch("guidance", "Approach", ""),
                runtime_stubs::library(),
                options,
            ) {
                Ok(_) => None,
                Err(Failure::BadInput(message)) => Some(message),
                Err(other) => panic!("{other}"),
            }
        };
        assert_eq!(complaint("Approach:20"), None);
        assert!(complaint("Approach:24").unwrap().contains("the nearest line with code is 23"));
        assert!(complaint("Aproach:20").unwrap().contains("Aproach:20 names no class"));
        assert!("Approach".parse::<checker::SourceLine>().is_err());
    }
}

mod coverage {
    use super::*;

    fn coverage(program: &str, argument: &str) -> Coverage {
        let mut checker = checker("guidance", program, argument);
        explore(&mut checker);
        checker.coverage()
    }

    /// The covered and the total branches, conditions and combinations of one method.
    fn of_method(coverage: &Coverage, name: &str) -> [[usize; 2]; 3] {
        let mut own = coverage.of_referenced_classes();
        own.classes.values_mut().for_each(|class| class.methods.retain(|it| it.name == name));
        [own.branches(), own.conditions(), own.multiple_conditions()]
            .map(|Ratio { covered, total }| [covered, total])
    }

    #[test]
    fn the_lines_never_reached_are_exact() {
        let lines = case("guidance", "Decisions").0.text;
        let never = (1..).zip(lines.lines()).filter(|(_, line)| line.ends_with("// never"));
        let coverage = coverage("Decisions", "").of_referenced_classes();
        let expected = [("Decisions.java", Vec::from_iter(never.map(|it| it.0)))];
        assert_eq!(coverage.unreached_lines(), expected.into());
    }

    #[test]
    fn decisions_are_recovered_from_their_jumps() {
        let coverage = coverage("Decisions", "");
        assert_eq!(of_method(&coverage, "andOr"), [[2, 2], [5, 6], [2, 5]]);
        assert_eq!(of_method(&coverage, "separate"), [[2, 4], [2, 4], [2, 4]]);
        assert_eq!(of_method(&coverage, "loop"), [[2, 2], [3, 4], [2, 3]]);
        assert_eq!(of_method(&coverage, "choice"), [[2, 3], [0, 0], [0, 0]]);
        assert_eq!(of_method(&coverage, "guarded"), [[1, 2], [1, 2], [1, 2]]);
    }

    #[test]
    fn a_combination_is_followed_across_a_thread_switch() {
        assert_eq!(of_method(&coverage("PausedDecision", ""), "decide"), [[2, 2], [6, 6], [4, 5]]);
    }

    #[test]
    fn classes_that_nothing_names_are_listed_and_searches_merge() {
        let mut merged = coverage("Decisions", "");
        assert!(!merged.classes["PausedDecision"].is_referenced);
        assert!(merged.unreached_lines().contains_key("PausedDecision.java"));
        let before = merged.statements();
        merged.merge(coverage("PausedDecision", ""));
        assert!(!merged.unreached_lines().contains_key("PausedDecision.java"));
        assert!(merged.statements().covered > before.covered);
        assert_eq!(merged.statements().total, before.total);
    }
}

mod warnings {
    use super::*;

    fn analyze(pattern: &str) -> Vec<explain::Warning> {
        let launch = launch("guidance", "Suspects", pattern);
        let analysis = checker::analyze(launch, runtime_stubs::library()).unwrap();
        assert!(analysis.is_complete);
        analysis.warnings
    }

    #[test]
    fn one_execution_shows_a_race_and_a_lock_cycle() {
        let [race] = &analyze("racy")[..] else { panic!("one warning was expected") };
        assert_eq!(race.message, "forth and back use Suspects.count with no lock in common");
        let [cycle] = &analyze("crossed")[..] else { panic!("one warning was expected") };
        assert_eq!(cycle.sites[0].action, "locks `second` while it holds `first`");
    }

    #[test]
    fn a_gate_lock_gives_no_warning() {
        assert_eq!(analyze("gated"), []);
    }

    #[test]
    fn only_a_warning_that_no_schedule_confirms_is_left() {
        let left = |pattern| {
            let mut checker = checker("guidance", "Suspects", pattern);
            explore(&mut checker);
            assert!(!checker.watch(0).unwrap().is_empty());
            Vec::from_iter(checker.observations().warnings.iter().map(|it| it.kind))
        };
        assert_eq!(left("racy"), []);
        assert_eq!(left("crossed"), []);
        assert_eq!(left("latched"), [WarningKind::LockCycle]);
    }

    #[test]
    fn a_window_leaves_bystanders_out() {
        // The bystanders only count.
        let reductions =
            Reductions { commuting_additions: false, uncontended: false, ..Reductions::ALL };
        let options = CheckOptions { reductions, ..CheckOptions::default() };
        let launch = launch("guided", "TransfersInACrowd", "2");
        let mut checker = Checker::new(launch, runtime_stubs::library(), options).unwrap();
        let all = explore(&mut checker);
        let windows = checker.watch(0).unwrap();
        let request = Request { window: Some(windows[0]), ..Request::default() };
        assert!(explore_from(&mut checker, all[0].0, request).unwrap().len() * 10 < all.len());
    }
}

mod heuristics {
    use super::*;

    /// The strategy in the program's header finds the bug, with a trace that replays. None of the
    /// `others` does so with a hundred times the states.
    fn beats(program: &str, others: &[&str]) {
        let (case, classes) = case("guided", program);
        let sandbox = Sandbox::new();
        let check = |options: &[&str]| {
            let mut words = vec!["-cp", &classes, "--jobs", "1", "--seed", "1"];
            words.extend(options.iter().chain(&[program, "--"]));
            words.extend(case.arguments.iter().map(String::as_str));
            sandbox.result("check", &words).1
        };
        // The programs hide their bugs among counters, which a proof would get rid of.
        let noisy = "--without=uncontended,solo-runs,commuting-additions,slicing";
        let mut options = Vec::from_iter(case.options.iter().map(String::as_str));
        options.extend([noisy, "--max-states", "10000"]);
        let guided = check(&options);
        assert_eq!(guided["verdict"], "violation");
        sandbox.assert_replays(&guided, &guided["violations"][0]);
        let budget = (100 * guided["stats"]["states"].as_u64().unwrap()).to_string();
        // The heuristics do not prune, and only the order of the search is to differ.
        let unpruned = "--without=persistent-sets,sleep-sets,symmetry";
        for other in others {
            let result = check(&["--strategy", other, noisy, unpruned, "--max-states", &budget]);
            assert_eq!(result["verdict"], "incomplete", "{other}");
        }
    }

    macro_rules! hundredfold {
        ($($test:ident: $program:literal $(and $rival:literal)?,)*) => {$(
            #[test]
            fn $test() {
                beats($program, &["dfs", "bfs" $(, $rival)?]);
            }
        )*};
    }

    hundredfold! {
        most_blocked: "RoundTable",
        interleaving: "RetryLimit",
        coverage: "SessionProtocol",
        structural: "TicketsAndRendering",
        goal: "SmallPool",
        fsm: "EarlyRequest",
        efsm: "SharedHelper" and "fsm",
        user: "ReorderBuffer",
        race_guided: "TransfersInACrowd",
    }
}
