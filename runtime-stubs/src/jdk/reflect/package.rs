//! The `Package` objects of the class path, which are defined when they are first asked for.

use std::path::Path;

use jvm::{ANY_DESCRIPTOR, LoaderId, Natives, Origin, Outcome, Ref, Trap, Vm};

use super::CLASSES;

fn package_of_class(vm: &mut Vm, loader: Ref, class: Ref) -> Outcome<Ref> {
    let class = vm.mirrored_class(class.non_null()?);
    match &class.origin {
        Origin::ClassPath { entry } => define_first(vm, loader, class.package(), |_| Some(entry)),
        _ => Err(Trap::original()),
    }
}

/// The application loader has every package that it could load a class of.
fn defined_package(vm: &mut Vm, loader: Ref, name: Ref) -> Outcome<Ref> {
    let is_built_in = vm.class_of(loader).extends("jdk/internal/loader/BuiltinClassLoader");
    if name.is_null() || !is_built_in || vm.loader_id(loader) != LoaderId::APPLICATION {
        return Err(Trap::original());
    }
    let name = vm.text(name);
    if name.contains('/') {
        return Ok(Ref::NULL);
    }
    let package = name.replace('.', "/");
    define_first(vm, loader, &package, |vm| vm.launch().class_path.find_package(&package))
}

/// Makes sure that the loader has the package, and then lets it answer.
fn define_first(
    vm: &mut Vm,
    loader: Ref,
    package: &str,
    find_entry: impl FnOnce(&Vm) -> Option<&'static Path>,
) -> Outcome<Ref> {
    let key = format!("package {package}");
    let Some(entry) = vm.table_get(&key).is_null().then(|| find_entry(vm)).flatten() else {
        return Err(Trap::original());
    };
    let manifest = if package.is_empty() { &[] } else { vm.launch().class_path.manifest(entry) };
    let arguments = [
        vm.new_string(&key),
        loader,
        vm.literal(&package.replace('/', ".")),
        vm.new_string(&entry.to_string_lossy()),
        vm.new_byte_array(manifest),
    ];
    Err(CLASSES.call_and_retry(vm, "defineClassPathPackage", &arguments).as_one_step())
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/ClassLoader")
        .add("definePackage", "(Ljava/lang/Class;)Ljava/lang/Package;", package_of_class)
        .add("getDefinedPackage", ANY_DESCRIPTOR, defined_package);
    let from_manifest =
        "(Ljava/lang/String;Ljava/util/jar/Manifest;Ljava/net/URL;)Ljava/lang/Package;";
    natives.class(CLASSES.0).forward(
        "definePackage",
        ANY_DESCRIPTOR,
        ["jdk/internal/loader/BuiltinClassLoader", "definePackage", from_manifest],
    );
}
