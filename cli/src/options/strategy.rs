//! The strategies that `--strategy` names.

use std::ffi::OsStr;

use clap::builder::{EnumValueParser, PossibleValue, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, Command, ValueEnum};
use heuristics::{Interleaving, MostBlocked};
use mc_core::Strategy;
use mc_core::strategy::{BestFirst, Bfs, Dfs, RandomDfs};
use serde::Serialize;

#[derive(Clone, Copy, Debug, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum StrategyName {
    Auto,
    Dfs,
    Bfs,
    RandomDfs,
    MostBlocked,
    Interleaving,
}

impl StrategyName {
    pub fn build(self, seed: u64) -> Box<dyn Strategy> {
        match self {
            Self::Auto | Self::Dfs => Box::new(Dfs::default()),
            Self::Bfs => Box::new(Bfs::default()),
            Self::RandomDfs => Box::new(RandomDfs::new(seed)),
            Self::MostBlocked => Box::new(BestFirst::new(MostBlocked)),
            Self::Interleaving => Box::new(BestFirst::new(Interleaving::default())),
        }
    }
}

/// Names that are kept for strategies to come.
const RESERVED: &[&str] = &[
    "random-walk",
    "enhanced-walk",
    "bitstate",
    "pct",
    "pos",
    "preemption-bound",
    "upor",
    "coverage",
    "structural",
    "goal",
    "fsm",
    "efsm",
    "race-guided",
    "user",
];

/// Tells a reserved name from a misspelt one.
#[derive(Clone)]
pub struct Parser;

impl TypedValueParser for Parser {
    type Value = StrategyName;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        name: &OsStr,
    ) -> Result<StrategyName, clap::Error> {
        let Some(reserved) = RESERVED.iter().find(|reserved| name == **reserved) else {
            return EnumValueParser::new().parse_ref(command, arg, name);
        };
        let names: Vec<_> = available().map(|value| value.get_name().to_owned()).collect();
        let message = format!(
            "the strategy '{reserved}' is not available in this version; choose from {}\n",
            names.join(", ")
        );
        Err(clap::Error::raw(ErrorKind::InvalidValue, message))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(available()))
    }
}

fn available() -> impl Iterator<Item = PossibleValue> {
    StrategyName::value_variants().iter().filter_map(ValueEnum::to_possible_value)
}
