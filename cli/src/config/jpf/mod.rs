//! Java PathFinder's `.jpf` files as targets. `docs/reference/jpf.md` lists the keys.

mod properties;
mod search;
mod settings;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use project::files::absolute;
use wildmatch::WildMatch;

use crate::error::Error;
use crate::options::{Layer, ProgramOptions};
use crate::output;
use settings::{Setting, Settings};

/// What a `.jpf` file adds to its program.
#[derive(Default)]
pub struct JpfFile {
    /// They lie beneath those of the command line.
    pub options: Layer,
    /// The file, and those that it has brought in.
    pub files: Vec<PathBuf>,
}

/// If the target is a `.jpf` file, puts the program that it describes in its place. `words` are
/// those of the command line.
pub fn follow_jpf_file(program: &mut ProgramOptions, words: &[OsString]) -> Result<JpfFile, Error> {
    let file = Path::new(&program.target);
    if file.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case("jpf")) {
        return Ok(JpfFile::default());
    }
    let (file, here) = (absolute(file)?, absolute(".".as_ref())?);
    let mut settings = Settings::read(&file, &here, &program.surroundings.properties)?;
    describe_program(&mut settings, &file, &here, program)?;

    let options = words.iter().take_while(|word| *word != "--");
    let mut names = options.filter_map(|word| word.to_str()?.split('=').next());
    let layer = search::options(&mut settings, names.any(|name| name == "--strategy"))?;

    let unused =
        settings.unused().into_iter().map(|it| format!("{}: ignoring {}", it.place, it.key));
    for warning in settings.warnings.iter().cloned().chain(unused) {
        output::warn(warning);
    }
    Ok(JpfFile { options: layer, files: settings.files_read })
}

fn describe_program(
    settings: &mut Settings,
    file: &Path,
    here: &Path,
    program: &mut ProgramOptions,
) -> Result<(), Error> {
    let target = settings.take("target").filter(|target| !target.value.is_empty());
    let target = target.ok_or_else(|| {
        Error::bad_input(format!(
            "{} has no key `target`, which names the main class",
            file.display()
        ))
    })?;
    if let Some(entry) = settings.take("target.entry").filter(|it| !it.value.starts_with("main(")) {
        return Err(entry.mistake("a program starts only at `main`; call this method from there"));
    }
    if target.value.contains(['"', '\'', '#']) {
        let value = &target.value;
        return Err(target.mistake(&format!(
            "{value} is no class name; a value takes no quotes, and a comment needs a line of its own"
        )));
    }
    program.target = target.value.into();

    let arguments = settings.take("target.args").or_else(|| settings.take("target_args"));
    if program.arguments.is_empty() {
        program.arguments = arguments.map_or(Vec::new(), |arguments| arguments.list());
    }

    let folders = [here, file.parent().unwrap_or(here)];
    let mut path = |key| {
        let lists = settings.take_paths(key);
        let entries = lists.iter().flat_map(Setting::names).flat_map(|list| {
            Vec::from_iter(env::split_paths(&list).flat_map(|entry| locate(&entry, folders)))
        });
        Some(Vec::from_iter(entries)).filter(|entries| !entries.is_empty())
    };
    let (class_path, source_path) = (path("classpath"), path("sourcepath"));
    let given = &mut program.surroundings;
    let class_path = class_path.unwrap_or_else(|| locate(".".as_ref(), folders));
    if given.class_path.is_none() {
        given.class_path = Some(joined(&class_path, file)?);
    }
    if given.source_path.is_none() {
        given.source_path = source_path.map(|entries| joined(&entries, file)).transpose()?;
    }
    Ok(())
}

/// What an entry of a path names. JPF looks for a relative one in the current folder, and whoever
/// wrote the file may have meant the file's own.
fn locate(entry: &Path, folders: [&Path; 2]) -> Vec<PathBuf> {
    let places = folders.map(|folder| folder.join(entry).components().collect::<PathBuf>());
    let mut found = Vec::new();
    for place in places.iter().flat_map(|place| matches(place)) {
        if !found.contains(&place) {
            found.push(place);
        }
    }
    // The error for a missing class lists it.
    if found.is_empty() { vec![places[0].clone()] } else { found }
}

/// The files that exist, for a path whose last part may have wildcards.
fn matches(pattern: &Path) -> Vec<PathBuf> {
    let name = pattern.file_name().unwrap_or_default().to_string_lossy();
    let Some(folder) = pattern.parent().filter(|_| name.contains('*')) else {
        return Vec::from_iter(pattern.exists().then(|| pattern.to_owned()));
    };
    let name = WildMatch::new(if name == "*" { "*.jar" } else { &name });
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let files = files.filter(|file| name.matches(&file.file_name().to_string_lossy()));
    let mut files = Vec::from_iter(files.map(|file| file.path()));
    files.sort();
    files
}

fn joined(entries: &[PathBuf], file: &Path) -> Result<String, Error> {
    let path = env::join_paths(entries).map_err(|error| {
        Error::bad_input(format!("{}: a folder cannot be on a path: {error}", file.display()))
    })?;
    Ok(path.to_string_lossy().into_owned())
}
