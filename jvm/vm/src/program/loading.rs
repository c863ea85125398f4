//! Loads the classes of the built-in loaders. That depends on no state, so it is done here and
//! not by the JDK's Java code, whose caches would split states.

use classfile::ClassFile;
use classfile::descriptor::BasicType;

use super::{CoreClasses, Program};
use crate::class::{Class, ClassRef, LoaderId, Origin};
use crate::failure::Failure;
use crate::header;
use crate::trap::Trap;

/// The class file version of a JDK is its release plus this.
const VERSION_OFFSET: u16 = 44;

/// Loading and lookups recurse through them.
pub(crate) const MAX_SUPERTYPES: usize = 1000;

#[derive(Debug)]
pub enum LoadError {
    /// The class, and the message, of the `LinkageError` that the program sees.
    Linkage(&'static str, String),
    BadInput(String),
}

impl LoadError {
    pub fn too_many_supertypes(name: &str) -> Self {
        let name = name.replace('/', ".");
        Self::BadInput(format!(
            "the class {name} has more than {MAX_SUPERTYPES} supertypes, which is Heddle's limit"
        ))
    }
}

impl From<LoadError> for Trap {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Linkage(class, message) => Trap::raise(class, message),
            LoadError::BadInput(message) => Failure::BadInput(message).into(),
        }
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        Failure::BadInput(match error {
            LoadError::Linkage(class, message) => {
                format!("{}: {message}; check the class path", class.replace('/', "."))
            }
            LoadError::BadInput(message) => message,
        })
    }
}

impl From<classpath::Error> for LoadError {
    fn from(error: classpath::Error) -> Self {
        Self::BadInput(error.0)
    }
}

impl Program {
    /// The class, not an array, that a built-in loader or one of its parents has by this name.
    pub fn find(&self, loader: LoaderId, name: &str) -> Result<Option<ClassRef>, LoadError> {
        let found = self.load(name, loader == LoaderId::APPLICATION, &mut Vec::new())?;
        Ok(found.filter(|class| class.loader <= loader))
    }

    /// Any class of the JDK or the library.
    pub fn find_system(&self, name: &str) -> Result<Option<ClassRef>, LoadError> {
        Ok(self.load(name, false, &mut Vec::new())?.filter(|class| class.is_system))
    }

    pub fn array_of(&self, component: ClassRef) -> ClassRef {
        component.array_class.get_or_init(|| {
            let interface = |name| self.named.lock()[name];
            let interfaces = ["java/lang/Cloneable", "java/io/Serializable"].map(interface);
            Class::array(component, self.core().object, interfaces.into()).link(self)
        })
    }

    /// Says why the JDK cannot run a class file of this version, if it cannot.
    pub fn version_problem(&self, file: &ClassFile) -> Option<String> {
        let (needed, release) = (file.major_version - VERSION_OFFSET, self.launch.jdk.release());
        (needed > release).then(|| {
            format!("{} was compiled for Java {needed}, and the JDK is {release}", file.name)
        })
    }

    /// `loading` holds the subtypes that are waiting for this class.
    fn load(
        &self,
        name: &str,
        search_class_path: bool,
        loading: &mut Vec<&'static str>,
    ) -> Result<Option<ClassRef>, LoadError> {
        if let Some(&class) = self.named.lock().get(name) {
            return Ok(Some(class));
        }
        if loading.contains(&name) {
            return Err(LoadError::Linkage("java/lang/ClassCircularityError", name.to_owned()));
        }
        if loading.len() > MAX_SUPERTYPES {
            return Err(LoadError::too_many_supertypes(loading[0]));
        }
        let Some(found) = self.read(name, search_class_path)? else { return Ok(None) };
        let file = self.parse(name, &found)?;
        let is_system = !matches!(found.origin, Origin::ClassPath { .. });

        loading.push(file.name);
        let mut supertypes = Vec::new();
        for &supertype in file.super_name.iter().chain(&file.interfaces) {
            supertypes.push(self.load(supertype, !is_system, loading)?.ok_or_else(|| {
                LoadError::Linkage("java/lang/NoClassDefFoundError", supertype.to_owned())
            })?);
        }
        loading.pop();

        let mut class = Class::of_file(file, found.loader, found.origin, supertypes)?;
        class.is_system = is_system;
        class.is_user_code = found.is_user_code;
        let mut named = self.named.lock();
        Ok(Some(named.entry(class.name).or_insert_with(|| class.link(self))))
    }

    pub(super) fn read(
        &self,
        name: &str,
        search_class_path: bool,
    ) -> Result<Option<Found>, LoadError> {
        let system = |bytes, origin, loader| Found { bytes, origin, loader, is_user_code: false };
        if let Some(&(_, bytes)) = self.support.classes.iter().find(|class| class.0 == name) {
            return Ok(Some(system(bytes, Origin::Support, LoaderId::BOOT)));
        }
        if let Some(class) = self.launch.jdk.find_class(name)? {
            let loader = match class.module {
                "java.base" => Some(LoaderId::BOOT),
                module => self.boot_layer.lock().modules.get(module).map(|defined| defined.1),
            };
            if let Some(loader) = loader {
                return Ok(Some(system(class.bytes, Origin::Jdk { module: class.module }, loader)));
            }
        }
        for file in (self.support.boot_files)(name) {
            if let Some(class) = self.launch.class_path.find_file(&file)? {
                let origin = Origin::ClassPath { entry: class.entry.to_owned() };
                return Ok(Some(system(class.bytes, origin, LoaderId::BOOT)));
            }
        }
        if !search_class_path {
            return Ok(None);
        }
        Ok(self.launch.class_path.find_class(name)?.map(|class| Found {
            bytes: class.bytes,
            origin: Origin::ClassPath { entry: class.entry.to_owned() },
            loader: LoaderId::APPLICATION,
            is_user_code: self.is_users_on_class_path(name, &class),
        }))
    }

    fn parse(&self, name: &str, found: &Found) -> Result<ClassFile, LoadError> {
        let place = match &found.origin {
            Origin::ClassPath { entry } => entry,
            _ => self.launch.jdk.home(),
        };
        let filter = self.support.instruction_filter;
        let file = ClassFile::parse_with_filter(found.bytes, filter).map_err(|error| {
            LoadError::BadInput(format!(
                "the class {name} in {} is damaged: {error}; build it again",
                place.display()
            ))
        })?;
        if file.name != name {
            let message = format!("{name} (wrong name: {})", file.name);
            return Err(LoadError::Linkage("java/lang/NoClassDefFoundError", message));
        }
        match self.version_problem(&file) {
            Some(problem) => Err(LoadError::BadInput(format!(
                "{problem}; choose a newer JDK with --jdk, or compile with a lower --release"
            ))),
            None => Ok(file),
        }
    }

    pub(super) fn load_core_classes(&self) -> Result<CoreClasses, LoadError> {
        let unusable = |lack: &str| {
            let home = self.launch.jdk.home().display();
            LoadError::BadInput(format!(
                "the JDK in {home} lacks {lack}; choose another with --jdk"
            ))
        };
        let load = |name| self.find_system(name)?.ok_or_else(|| unusable(name));
        let field = |class: ClassRef, name| class.field_named(name).ok_or_else(|| unusable(name));
        let (class, string) = (load("java/lang/Class")?, load("java/lang/String")?);
        let thread = load("java/lang/Thread")?;
        load("java/lang/Cloneable")?;
        if class.layout.instance_words > header::MIRRORED_CLASS {
            return Err(unusable("a java.lang.Class of the usual size"));
        }
        let mut primitives = [None; 10];
        for basic_type in BasicType::PRIMITIVES {
            primitives[basic_type as usize] = Some(Class::primitive(basic_type).link(self));
        }
        Ok(CoreClasses {
            object: load("java/lang/Object")?,
            class,
            string,
            thread,
            upcalls: load("jdk/internal/heddle/Upcalls")?,
            string_value: field(string, "value")?,
            string_coder: field(string, "coder")?,
            thread_interrupted: field(thread, "interrupted")?,
            thread_name: field(thread, "name")?,
            thread_id: field(thread, "tid")?,
            primitives,
        })
    }
}

pub(super) struct Found {
    pub bytes: &'static [u8],
    origin: Origin,
    loader: LoaderId,
    is_user_code: bool,
}
