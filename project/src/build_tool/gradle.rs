//! Gradle, which describes its projects through the script `build-tools/describe.gradle`.

use std::path::Path;

use super::{Build, Module, Project, Tool};
use crate::error::Error;
use crate::files::{scratch_folder, write_file};

pub const SCRIPT: &str = concat!(
    include_str!("../../build-tools/module.gradle"),
    include_str!("../../build-tools/describe.gradle")
);

/// The script reads the build's model while its tasks run, which these features forbid.
const OPTIONS: [&str; 6] = [
    "--quiet",
    "--console=plain",
    "-Dorg.gradle.configuration-cache=false",
    "-Dorg.gradle.unsafe.configuration-cache=false",
    "-Dorg.gradle.unsafe.isolated-projects=false",
    "-Dorg.gradle.configureondemand=false",
];

/// Also gives the nearest folder that shows the project to be there.
pub fn find(folder: &Path) -> Option<(Project, &Path)> {
    let nearest =
        folder.ancestors().find(|it| has_script(it, "build") || has_script(it, "settings"))?;
    let root = nearest.ancestors().find(|it| has_script(it, "settings")).unwrap_or(nearest);
    // A subproject needs no script of its own.
    let scope = folder.ancestors().find(|&it| it == nearest || it.join("src").is_dir())?;
    Some((Project { tool: Tool::Gradle, root: root.to_owned(), scope: scope.to_owned() }, nearest))
}

fn has_script(folder: &Path, name: &str) -> bool {
    ["gradle", "gradle.kts"].iter().any(|ending| folder.join(format!("{name}.{ending}")).is_file())
}

pub fn build(project: &Project, build: &Build) -> Result<Vec<Module>, Error> {
    let scratch = scratch_folder()?;
    let script = scratch.path().join("heddle.gradle");
    write_file(&script, SCRIPT)?;
    let mut arguments = OPTIONS.map(str::to_owned).to_vec();
    arguments.extend(["--init-script".to_owned(), script.display().to_string()]);
    arguments.extend(build.arguments.iter().cloned().chain([":heddleDescribe".to_owned()]));
    // From there, Gradle notices a project that the settings above it do not include.
    let folder =
        project.scope.ancestors().find(|&it| it == project.root || has_script(it, "build"));
    let mut modules = project.ask(build, folder.unwrap_or(&project.root), &arguments)?;
    modules.sort_by(|a, b| a.folder.cmp(&b.folder));
    Ok(modules)
}
