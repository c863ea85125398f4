//! The readers of the files that users give, for `fuzz/`. Each gives `None` for bad input.

use std::path::Path;

use execution::Semantics;
use trace::Schedule;

use crate::config::{Config, follow_jpf_file};
use crate::options::{self, Check, Command, Layer};
use crate::trace::Trace;

pub fn trace(file: &Path) -> Option<(Semantics, Schedule)> {
    Trace::read(file).ok().map(|trace| (trace.setting.options, trace.schedule))
}

pub fn config(file: &Path) -> Option<()> {
    let check = check_with(&["--config".as_ref(), file, "Main".as_ref()])?;
    apply(&Config::load(&check.checking.config).ok()?.layer_for("pkg.Main#test"), &check)
}

pub fn jpf(file: &Path) -> Option<()> {
    let mut check = check_with(&[file])?;
    apply(&follow_jpf_file(&mut check.program, &check.checking.words).ok()?.options, &check)
}

fn check_with(words: &[&Path]) -> Option<Box<Check>> {
    let command = ["heddle", "check"].map(Into::into).into_iter();
    match options::parse(command.chain(words.iter().map(Into::into))) {
        Ok(Command::Check(check)) => Some(check),
        _ => None,
    }
}

fn apply(layer: &Layer, check: &Check) -> Option<()> {
    layer.beneath::<Check>(&check.checking.words).ok().map(drop)
}
