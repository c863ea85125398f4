//! Writes the trace of a violation as soon as it is found. The shrunk one replaces it when the
//! search has ended, so a process that is killed in between still leaves a trace.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use checker::OnViolation;
use project::Setting;
use report::Outcome;
use vm::Shared;

use super::{Trace, file_name};

/// How many have been written for each target whose search has not been concluded.
#[derive(Default)]
pub struct EarlyTraces(Arc<Shared<HashMap<String, usize>>>);

impl EarlyTraces {
    pub fn writer(&self, folder: &Path, target: &str, setting: &Setting) -> OnViolation {
        let counts = Arc::clone(&self.0);
        let (folder, target, setting) = (folder.to_owned(), target.to_owned(), setting.clone());
        Arc::new(move |schedule| {
            let index = {
                let mut counts = counts.lock();
                let count = counts.entry(target.clone()).or_default();
                std::mem::replace(count, *count + 1)
            };
            let file = folder.join(file_name(&target, index));
            // The final trace goes to the same place, and the user is told if that fails.
            let _ = Trace::new(setting.clone(), schedule, None).write(&file);
        })
    }

    /// Removes those that no final trace replaces, as when two workers have each found a violation.
    pub fn remove_surplus(&self, folder: &Path, outcome: &Outcome) {
        let written = self.0.lock().remove(&outcome.target).unwrap_or(0);
        for index in outcome.violations.len()..written {
            let _ = fs::remove_file(folder.join(file_name(&outcome.target, index)));
        }
    }
}
