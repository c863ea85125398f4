//! Follows a checkout to where it has been moved or copied since its trace was written.

use std::path::{Path, PathBuf};

use project::Setting;
use serde_json::Value;

use super::{Trace, USUAL_FOLDER};

#[derive(Debug, PartialEq)]
pub struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
}

impl Trace {
    /// Changes the paths of a trace that was read from `file`, if the program is elsewhere now.
    ///
    /// A checkout that has taken its trace along wins over the original. Other places are tried
    /// only if the original is gone.
    pub fn follow_move(&mut self, file: &Path) -> Option<Move> {
        let folder = file.canonicalize().ok().and_then(|it| Some(it.parent()?.to_owned()));
        let checked_in = self.setting.working_directory.clone();
        let written_to =
            self.folder.clone().or_else(|| Some(checked_in.as_ref()?.join(USUAL_FOLDER)));
        let along = written_to.zip(folder.as_ref()).and_then(|(old, new)| Move::between(&old, new));

        let home = self.setting.program.home();
        let here = std::env::current_dir().ok();
        let nearby = folder.iter().chain(&here).flat_map(|start| start.ancestors());
        let guesses = nearby.filter(|_| home.is_none()).filter_map(|to| {
            Some(Move {
                from: checked_in.clone().filter(|it| it.parent().is_some())?,
                to: to.into(),
            })
        });
        let (found, setting) = along.into_iter().chain(guesses).find_map(|candidate| {
            let moved = candidate.apply(&self.setting)?;
            moved.program.home().filter(|it| Some(it) != home.as_ref()).map(|_| (candidate, moved))
        })?;
        self.setting = setting;
        Some(found)
    }
}

impl Move {
    /// The move of the largest folder that would take `old` to `new`.
    fn between(mut old: &Path, mut new: &Path) -> Option<Self> {
        while old.file_name().is_some() && old.file_name() == new.file_name() {
            // Everything lies under the root, even a property that only looks like a path.
            let Some(parent) = old.parent().filter(|it| it.parent().is_some()) else { break };
            (old, new) = (parent, new.parent()?);
        }
        (old != new).then(|| Self { from: old.into(), to: new.into() })
    }

    /// Arguments and properties may name files of the checkout too, so every text is looked at.
    fn apply(&self, setting: &Setting) -> Option<Setting> {
        let mut json = serde_json::to_value(setting).ok()?;
        self.apply_to(&mut json);
        serde_json::from_value(json).ok()
    }

    fn apply_to(&self, json: &mut Value) {
        match json {
            Value::String(text) => {
                let Ok(rest) = Path::new(text).strip_prefix(&self.from) else { return };
                let moved: PathBuf = self.to.join(rest).components().collect();
                if let Some(moved) = moved.to_str().filter(|_| moved.exists()) {
                    moved.clone_into(text);
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.apply_to(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.apply_to(field)),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_two_places_end_in_has_moved_as_a_whole() {
        let between = |old: &str, new: &str| {
            let found = Move::between(old.as_ref(), new.as_ref())?;
            Some(format!("{} {}", found.from.display(), found.to.display()))
        };
        assert_eq!(between("/a/shop/core/out", "/b/copy/core/out").unwrap(), "/a/shop /b/copy");
        assert_eq!(between("/shop/out", "/ci/shop/out").unwrap(), "/shop /ci/shop");
        assert_eq!(between("/a/shop/out", "/a/shop/out"), None);
    }
}
