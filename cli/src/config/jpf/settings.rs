//! The keys of a `.jpf` file after `${...}`, `+=` and `@include`, and which of them have been used.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::properties::{self, Property};
use crate::error::Error;

const PROJECT_FILE: &str = "jpf.properties";
const MAX_FILES: usize = 100;
/// A few lines that each repeat the last can make a value of any length.
const MAX_VALUE_BYTES: usize = 1 << 20;

#[derive(Clone, Default)]
pub struct Setting {
    pub key: String,
    pub value: String,
    /// The file and the line.
    pub place: String,
    /// It comes from the project's file, which serves only for variables and paths.
    is_of_project: bool,
    /// Its position among all that were read.
    order: usize,
    /// The variables in its value, and in theirs, each with whether it was defined.
    variables: BTreeSet<(String, bool)>,
}

#[derive(Default)]
pub struct Settings {
    all: BTreeMap<String, Setting>,
    /// What a variable means if no key defines it.
    fallbacks: BTreeMap<String, String>,
    used: BTreeSet<String>,
    pub files_read: Vec<PathBuf>,
    properties_read: usize,
    pub warnings: Vec<String>,
}

impl Setting {
    /// The parts between commas and semicolons. A backtick keeps the next one in its part.
    pub fn list(&self) -> Vec<String> {
        let (mut parts, mut part) = (Vec::new(), String::new());
        let mut characters = self.value.chars();
        while let Some(character) = characters.next() {
            match character {
                ',' | ';' => parts.push(std::mem::take(&mut part)),
                '`' => part.extend(characters.next()),
                _ => part.push(character),
            }
        }
        parts.extend((!part.is_empty()).then_some(part));
        parts
    }

    /// [`Setting::list`], without blanks.
    pub fn names(&self) -> Vec<String> {
        let parts = self.list().into_iter().map(|part| part.trim().to_owned());
        parts.filter(|part| !part.is_empty()).collect()
    }

    pub fn mistake(&self, cause: &str) -> Error {
        Error::bad_input(format!("{}: {}: {cause}", self.place, self.key))
    }
}

impl Settings {
    /// `file` is absolute, and `properties` are those of `-D`.
    pub fn read(file: &Path, here: &Path, properties: &[(String, String)]) -> Result<Self, Error> {
        let home = std::env::home_dir().unwrap_or_default();
        let system = [
            ("user.dir", here.display().to_string()),
            ("user.home", home.display().to_string()),
            ("file.separator", std::path::MAIN_SEPARATOR.to_string()),
            ("path.separator", if cfg!(windows) { ";" } else { ":" }.to_owned()),
        ];
        let system = system.into_iter().map(|(name, value)| (name.to_owned(), value));
        let fallbacks = system.chain(properties.iter().cloned()).collect();
        let mut settings = Self { fallbacks, ..Self::default() };
        let folders = file.ancestors().skip(1).chain(here.ancestors());
        if let Some(project) = folders.map(|it| it.join(PROJECT_FILE)).find(|it| it.is_file()) {
            settings.load(&project, true)?;
        }
        settings.load(file, false)?;
        Ok(settings)
    }

    /// The application's setting for a key, which now counts as used.
    pub fn take(&mut self, key: &str) -> Option<Setting> {
        let setting = self.all.get(key).filter(|setting| !setting.is_of_project)?.clone();
        self.note_use(&setting);
        Some(setting)
    }

    /// The setting for `key`, then those for `project.key` of each project that names its folder.
    pub fn take_paths(&mut self, key: &str) -> Vec<Setting> {
        let is_project = |name: &str| self.all.get(name).is_some_and(|it| it.is_of_project);
        let of_projects = self.all.values().filter(|setting| {
            setting.key.rsplit_once('.').is_some_and(|(name, end)| end == key && is_project(name))
        });
        let paths = Vec::from_iter(self.all.get(key).into_iter().chain(of_projects).cloned());
        paths.iter().for_each(|setting| self.note_use(setting));
        paths
    }

    /// The application's settings that nothing has used, in the order of the file.
    pub fn unused(&self) -> Vec<&Setting> {
        let is_unused = |it: &&Setting| !it.is_of_project && !self.used.contains(&it.key);
        let mut unused = Vec::from_iter(self.all.values().filter(is_unused));
        unused.sort_by_key(|setting| setting.order);
        unused
    }

    fn note_use(&mut self, setting: &Setting) {
        self.used.insert(setting.key.clone());
        for (name, is_defined) in &setting.variables {
            if self.used.insert(name.clone()) && !is_defined {
                self.warnings.push(format!(
                    "{}: ${{{name}}} is not defined, and counts as empty; -D{name}=... defines it",
                    setting.place
                ));
            }
        }
    }

    fn load(&mut self, file: &Path, is_of_project: bool) -> Result<(), Error> {
        self.files_read.push(file.to_owned());
        let bytes = fs::read(file).map_err(|error| Error::file("read", file, error))?;
        // As Java reads a resource bundle.
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect());
        let place = |line| format!("{}:{line}", file.display());
        if text.contains('\0') {
            return Err(Error::bad_input(format!(
                "{}: the text is not UTF-8; save the file as UTF-8",
                place(1)
            )));
        }
        let properties = properties::parse(&text)
            .map_err(|(line, cause)| Error::bad_input(format!("{}: {cause}", place(line))))?;
        let folder = file.parent().unwrap_or(file);
        for Property { line, key, value } in properties {
            for (name, path) in [("config", file), ("config_path", folder)] {
                self.fallbacks.insert(name.to_owned(), path.display().to_string());
            }
            self.properties_read += 1;
            let (place, order) = (place(line), self.properties_read);
            let setting = Setting { key, place, is_of_project, order, ..Setting::default() };
            match self.expanded(setting, value.trim())? {
                include if include.key == "@include" => self.include(&include, folder.into())?,
                setting => self.put(setting),
            }
        }
        Ok(())
    }

    fn include(&mut self, include: &Setting, folder: PathBuf) -> Result<(), Error> {
        self.note_use(include);
        let file = folder.join(&include.value);
        if !file.is_file() {
            return Err(include.mistake(&format!("there is no file {}", file.display())));
        }
        if self.files_read.len() >= MAX_FILES {
            let cause = format!("more than {MAX_FILES} files are read; does one include itself?");
            return Err(include.mistake(&cause));
        }
        self.load(&file, include.is_of_project)
    }

    /// Gives a setting its value, and replaces the variables in that and in its key.
    fn expanded(&self, mut setting: Setting, value: &str) -> Result<Setting, Error> {
        setting.key = self.expand(&setting.key.clone(), &mut setting)?;
        let value = self.expand(value, &mut setting)?;
        let (is_appended, is_prepended) =
            (setting.key.ends_with('+'), setting.key.starts_with('+'));
        setting.key = setting.key.trim_matches('+').to_owned();
        setting.value = match self.all.get(&setting.key).filter(|_| is_appended || is_prepended) {
            Some(old) => {
                setting.variables.extend(old.variables.iter().cloned());
                if is_appended { format!("{}{value}", old.value) } else { value + &old.value }
            }
            None => value,
        };
        Ok(setting)
    }

    fn expand(&self, mut rest: &str, setting: &mut Setting) -> Result<String, Error> {
        let mut text = String::new();
        while let Some((before, opened)) = rest.split_once("${") {
            let (name, after) =
                opened.split_once('}').ok_or_else(|| setting.mistake("a `${` is never closed"))?;
            let known = self.all.get(name);
            let value = known.map(|known| &known.value).or(self.fallbacks.get(name));
            setting.variables.extend(known.into_iter().flat_map(|known| known.variables.clone()));
            setting.variables.insert((name.to_owned(), value.is_some()));
            text.extend([before, value.map_or("", String::as_str)]);
            if text.len() > MAX_VALUE_BYTES {
                return Err(setting.mistake("the value grows beyond a megabyte"));
            }
            rest = after;
        }
        Ok(text + rest)
    }

    fn put(&mut self, setting: Setting) {
        if ["null", "nil"].iter().any(|word| setting.value.eq_ignore_ascii_case(word)) {
            self.all.remove(&setting.key);
        } else {
            self.all.insert(setting.key.clone(), setting);
        }
    }
}
