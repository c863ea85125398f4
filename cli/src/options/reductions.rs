//! The switches of the reductions.

use checker::Reductions;
use clap::{Args, ValueEnum};
use vm::Remembering;

#[derive(Args, Clone)]
pub struct ReductionOptions {
    /// Switch threads at every shared access, and explore every move
    #[arg(long)]
    no_reduction: bool,
    /// Turn single reductions off
    #[arg(long, value_name = "REDUCTION", value_delimiter = ',')]
    without: Vec<Reduction>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Reduction {
    #[value(name = "long-turns")]
    LongTransitions,
    LibraryModels,
    Uncontended,
    SoloRuns,
    SleepSets,
    PersistentSets,
    Symmetry,
    Subsumption,
    CommutingAdditions,
    Slicing,
    Remembering,
}

impl ReductionOptions {
    pub fn chosen(&self) -> Reductions {
        let is_on = |reduction| !self.no_reduction && !self.without.contains(&reduction);
        Reductions {
            long_transitions: is_on(Reduction::LongTransitions),
            library_models: is_on(Reduction::LibraryModels),
            uncontended: is_on(Reduction::Uncontended),
            solo_runs: is_on(Reduction::SoloRuns),
            sleep_sets: is_on(Reduction::SleepSets),
            persistent_sets: is_on(Reduction::PersistentSets),
            symmetry: is_on(Reduction::Symmetry),
            subsumption: is_on(Reduction::Subsumption),
            commuting_additions: is_on(Reduction::CommutingAdditions),
            slicing: is_on(Reduction::Slicing),
            remembering: match is_on(Reduction::Remembering) {
                true => Remembering::WhereItPays,
                false => Remembering::Never,
            },
        }
    }
}
