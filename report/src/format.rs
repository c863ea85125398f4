//! The reports that go to a file.

use std::path::PathBuf;

use coverage::Coverage;

use crate::left_out::LeftOut;
use crate::outcome::Outcome;
use crate::{html, json, junit_xml, lcov, sarif};

#[derive(Debug)]
pub enum Format {
    Json,
    JUnitXml,
    /// It names sources by their paths from `source_root`.
    Sarif {
        source_root: PathBuf,
    },
    /// The same from `folder`.
    Lcov {
        folder: PathBuf,
    },
    Html,
}

impl Format {
    /// `coverage` is that of all the outcomes together.
    pub fn render(
        &self,
        outcomes: &[Outcome],
        coverage: Option<&Coverage>,
        left_out: &[LeftOut],
    ) -> String {
        match self {
            Self::Json => json::render(outcomes, left_out),
            Self::JUnitXml => junit_xml::render(outcomes),
            Self::Sarif { source_root } => sarif::render(outcomes, source_root),
            Self::Lcov { folder } => {
                coverage.map(|it| lcov::render(it, outcomes, folder)).unwrap_or_default()
            }
            Self::Html => html::render(outcomes, coverage),
        }
    }
}
