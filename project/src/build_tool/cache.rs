//! The last answer of the build tool, and the state of the files for which it holds.
//!
//! It only saves time, so one that cannot be read, trusted or written is done without.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::PathBuf;
use std::time::SystemTime;

use classpath::Jdk;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Module, Project, TOOL_CLASSES, Tool, gradle};
use crate::files::{Readers, write_atomically};
use crate::private;
use crate::stamps::{self, Stamp, Stamps};

/// Goes up when a field changes its meaning.
const FORMAT: u32 = 2;
const VARIABLES_OF_THE_TOOLS: [&str; 4] = ["MAVEN_", "GRADLE_", "ORG_GRADLE_", "JAVA_OPTS"];

pub struct Cache {
    /// It holds the properties and variables of the tests, and says which classes to run.
    file: Option<PathBuf>,
    /// All that was asked of the tool.
    question: String,
    /// Two builds in one folder would spoil each other's classes.
    _lock: Option<File>,
}

#[derive(Serialize, Deserialize)]
pub struct Known {
    format: u32,
    /// A hash, since variables may hold secrets.
    key: u64,
    pub modules: Vec<Module>,
    files: Files,
}

#[derive(Serialize, Deserialize)]
struct Files {
    build: Stamps,
    sources: Stamps,
    class_path: Stamps,
}

#[derive(Debug)]
pub struct Changes {
    /// Any source may now compile to something else.
    pub has_new_settings: bool,
    pub sources: Vec<PathBuf>,
    has_new_class_path: bool,
}

impl Cache {
    pub(super) fn open(project: &Project, jdk: &Jdk, arguments: &[String]) -> Self {
        let Project { tool, root, scope } = project;
        let folder =
            root.join(if *tool == Tool::Maven { "target" } else { "build" }).join("heddle");
        // All users of a checkout take the same lock. If it is a link, nothing may be cut short.
        let open_lock = |()| File::options().append(true).create(true).open(folder.join("lock"));
        let lock = fs::create_dir_all(&folder).and_then(open_lock);
        let name = xxh3_64(scope.as_os_str().as_encoded_bytes());
        let askers = TOOL_CLASSES.iter().map(|it| it.1).chain([gradle::SCRIPT.as_bytes()]);
        let askers: Vec<u64> = askers.map(xxh3_64).collect();
        Self {
            file: private::cache_folder(&folder)
                .ok()
                .map(|it| it.join(format!("project-{name:016x}.json"))),
            question: format!("{:?}", (askers, jdk.home(), jdk.version(), arguments)),
            _lock: lock.ok().filter(|file| file.lock().is_ok()),
        }
    }

    pub fn read(&self) -> Option<Known> {
        let file = private::open_cached(self.file.as_ref()?).ok()?;
        let known: Known = serde_json::from_reader(BufReader::new(file)).ok()?;
        (known.format == FORMAT).then_some(known)
    }

    pub fn changes_since(&self, known: &Known) -> Changes {
        let now = Files::of(&known.modules);
        Changes {
            has_new_settings: now.build != known.files.build || self.key(&now) != known.key,
            sources: stamps::differences(&known.files.sources, &now.sources),
            has_new_class_path: now.class_path != known.files.class_path,
        }
    }

    /// The build began at `started`, and may have missed an edit that came later.
    pub fn write(&self, modules: Vec<Module>, started: SystemTime) -> Vec<Module> {
        let mut files = Files::of(&modules);
        let inputs = files.build.values_mut().chain(files.sources.values_mut());
        inputs.filter(|stamp| stamp.is_after(started)).for_each(|it| *it = Stamp::default());
        let known = Known { format: FORMAT, key: self.key(&files), modules, files };
        if let Some(file) = &self.file {
            let _ = write_atomically(file, Readers::Owner, &|out| {
                Ok(serde_json::to_writer(out, &known)?)
            });
        }
        known.modules
    }

    /// It covers the variables that the tools read, and those that a build file names.
    fn key(&self, files: &Files) -> u64 {
        let texts = files.build.keys().filter_map(|file| fs::read(file).ok());
        let text: String = texts.map(|it| String::from_utf8_lossy(&it).into_owned()).collect();
        let is_read = |name: &str| {
            VARIABLES_OF_THE_TOOLS.iter().any(|prefix| name.starts_with(prefix))
                || [format!("env.{name}"), format!("\"{name}\""), format!("'{name}'")]
                    .iter()
                    .any(|mention| text.contains(mention))
        };
        let mut variables: Vec<_> = std::env::vars_os().collect();
        variables.retain(|(name, _)| is_read(&name.to_string_lossy()));
        variables.sort();
        xxh3_64(format!("{} {variables:?}", self.question).as_bytes())
    }
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        !self.has_new_settings && self.sources.is_empty() && !self.has_new_class_path
    }
}

impl Files {
    fn of(modules: &[Module]) -> Self {
        let tasks = || modules.iter().flat_map(|module| &module.tasks);
        let outputs: Vec<&PathBuf> = modules.iter().map(|module| &module.build_folder).collect();
        let build_files = modules.iter().flat_map(|module| &module.build_files);
        // Plugins read folders of `src` that the tool does not know, such as `src/main/proto`.
        let usual: Vec<PathBuf> = modules.iter().map(|module| module.folder.join("src")).collect();
        let declared = modules.iter().flat_map(|it| &it.sources).map(|source| &source.folder);
        Self {
            build: stamps::take(
                build_files.chain(tasks().flat_map(|it| &it.build_files)),
                &outputs,
            ),
            sources: stamps::take(declared.chain(&usual), &outputs),
            class_path: stamps::take(tasks().flat_map(|task| &task.class_path), &[]),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    use super::*;

    #[test]
    fn the_answer_is_private_and_counts_only_if_no_other_user_can_write_it() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().to_owned();
        let project = Project { tool: Tool::Maven, scope: root.clone(), root };
        let cache = Cache::open(&project, &Jdk::locate(None).unwrap(), &[]);
        let file = cache.file.as_ref().unwrap();
        for _ in 0..2 {
            cache.write(Vec::new(), SystemTime::now());
            assert_eq!(file.metadata().unwrap().mode() & 0o777, 0o600);
            assert!(cache.read().is_some());
            fs::set_permissions(file, PermissionsExt::from_mode(0o664)).unwrap();
            assert!(cache.read().is_none());
        }
    }
}
