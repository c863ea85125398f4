//! The options that narrow the selected tests down.

use clap::Args;
use project::{Filter, Shard, TagExpression};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Filters")]
pub struct TestFilter {
    /// Check only the tests whose tags fit one such expression, such as 'fast & !db'
    #[arg(long = "include-tag", value_name = "EXPRESSION")]
    pub included_tags: Vec<TagExpression>,
    /// Leave out the tests whose tags fit this expression
    #[arg(long = "exclude-tag", value_name = "EXPRESSION")]
    pub excluded_tags: Vec<TagExpression>,
    /// Check one of several equal parts of the tests, such as 2/8
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

impl From<TestFilter> for Filter {
    fn from(TestFilter { included_tags, excluded_tags, shard }: TestFilter) -> Self {
        Self { included_tags, excluded_tags, shard }
    }
}
