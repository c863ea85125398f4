//! From JPF's search, its limits and its listeners to Heddle's options.

use super::settings::{Setting, Settings};
use crate::error::Error;
use crate::options::{Layer, Settable, StrategyName};

/// Classes of the package `gov.nasa.jpf.search`.
const STRATEGIES: [(&str, StrategyName); 11] = [
    ("DFSearch", StrategyName::Dfs),
    ("RandomSearch", StrategyName::RandomWalk),
    ("Simulation", StrategyName::RandomWalk),
    ("heuristic.BFSHeuristic", StrategyName::Bfs),
    ("heuristic.DFSHeuristic", StrategyName::Dfs),
    ("heuristic.GlobalSwitchThread", StrategyName::Interleaving),
    ("heuristic.Interleaving", StrategyName::Interleaving),
    ("heuristic.MinimizePreemption", StrategyName::PreemptionBound),
    ("heuristic.MostBlocked", StrategyName::MostBlocked),
    ("heuristic.RandomHeuristic", StrategyName::RandomDfs),
    ("heuristic.UserHeuristic", StrategyName::User),
];

/// Keys with a number, each with its option and the strategy that it is for. Of two, the later counts.
const LIMITS: [(&str, &str, Option<StrategyName>); 7] = [
    ("budget.max_depth", "max-depth", None),
    ("search.depth_limit", "max-depth", None),
    ("budget.max_state", "max-states", None),
    ("budget.max_heap", "max-memory", None),
    ("search.RandomSearch.path_limit", "walks", Some(StrategyName::RandomWalk)),
    ("search.heuristic.thread_history_limit", "history", Some(StrategyName::Interleaving)),
    ("search.heuristic.thread_history_size", "history", Some(StrategyName::Interleaving)),
];

struct Translation<'a> {
    settings: &'a mut Settings,
    options: Vec<Settable>,
    layer: Layer,
}

/// With `has_own_strategy` the command line names one, and the figures for the file's do not apply.
pub fn options(settings: &mut Settings, has_own_strategy: bool) -> Result<Layer, Error> {
    let mut it = Translation { settings, options: Settable::all(), layer: Layer::default() };
    let strategy = it.strategy()?.filter(|_| !has_own_strategy);
    for (key, option, of_strategy) in LIMITS {
        if of_strategy.is_none() || of_strategy == strategy {
            it.limit(key, option)?;
        }
    }
    it.flag("search.multiple_errors", "keep-going")?;
    if let Some(time) = it.settings.take("budget.max_time").filter(is_limit) {
        let milliseconds = milliseconds(&time.value)
            .ok_or_else(|| time.mistake("expected milliseconds, or a time such as 1:30:00"))?;
        it.set(&time, "max-time", &format!("{milliseconds}ms"))?;
    }
    match strategy {
        Some(StrategyName::Interleaving | StrategyName::MostBlocked | StrategyName::User) => {
            let is_beam = it.is_on("search.heuristic.beam_search")?.is_some();
            it.limit("search.heuristic.queue_limit", if is_beam { "beam" } else { "queue-limit" })?;
            it.flag("search.heuristic.astar", "a-star")?;
        }
        Some(StrategyName::PreemptionBound) => {
            it.number("search.mp.threshold", "max-preemptions")?
        }
        _ => {}
    }
    it.number("choice.seed", "seed")?;
    it.number("cg.seed", "seed")?;
    it.listeners()?;
    it.rules()?;
    Ok(it.layer)
}

impl Translation<'_> {
    fn strategy(&mut self) -> Result<Option<StrategyName>, Error> {
        let Some(class) = self.settings.take("search.class") else { return Ok(None) };
        let name = short_name(&class.value, "search");
        let strategy = STRATEGIES.iter().find(|known| Some(known.0) == name).map(|known| known.1);
        match strategy {
            Some(strategy) => self.set(&class, "strategy", &strategy.text())?,
            None => self.ignore_class(&class, &class.value),
        }
        Ok(strategy)
    }

    fn listeners(&mut self) -> Result<(), Error> {
        let Some(listeners) = self.settings.take("listener") else { return Ok(()) };
        for class in listeners.names() {
            match short_name(&class, "listener") {
                Some("PreciseRaceDetector") => self.set(&listeners, "races", "error")?,
                // It enforces the keys `budget.*`.
                Some("BudgetChecker") => {}
                _ => self.ignore_class(&listeners, &class),
            }
        }
        Ok(())
    }

    fn rules(&mut self) -> Result<(), Error> {
        const RANDOM: &str = "cg.enumerate_random";
        // JPF takes no notice of how long a sleep or a timed wait is.
        self.set(&Setting::default(), "timeouts", "all")?;
        // Without the key, nobody has said that one sequence is enough.
        let Some(random) = self.settings.take(RANDOM) else { return Ok(()) };
        let option = if self.is_on(RANDOM)?.is_some() { "ignore-seeds" } else { "no-random" };
        self.set(&random, option, "true")
    }

    fn ignore_class(&mut self, Setting { place, key, .. }: &Setting, class: &str) {
        let warning = format!("{place}: ignoring {key} {class}, which has no counterpart");
        self.settings.warnings.push(warning);
    }

    fn limit(&mut self, key: &str, option: &str) -> Result<(), Error> {
        let limit = self.settings.take(key).filter(is_limit);
        limit.map_or(Ok(()), |limit| self.set(&limit, option, &limit.value))
    }

    fn number(&mut self, key: &str, option: &str) -> Result<(), Error> {
        self.settings.take(key).map_or(Ok(()), |number| self.set(&number, option, &number.value))
    }

    fn flag(&mut self, key: &str, option: &str) -> Result<(), Error> {
        self.is_on(key)?.map_or(Ok(()), |flag| self.set(&flag, option, "true"))
    }

    /// The setting, if it is true.
    fn is_on(&mut self, key: &str) -> Result<Option<Setting>, Error> {
        let Some(flag) = self.settings.take(key) else { return Ok(None) };
        match flag.value.to_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(Some(flag)),
            "false" | "no" | "off" | "" => Ok(None),
            _ => Err(flag.mistake("expected true or false")),
        }
    }

    fn set(&mut self, setting: &Setting, option: &str, value: &str) -> Result<(), Error> {
        let option = self.options.iter().find(|it| it.name == option).expect("the option exists");
        self.layer.set(option, &[value.to_owned()]).map_err(|cause| setting.mistake(&cause))
    }
}

/// JPF writes "no limit" as zero or as a negative number.
fn is_limit(setting: &Setting) -> bool {
    !setting.value.is_empty() && !setting.value.parse::<i64>().is_ok_and(|number| number <= 0)
}

/// A bare number counts milliseconds, and the last of several counts seconds.
fn milliseconds(text: &str) -> Option<u64> {
    if !text.contains(':') {
        return text.parse().ok();
    }
    let add = |sum: u64, part: &str| sum.checked_mul(60)?.checked_add(part.parse().ok()?);
    text.split(':').try_fold(0, add)?.checked_mul(1000)
}

/// The name of a class below one of JPF's packages, whose common start may be left out.
fn short_name<'a>(class: &'a str, package: &str) -> Option<&'a str> {
    let class = class.strip_prefix("gov.nasa.jpf").unwrap_or(class);
    class.strip_prefix('.')?.strip_prefix(package)?.strip_prefix('.')
}
