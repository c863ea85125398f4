//! Finds the classes with `@Replaces` on the class path, and the methods that they stand in for.

use std::iter::successors;

use classfile::{ClassFile, Constant, Member, access, descriptor};
use rustc_hash::FxHashMap;
use vm::{ClassRef, Launch, MethodRef, method_declaration};

const REPLACES: &str = "Lheddle/Replaces;";
/// To unpack every class of every library would take seconds.
const SUFFIX_IN_LIBRARIES: &str = "Model";
/// The files and folders that are looked at, since the class path may be any folder.
const MAX_FILES: usize = 200_000;
/// Damaged classes may extend each other.
const MAX_ANCESTORS: usize = 100;

/// By the internal name of the target.
pub struct Replacements(FxHashMap<&'static str, Replacement>);

/// One model. Classes have their internal names.
pub struct Replacement {
    pub model: &'static str,
    pub target: &'static str,
    stand_ins: Vec<StandIn>,
}

pub struct StandIn {
    /// The name and the descriptor of the target's method.
    replaced: (&'static str, &'static str),
    is_native: bool,
    /// The position among the model's methods.
    pub slot: usize,
    pub is_static: bool,
}

impl Replacements {
    /// An error names what is wrong with a model.
    pub fn find(launch: &Launch) -> Result<Self, String> {
        let mut all = FxHashMap::<_, Replacement>::default();
        let listed = launch.class_path.list_classes(MAX_FILES).filter(|it| {
            it.is_in_folder
                || it.name.ends_with(SUFFIX_IN_LIBRARIES)
                || launch.user_jars.iter().any(|jar| jar == it.entry)
        });
        // A damaged class is reported when the program needs it.
        let files = listed.filter_map(|it| {
            let bytes = launch.class_path.find_class(&it.name).ok()??.bytes;
            memchr::memmem::find(bytes, REPLACES.as_bytes())?;
            ClassFile::parse(bytes).ok().filter(|file| file.name == it.name)
        });
        for file in files {
            let model = file.name.replace('/', ".");
            let found = Replacement::of(launch, &file);
            let Some(found) = found.map_err(|it| format!("the model {model} {it}"))? else {
                continue;
            };
            if let Some(other) = all.insert(found.target, found).filter(|it| it.model != file.name)
            {
                let [other, target] = [other.model, other.target].map(|it| it.replace('/', "."));
                return Err(format!("both {other} and {model} replace {target}; keep only one"));
            }
        }
        Ok(Self(all))
    }

    /// The model that has a part in calls of the method.
    pub fn of(&self, method: MethodRef) -> Option<&Replacement> {
        let replacement = self.0.get(method.class.name)?;
        let makes_companion = method.name == "<init>" && replacement.has_companions();
        (makes_companion || replacement.stand_in_for(method).is_some()).then_some(replacement)
    }

    pub fn has_natives_of(&self, class: ClassRef) -> bool {
        self.0.get(class.name).is_some_and(|it| it.stand_ins.iter().any(|it| it.is_native))
    }
}

impl Replacement {
    /// An error goes on from the model's name.
    fn of(launch: &Launch, model: &ClassFile) -> Result<Option<Self>, String> {
        let Some(name) = target_name(model)? else { return Ok(None) };
        let target = read_class(launch, &name).ok_or_else(|| {
            format!("replaces {}, which is not on the class path", name.replace('/', "."))
        })?;
        if target.name == model.name {
            return Err("replaces itself; name the class that it stands in for".to_owned());
        }
        let mut stand_ins = Vec::new();
        for (slot, method) in model.methods.iter().enumerate() {
            if method.access & (access::PRIVATE | access::SYNTHETIC) == 0 {
                let stand_in = StandIn::of(&target, slot, method)?;
                if stand_in.is_none() {
                    require_not_inherited(launch, &target, method)?;
                }
                stand_ins.extend(stand_in);
            }
        }
        if model.access & access::ABSTRACT != 0 && stand_ins.iter().any(|it| !it.is_static) {
            return Err("is abstract, so its stand-ins must be static".to_owned());
        }
        if stand_ins.is_empty() {
            let target = name.replace('/', ".");
            return Err(format!("has no method that is named like one which {target} declares"));
        }
        Ok(Some(Self { model: model.name, target: target.name, stand_ins }))
    }

    pub fn stand_in_for(&self, method: MethodRef) -> Option<&StandIn> {
        self.stand_ins.iter().find(|it| it.replaced == (method.name, method.descriptor))
    }

    /// Whether each object of the target has one of the model.
    pub fn has_companions(&self) -> bool {
        self.stand_ins.iter().any(|it| !it.is_static)
    }
}

impl StandIn {
    /// `None` for a method that has no namesake in the target, and so is the model's own.
    fn of(target: &ClassFile, slot: usize, method: &Member) -> Result<Option<Self>, String> {
        let name = match method.name {
            "<init>" | "<clinit>" => return Ok(None),
            "$init" => "<init>",
            "$clinit" => "<clinit>",
            name => name,
        };
        let has_body = |it: &&Member| it.name == name && it.access & access::ABSTRACT == 0;
        let namesakes = Vec::from_iter(target.methods.iter().filter(has_body));
        let is_static = method.access & access::STATIC != 0;
        match namesakes.iter().find(|replaced| fits(method, target.name, replaced)) {
            Some(it) => {
                let is_native = it.access & access::NATIVE != 0;
                Ok(Some(Self { replaced: (it.name, it.descriptor), is_native, slot, is_static }))
            }
            None if namesakes.is_empty() => Ok(None),
            None => {
                let wanted = namesakes.iter().map(|it| declaration(it));
                Err(format!(
                    "has `{}`, which fits no method of {}; make it private, or match: {}",
                    declaration(method),
                    target.name.replace('/', "."),
                    Vec::from_iter(wanted).join("; ")
                ))
            }
        }
    }
}

/// Such a method looks like a stand-in, and would never be called. `toString` and its kin may well
/// be the model's own.
fn require_not_inherited(
    launch: &Launch,
    target: &ClassFile,
    method: &Member,
) -> Result<(), String> {
    let parent = |it: &ClassFile| read_class(launch, it.super_name?);
    let is_namesake = |it: &Member| {
        it.name == method.name && !it.name.starts_with('<') && fits(method, target.name, it)
    };
    let mut ancestors = successors(parent(target), parent).take(MAX_ANCESTORS);
    match ancestors.find(|it| it.super_name.is_some() && it.methods.iter().any(is_namesake)) {
        Some(owner) => Err(format!(
            "has `{}`, which its target only inherits; put it into a model of {}, or make it private",
            declaration(method),
            owner.name.replace('/', ".")
        )),
        None => Ok(()),
    }
}

/// A static stand-in for an instance method takes the receiver first.
fn fits(stand_in: &Member, target: &str, replaced: &Member) -> bool {
    match [stand_in, replaced].map(|it| it.access & access::STATIC != 0) {
        [false, true] => false,
        [true, false] => [target, "java/lang/Object"].into_iter().any(|receiver| {
            stand_in.descriptor == format!("(L{receiver};{}", &replaced.descriptor[1..])
        }),
        _ => stand_in.descriptor == replaced.descriptor,
    }
}

fn declaration(method: &Member) -> String {
    let modifier = if method.access & access::STATIC != 0 { "static " } else { "" };
    format!("{modifier}{}", method_declaration(method.name, method.descriptor))
}

/// `None` for a class that only mentions the annotation.
fn target_name(model: &ClassFile) -> Result<Option<String>, String> {
    let annotations = model.annotations(&model.attributes);
    let Some(replaces) = annotations.iter().find(|it| it.descriptor == REPLACES) else {
        return Ok(None);
    };
    match replaces.constants[..] {
        [(element, Constant::Utf8(text))] => {
            let text = String::from_utf16_lossy(&text.to_utf16());
            let name = if element == "value" { descriptor::class_name(&text) } else { &text };
            Ok(Some(name.replace('.', "/")))
        }
        _ => Err("must give @Replaces either a class or a name".to_owned()),
    }
}

fn read_class(launch: &Launch, name: &str) -> Option<ClassFile> {
    let of_jdk = launch.jdk.find_class(name).ok()?.map(|class| class.bytes);
    let bytes = of_jdk.or_else(|| Some(launch.class_path.find_class(name).ok()??.bytes))?;
    ClassFile::parse(bytes).ok()
}
