//! Options from `heddle.toml`, which `docs/reference/ci.md` describes, `@ModelCheck` and `.jpf` files.

mod accept;
mod annotation;
mod file;
mod jpf;

use std::path::PathBuf;
use std::sync::Arc;

use project::Selector;
use project::files::absolute;
use report::Outcome;

use crate::error::Error;
use crate::options::{ConfigOptions, Layer};
use crate::output;
pub use accept::Acceptances;
pub use annotation::Annotations;
pub use jpf::follow_jpf_file;

const FILE_NAME: &str = "heddle.toml";

#[derive(Default)]
pub struct Config {
    /// Empty if there is none.
    pub file: PathBuf,
    pub defaults: Layer,
    patterns: Vec<ByPattern>,
    pub acceptances: Arc<Acceptances>,
}

struct ByPattern {
    line: usize,
    tests: Selector,
    options: Layer,
}

impl Config {
    /// The file that was named, or else the nearest one in the current folder or above it.
    pub fn load(options: &ConfigOptions) -> Result<Self, Error> {
        let here = absolute(".".as_ref())?;
        let nearest = || here.ancestors().map(|it| it.join(FILE_NAME)).find(|it| it.exists());
        match options.config.clone().or_else(nearest).filter(|_| !options.no_config) {
            Some(file) => {
                tracing::debug!(?file, "reading the configuration");
                file::read(&absolute(&file)?)
            }
            None => Ok(Self::default()),
        }
    }

    /// The options for a test or a main class. Of two patterns that match, the later counts.
    pub fn layer_for(&self, target: &str) -> Layer {
        let mut layer = self.defaults.clone();
        let matching = self.patterns.iter().filter(|it| it.tests.matches_name(target));
        matching.for_each(|pattern| layer.cover_with(&pattern.options));
        layer
    }

    /// Unless every test has been checked, an entry that may be for other tests says nothing.
    pub fn warn_of_idle_entries(&self, outcomes: &[Outcome], is_whole_suite: bool) {
        // The file may serve other modules than the one that the user stands in.
        let here = absolute(".".as_ref()).unwrap_or_default();
        let is_below = here.ancestors().skip(1).any(|it| Some(it) == self.file.parent());
        let is_whole_suite = is_whole_suite && !is_below;
        let targets: Vec<&str> = outcomes.iter().map(|it| it.target.as_str()).collect();
        let patterns = self.patterns.iter().filter(|pattern| {
            is_whole_suite && !targets.iter().any(|target| pattern.tests.matches_name(target))
        });
        let patterns = patterns.map(|it| (it.line, "this pattern matched no test"));
        let entries = self.acceptances.idle_lines(&targets, is_whole_suite);
        for (line, remark) in patterns.chain(entries.map(|it| (it, "this entry matched nothing"))) {
            output::warn(format_args!("{}:{line}: {remark}", self.file.display()));
        }
    }
}
