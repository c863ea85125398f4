//! Tests the virtual machine against HotSpot, on generated programs with one thread.
//!
//! The output and the exit code of `heddle run` must be those of `java -ea`. For a sample, so must
//! the one outcome of `heddle check`.

mod draft;
mod expressions;
mod generate;
mod hierarchy;
mod judge;
mod shrink;
mod statements;
mod switches;
mod types;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use classpath::Jdk;

use crate::MAIN_CLASS;
use generate::generate;
use judge::Batch;
pub use judge::Way;

/// One seed in so many is also checked.
const SAMPLE: u64 = 5;

pub struct Comparison {
    heddle: PathBuf,
    jdk: Jdk,
    pub agreements: BTreeMap<Way, u64>,
}

#[derive(Debug)]
pub struct Disagreement {
    pub seed: u64,
    way: Way,
    complaint: String,
}

impl Comparison {
    /// Of the program `heddle`, with the JDK that it would find.
    pub fn new(heddle: &Path) -> Result<Self, String> {
        let heddle = heddle
            .canonicalize()
            .map_err(|error| format!("cannot find the program {}: {error}", heddle.display()))?;
        let jdk = Jdk::locate(None).map_err(|error| error.0)?;
        Ok(Self { heddle, jdk, agreements: BTreeMap::new() })
    }

    /// Compares the programs of these seeds, as one batch.
    pub fn add(&mut self, seeds: Range<u64>) -> Result<Vec<Disagreement>, String> {
        let source = |seed| generate(seed, self.jdk.release()).without(&[]);
        let programs: Vec<String> = seeds.clone().map(source).collect();
        let batch = Batch::new(&self.heddle, &self.jdk, &programs)?;
        let mut disagreements = Vec::new();
        for (index, seed) in seeds.enumerate() {
            for way in [Way::Run].into_iter().chain((seed % SAMPLE == 0).then_some(Way::Check)) {
                if let Err(complaint) = batch.compare(index, way) {
                    disagreements.push(Disagreement { seed, way, complaint });
                    break;
                }
                *self.agreements.entry(way).or_default() += 1;
            }
        }
        Ok(disagreements)
    }

    /// The Java source of the program, made as small as possible if `shrinks`.
    pub fn source(&self, disagreement: &Disagreement, shrinks: bool) -> Result<String, String> {
        let draft = generate(disagreement.seed, self.jdk.release());
        let are_faulty = |programs: &[String]| {
            let batch = Batch::new(&self.heddle, &self.jdk, programs)?;
            let differs = |index| batch.compare(index, disagreement.way).is_err();
            Ok::<_, String>((0..programs.len()).map(differs).collect())
        };
        let members =
            if shrinks { shrink::shrink(&draft, are_faulty)? } else { draft.without(&[]) };
        // javac would read `\u` as an escape, even in a comment.
        let header = disagreement.to_string().replace('\\', "/").replace('\n', "\n// ");
        Ok(format!("// {header}\n{}", judge::alone(MAIN_CLASS, &members)))
    }
}

impl fmt::Display for Way {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Run => "heddle run",
            Self::Check => "heddle check --outcomes",
        })
    }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "seed {}, {}: {}", self.seed, self.way, self.complaint)
    }
}
