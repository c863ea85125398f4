//! Options that come from elsewhere, and lie beneath those of the command line.

use std::collections::BTreeMap;
use std::ffi::OsString;

use clap::{Arg, Args, Command, FromArgMatches};

use super::{Budgets, Figures, SearchOptions, SemanticsOptions, Test};

/// The words of a command line, under the name of the option that they set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layer(BTreeMap<String, Vec<String>>);

/// Where an option may be set.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Run,
    /// For single tests too.
    Test,
}

/// An option that a layer can hold.
pub struct Settable {
    pub name: String,
    pub scope: Scope,
    pub is_flag: bool,
    pub is_list: bool,
    pub is_path: bool,
}

/// The name of the system properties in a layer, since `-D` has none.
pub const PROPERTIES: &str = "properties";

const OF_THE_COMMAND_LINE_ONLY: [&str; 6] =
    ["class-path", "source-path", "config", "no-config", "list", "rebuild"];

impl Layer {
    /// A flag takes `true` or `false`. An error is the cause, without a place.
    pub fn set(&mut self, option: &Settable, values: &[String]) -> Result<(), String> {
        let name = &option.name;
        let words = values.iter().filter_map(|value| match (option.is_flag, name.as_str()) {
            (true, "spurious-wakeups") if value != "true" => Some(format!("--no-{name}")),
            (true, _) => (value == "true").then(|| format!("--{name}")),
            (false, PROPERTIES) => Some(format!("-D{value}")),
            (false, _) => Some(format!("--{name}={value}")),
        });
        self.0.insert(name.clone(), words.collect());
        self.beneath::<Test>(&[]).map(drop)
    }

    /// Lays `upper` over this one.
    pub fn cover_with(&mut self, upper: &Self) {
        self.0.extend(upper.0.clone());
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|name, _| keep(name));
    }

    /// Parses the words that follow a subcommand. What it has no option for is left out.
    pub fn beneath<T: Args + FromArgMatches>(&self, words: &[OsString]) -> Result<T, String> {
        let command = command_of::<T>();
        let is_known = |name: &str| command.get_arguments().any(|it| name_of(it) == Some(name));
        let own = self.0.iter().filter(|(name, _)| is_known(name)).flat_map(|(_, words)| words);
        let all: Vec<OsString> = own.map(Into::into).chain(words.iter().cloned()).collect();
        let parsed = command.try_get_matches_from(all).and_then(|it| T::from_arg_matches(&it));
        parsed.map_err(|error| {
            let text = error.to_string();
            let cause = text.trim_start_matches("error: ").split("\n\n").next();
            cause.unwrap_or_default().lines().map(str::trim).collect::<Vec<_>>().join(" ")
        })
    }
}

impl Settable {
    pub fn all() -> Vec<Self> {
        let of_a_test = [
            command_of::<SearchOptions>(),
            command_of::<Budgets>(),
            command_of::<Figures>(),
            command_of::<SemanticsOptions>(),
        ];
        let command = command_of::<Test>();
        let options = command.get_arguments().filter(|it| !it.is_hide_set()).filter_map(|option| {
            let name = name_of(option).filter(|name| !OF_THE_COMMAND_LINE_ONLY.contains(name))?;
            let mut others = of_a_test.iter().flat_map(Command::get_arguments);
            let is_of_a_test = name != "jobs" && others.any(|it| it.get_id() == option.get_id());
            let mut value_names = option.get_value_names().into_iter().flatten();
            Some(Self {
                name: name.to_owned(),
                scope: if is_of_a_test { Scope::Test } else { Scope::Run },
                is_flag: !option.get_action().takes_values(),
                is_list: matches!(option.get_action(), clap::ArgAction::Append),
                is_path: value_names.any(|it| it == "FILE" || it == "DIR"),
            })
        });
        options.collect()
    }
}

fn command_of<T: Args>() -> Command {
    T::augment_args(Command::new("heddle")).no_binary_name(true).args_override_self(true)
}

fn name_of(option: &Arg) -> Option<&str> {
    option.get_long().or((option.get_short() == Some('D')).then_some(PROPERTIES))
}
