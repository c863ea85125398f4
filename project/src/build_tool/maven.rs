//! Maven, which describes its modules through the extension in `build-tools/java`.

use std::fs;
use std::path::{Path, PathBuf};

use super::module::{SourceFolder, class_files_of};
use super::{Build, Failed, Module, Project, TOOL_CLASSES, Tool};
use crate::error::Error;
use crate::files::{scratch_folder, write_classes, write_file};
use crate::stamps::{self, Stamps};

const COMPONENTS: &str = include_str!("../../build-tools/components.xml");
const POM: &str = "pom.xml";

/// Also gives the nearest folder that shows the project to be there.
pub fn find(folder: &Path) -> Option<(Project, &Path)> {
    let scope = folder.ancestors().find(|it| it.join(POM).is_file())?;
    let mut root = scope;
    for above in scope.ancestors().skip(1) {
        if listed_modules(above).iter().any(|module| module == root) {
            root = above;
        }
    }
    Some((Project { tool: Tool::Maven, root: root.to_owned(), scope: scope.to_owned() }, scope))
}

/// The folders of the modules that a POM names, in any profile, or that Maven 4 finds for it.
fn listed_modules(folder: &Path) -> Vec<PathBuf> {
    let bytes = fs::read(folder.join(POM)).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let Ok(pom) = roxmltree::Document::parse_with_options(&text, options) else {
        return Vec::new();
    };
    // The configuration of a plugin may have elements of the same names.
    let is_module = |node: &roxmltree::Node| {
        let path: Vec<&str> = node.ancestors().take(3).map(|it| it.tag_name().name()).collect();
        matches!(
            path[..],
            ["module", "modules", "project" | "profile"]
                | ["subproject", "subprojects", "project" | "profile"]
        )
    };
    let names = pom.descendants().filter(is_module).filter_map(|node| node.text());
    let mut named: Vec<PathBuf> = names.map(|name| folder.join(name.trim())).collect();
    let says = |name: &str| pom.root_element().children().find(|it| it.tag_name().name() == name);
    let is_newer = pom.root_element().tag_name().namespace().is_some_and(|it| it.contains("/4.1"))
        || says("modelVersion").is_some_and(|it| it.text().map(str::trim) != Some("4.0.0"));
    let is_parent = says("packaging").and_then(|it| it.text()).map(str::trim) == Some("pom");
    if is_newer && is_parent && says("modules").or(says("subprojects")).is_none() {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        named.extend(entries.map(|entry| entry.path().join(POM)));
    }
    let paths = named.iter().filter_map(|path| path.canonicalize().ok());
    paths.map(|it| if it.is_file() { it.parent().unwrap_or(&it).to_owned() } else { it }).collect()
}

pub fn build(project: &Project, build: &Build) -> Result<Vec<Module>, Error> {
    let modules = describe(project, build)?;
    let overlooked: Vec<PathBuf> = modules.iter().flat_map(newer_than_their_classes).collect();
    if overlooked.is_empty() {
        return Ok(modules);
    }
    remove_stale_outputs(&modules, &overlooked, false)?;
    describe(project, build)
}

/// By the time at which a source was put in place, whatever its date says.
fn newer_than_their_classes(module: &Module) -> Vec<PathBuf> {
    let mut newer = Vec::new();
    for source in &module.sources {
        let Some(output) = &source.output else { continue };
        for (file, stamp) in java_files(module, source) {
            let place = file.strip_prefix(&source.folder).unwrap_or(&file).with_extension("class");
            let compiled = fs::metadata(output.join(place)).and_then(|class| class.modified());
            newer.extend(compiled.is_ok_and(|time| stamp.is_after(time)).then_some(file));
        }
    }
    newer
}

/// Not those that the build generates.
fn java_files(module: &Module, source: &SourceFolder) -> Stamps {
    let mut files = stamps::take([&source.folder], &[&module.build_folder]);
    files.retain(|file, _| file.extension().is_some_and(|it| it == "java"));
    files
}

fn describe(project: &Project, build: &Build) -> Result<Vec<Module>, Error> {
    let Project { root, scope, .. } = project;
    let extension = scratch_folder()?;
    write_file(&extension.path().join("META-INF/plexus/components.xml"), COMPONENTS)?;
    write_classes(extension.path(), TOOL_CLASSES)?;
    let ask = |folder: &Path, choice: &[&str]| {
        let class_path = format!("-Dmaven.ext.class.path={}", extension.path().display());
        let own = ["--batch-mode", "--quiet", &class_path, "process-test-classes"];
        let words = own.iter().chain(choice).map(|&word| word.to_owned());
        project.ask(
            build,
            folder,
            &words.chain(build.arguments.iter().cloned()).collect::<Vec<_>>(),
        )
    };

    // Maven 3 does not choose the modules of a chosen one.
    let is_leaf = scope != root && listed_modules(scope).is_empty();
    let place = Path::new(".").join(scope.strip_prefix(root).unwrap_or(scope));
    let choice = ["--also-make", "--projects", &place.to_string_lossy()];
    let mut modules = match ask(root, if is_leaf { &choice } else { &[] }) {
        // The profile that lists the module is not active.
        Err(Failed::Build { log, .. }) if log.contains("Could not find the selected project") => {
            ask(scope, &[])?
        }
        answer => answer?,
    };
    for module in &mut modules {
        module.build_files.extend([root.join(".mvn"), module.folder.join(".mvn")]);
        if scope != root && !module.folder.starts_with(scope) {
            module.tasks.clear();
            module.left_out.clear();
        }
    }
    Ok(modules)
}

/// Maven compiles only when a source is newer than its class. It misses a file that was restored
/// with its old date, new compiler options and another JDK, and it keeps a deleted resource.
pub fn remove_stale_outputs(
    modules: &[Module],
    changed: &[PathBuf],
    all_classes: bool,
) -> Result<(), Error> {
    for module in modules {
        for source in &module.sources {
            let is_built = |output: &&PathBuf| output.starts_with(&module.build_folder);
            let Some(output) = source.output.as_ref().filter(is_built) else { continue };
            let mut files = changed.to_vec();
            if all_classes {
                files.extend(java_files(module, source).into_keys());
            }
            let places: Vec<&Path> =
                files.iter().filter_map(|file| file.strip_prefix(&source.folder).ok()).collect();
            let copies = places.iter().map(|place| output.join(place));
            for stale in class_files_of(&places, output).into_iter().chain(copies) {
                if stale.is_file() {
                    fs::remove_file(&stale)
                        .map_err(|it| Error::file("remove the stale", &stale, it))?;
                }
            }
        }
    }
    Ok(())
}
