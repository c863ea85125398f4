//! The `Package` objects of the class path, which are defined when they are first asked for.

use std::path::Path;

use vm::{ANY_DESCRIPTOR, Context, LoaderId, Natives, Origin, Outcome, Ref, Trap, Vm};

use super::CLASSES;

fn package_of_class(cx: &mut Context, loader: Ref, class: Ref) -> Outcome<Ref> {
    let class = cx.mirrored_class(class.non_null()?);
    match &class.origin {
        Origin::ClassPath { entry } => define_first(cx, loader, class.package(), |_| Some(entry)),
        _ => Err(Trap::original()),
    }
}

/// The application loader has every package that it could load a class of.
fn defined_package(cx: &mut Context, loader: Ref, name: Ref) -> Outcome<Ref> {
    let is_built_in = cx.class_of(loader).extends("jdk/internal/loader/BuiltinClassLoader");
    if name.is_null() || !is_built_in || cx.loader_id(loader) != LoaderId::APPLICATION {
        return Err(Trap::original());
    }
    let name = cx.text(name);
    if name.contains('/') {
        return Ok(Ref::NULL);
    }
    let package = name.replace('.', "/");
    define_first(cx, loader, &package, |cx| cx.launch().class_path.find_package(&package))
}

/// Makes sure that the loader has the package, and then lets it answer.
fn define_first(
    cx: &mut Context,
    loader: Ref,
    package: &str,
    find_entry: impl FnOnce(&Vm) -> Option<&'static Path>,
) -> Outcome<Ref> {
    let key = format!("package {package}");
    let Some(entry) = cx.table_get(&key).is_null().then(|| find_entry(cx)).flatten() else {
        return Err(Trap::original());
    };
    let manifest = if package.is_empty() { &[] } else { cx.launch().class_path.manifest(entry) };
    let arguments = [
        cx.new_string(&key),
        loader,
        cx.literal(&package.replace('/', ".")),
        cx.new_string(&entry.to_string_lossy()),
        cx.new_byte_array(manifest),
    ];
    Err(CLASSES.call_and_retry(cx, "defineClassPathPackage", &arguments).atomically())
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
