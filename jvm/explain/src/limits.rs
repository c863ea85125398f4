//! Why a check has given up on something, in words.

use std::fmt;

use vm::Failure;

#[derive(Clone, Copy)]
pub enum Limit {
    StoreIsFull,
    Combinations,
    /// Whether time passes could not be decided.
    Cycling,
    Ending,
    AllDropped,
    RandomValues,
    EarlierRound,
    Vetoed,
    RecordingSize,
    /// While the tests of a class were being listed.
    ListingExit,
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::ListingExit => "the class ends the program",
            Self::StoreIsFull => "the state store can number no more states",
            Self::Combinations => "an atomic block has more than 100,000 combinations of choices",
            Self::Cycling => "could not decide whether the running threads cycle for ever, so that a deadline passes",
            Self::RecordingSize => "its steps would take too much of --max-memory",
            Self::Ending => "could not decide whether the program or test can end",
            Self::RandomValues => "an unseeded random number has more than 64 values, of which three were tried",
            Self::EarlierRound => "schedules were left out in an earlier round",
            Self::Vetoed => "only the schedules that the policy of Verify.schedule allows were explored",
            Self::AllDropped => {
                "a false assumption (Verify.assume) dropped every execution that the search \
                 followed to its end"
            }
        })
    }
}

/// Why a proof under the Java memory model has a gap.
pub fn load_buffering_on(location: &str) -> String {
    format!(
        "a read of {location} might see a write that has not run yet (load buffering), which Heddle does not try"
    )
}

/// Why a line cannot be the target of a guided search.
pub enum BadTarget {
    NoClass,
    /// With the nearest line that has code, if the class has line numbers.
    NoCode(Option<u16>),
}

impl BadTarget {
    pub fn failure(self, target: &dyn fmt::Display) -> Failure {
        let why = match self {
            Self::NoClass => "names no class of the user's code; give a binary name, such as pkg.Main, and see --user-code".to_owned(),
            Self::NoCode(Some(nearest)) => format!("matches no code; the nearest line with code is {nearest}"),
            Self::NoCode(None) => "matches no code, as the class has no line numbers; compile it with -g".to_owned(),
        };
        Failure::BadInput(format!("the target {target} {why}"))
    }
}
