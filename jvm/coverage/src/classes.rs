//! Lists the user's classes, also those that no execution has loaded.

use classfile::Constant;
use rustc_hash::FxHashSet;
use vm::{ClassRef, LoaderId, Program};

/// The default class path is the working folder, which may be anything.
const MAX_FOLDER_ENTRIES: usize = 20_000;

/// The user's classes that are `roots`, or that those name, directly or not.
pub fn referenced_classes(
    program: &Program,
    roots: impl IntoIterator<Item = ClassRef>,
) -> Vec<ClassRef> {
    let mut seen = FxHashSet::default();
    let mut classes: Vec<ClassRef> = roots.into_iter().filter(|it| seen.insert(it.name)).collect();
    let mut position = 0;
    while let Some(&class) = classes.get(position) {
        position += 1;
        let Some(file) = &class.file else { continue };
        for index in 1..file.pool.size() {
            if let Ok(Constant::Class(name)) = file.pool.get(index as u16)
                && seen.insert(name)
            {
                classes.extend(user_class(program, name));
            }
        }
    }
    classes
}

/// The classes in the folders of the class path.
pub(crate) fn listed_classes(program: &Program) -> Vec<ClassRef> {
    let listed = program.launch.class_path.list_classes(MAX_FOLDER_ENTRIES);
    listed.filter(|it| it.is_in_folder).filter_map(|it| user_class(program, &it.name)).collect()
}

/// The class of this internal name, if it is the user's and can be linked.
pub fn user_class(program: &Program, name: &str) -> Option<ClassRef> {
    // Asking the class path first spares the loading of the JDK's classes.
    program.launch.class_path.find_class(name).ok()??;
    program.find(LoaderId::APPLICATION, name).ok()?.filter(|class| class.is_user_code)
}

/// The user's classes of which some method has run, and the main class.
pub fn used_classes(program: &Program) -> Vec<ClassRef> {
    let has_run = |class: &ClassRef| class.methods().iter().any(|it| it.has_been_called());
    let classes = program.classes.iter().map(|(_, &class)| class);
    let used = classes.filter(|class| class.is_user_code && has_run(class));
    user_class(program, &program.launch.main_class.replace('.', "/"))
        .into_iter()
        .chain(used)
        .collect()
}
