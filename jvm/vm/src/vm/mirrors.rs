//! `Class` objects, and the modules and loaders that they point to.

use super::Vm;
use crate::class::{ClassRef, LoaderId, MethodRef};
use crate::header;
use crate::value::Ref;

impl Vm {
    /// The `Class` object of a class.
    #[inline]
    pub fn mirror(&mut self, class: ClassRef) -> Ref {
        let mirror = self.adopt(self.program.mirror(class));
        if let Some(defined) = class.defined_class().filter(|&defined| defined != class) {
            self.copy_home(defined, mirror);
        }
        mirror
    }

    /// The class that a `Class` object, which is not null, stands for.
    #[inline]
    pub fn mirrored_class(&self, mirror: Ref) -> ClassRef {
        self.program.class(self.state.heap.word(mirror, header::MIRRORED_CLASS))
    }

    pub fn method_by_id(&self, id: u32) -> MethodRef {
        self.program.methods[id as usize]
    }

    /// Tells the VM of a named module. The classes of a JDK module can be loaded once the boot has
    /// defined it; modules defined later are the caller's to keep track of.
    pub fn define_module(&mut self, module: Ref, name: &str) {
        if self.is_booted() {
            return;
        }
        let loader = self.raw_get::<Ref>(module, "loader");
        let id = self.loader_id(loader);
        let mut layer = self.program.boot_layer.lock();
        layer.modules.insert(name.to_owned(), (module, id));
        if id.is_built_in() && id != LoaderId::BOOT {
            layer.loaders[id.0 as usize] = loader;
            layer.unnamed_modules[id.0 as usize] = self.raw_get(loader, "unnamedModule");
        }
        drop(layer);
        self.state.base.pinned.push(module);
        if name == "java.base" {
            let earlier: Vec<Ref> = self
                .program
                .classes
                .iter()
                .filter_map(|(_, it)| it.mirror.get().copied())
                .collect();
            self.state.heap.adopt_constants();
            for mirror in earlier {
                self.raw_set(mirror, "module", module);
            }
        }
    }

    /// Tells the VM of the module that has the classes which an agent adds to the boot loader.
    pub fn define_unnamed_boot_module(&mut self, module: Ref) {
        self.program.boot_layer.lock().unnamed_modules[LoaderId::BOOT.0 as usize] = module;
    }

    /// Makes the application class loader known, in case no module of the boot layer is its.
    pub(crate) fn define_application_loader(&mut self, loader: Ref) {
        let mut layer = self.program.boot_layer.lock();
        layer.loaders[LoaderId::APPLICATION.0 as usize] = loader;
        layer.unnamed_modules[LoaderId::APPLICATION.0 as usize] =
            self.raw_get(loader, "unnamedModule");
        self.state.base.pinned.push(loader);
    }

    /// Gives an array or a generated class the loader and module of the class that it comes from.
    #[cold]
    fn copy_home(&mut self, defined: ClassRef, mirror: Ref) {
        if self.raw_get::<Ref>(mirror, "module").is_null() {
            let source = self.mirror(defined);
            for name in ["classLoader", "module"] {
                self.raw_set(mirror, name, self.raw_get::<Ref>(source, name));
            }
            if let Some(component) = self.mirrored_class(mirror).component {
                self.mirror(component);
            }
        }
    }
}
