//! The part of a trace that says who runs when.

use serde::{Deserialize, Serialize};

/// One execution, in terms that outlive the process and the search that found it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {}
