//! `java.lang.Module`. The JDK keeps its own record of reads and exports, which reflection obeys;
//! the VM does not check them when it links.

use classfile::ClassFile;
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Vm};

use super::CLASSES;

const BOOT_UNNAMED_KEY: &str = "module unnamed";

fn define_module(
    cx: &mut Context,
    module: Ref,
    _is_open: bool,
    _version: Ref,
    _location: Ref,
    packages: Ref,
) -> Outcome<()> {
    if !cx.is_booted() {
        let name = cx.text(cx.raw_get(module, "name"));
        cx.define_module(module, &name);
    } else if !packages.is_null() {
        for package in cx.raw_elements(packages) {
            let package = cx.text(package).replace('.', "/");
            let loader = cx.raw_get(module, "loader");
            let key = package_key(cx, loader, &package);
            cx.table_put(&key, module);
        }
    }
    Ok(())
}

/// The module that a class joins when the program defines it in a loader.
pub(super) fn module_for(cx: &mut Context, loader: Ref, file: &ClassFile) -> Outcome<Ref> {
    let package = package_of(file.name);
    let key = package_key(cx, loader, package);
    let module = cx.table_get(&key);
    if !module.is_null() {
        return Ok(module);
    }
    // The packages of the boot layer are not listed. A proxy gets into one by its interface.
    for &name in file.super_name.iter().chain(&file.interfaces) {
        if package_of(name) == package
            && let Some(supertype) = cx.find_loaded_class(loader, name)?
            && cx.loader_of(supertype) == loader
        {
            let mirror = cx.mirror(supertype);
            return Ok(cx.raw_get(mirror, "module"));
        }
    }
    Ok(if loader.is_null() {
        cx.table_get(BOOT_UNNAMED_KEY)
    } else {
        cx.raw_get(loader, "unnamedModule")
    })
}

fn package_of(class: &str) -> &str {
    class.rsplit_once('/').map_or("", |(package, _)| package)
}

fn package_key(vm: &mut Vm, loader: Ref, package: &str) -> String {
    format!("module {} {package}", vm.loader_id(loader).number())
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Module")
        .add("defineModule0", ANY_DESCRIPTOR, define_module)
        .ignore("addReads0", ANY_DESCRIPTOR)
        .ignore("addExports0", ANY_DESCRIPTOR)
        .ignore("addExportsToAll0", ANY_DESCRIPTOR)
        .ignore("addExportsToAllUnnamed0", ANY_DESCRIPTOR);

    let location = "(Ljava/lang/String;)Ljava/lang/String;";
    let names = "()[Ljava/lang/String;";
    natives
        .class("jdk/internal/loader/BootLoader")
        .add("setBootLoaderUnnamedModule0", ANY_DESCRIPTOR, |cx: &mut Context, module: Ref| {
            cx.table_put(BOOT_UNNAMED_KEY, module);
            cx.define_unnamed_boot_module(module);
            Ok(())
        })
        .forward("getSystemPackageLocation", location, [CLASSES.0, "bootPackageLocation", location])
        .forward("getSystemPackageNames", names, [CLASSES.0, "bootPackageNames", names]);
}
