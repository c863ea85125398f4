//! The attributes of `@ModelCheck`, read from class files. Each is named after its option.

use std::collections::{HashMap, HashSet};

use classfile::{Attributes, ClassFile, Constant, Member, descriptor};
use classpath::ClassPath;
use percent_encoding::percent_decode_str;
use project::Test;
use project::classes::{lineage, load, with_outer_classes};

use crate::error::Error;
use crate::options::{Layer, Scope, Settable};

const MODEL_CHECK: &str = "Lheddle/ModelCheck;";

type Elements = Vec<(&'static str, Constant)>;

pub struct Annotations {
    class_path: ClassPath,
    options: Vec<Settable>,
    /// Of each class that has been read, by its name in internal form.
    lineages: HashMap<String, Vec<ClassFile>>,
}

impl Annotations {
    pub fn new(class_path: ClassPath) -> Self {
        Self { class_path, options: Settable::all(), lineages: HashMap::new() }
    }

    /// Each attribute of the method covers that of its class, and that the outer class's.
    pub fn layer_for(&mut self, test: &Test) -> Result<Layer, Error> {
        let class = test.class().replace('.', "/");
        for name in with_outer_classes(&class) {
            self.lineages.entry(name.to_owned()).or_insert_with(|| lineage(&self.class_path, name));
        }
        let id = percent_decode_str(&test.found.id).decode_utf8_lossy();
        let of_classes = with_outer_classes(&class).filter_map(|name| {
            self.lineages[name].iter().find_map(|it| self.find(it, &it.attributes))
        });
        let of_method = self.lineages[&class].iter().find_map(|class| {
            let method = class.methods.iter().find(|it| is_method_of(&id, it))?;
            Some(self.find(class, &method.attributes))
        });
        let mut layer = Layer::default();
        for (attribute, value) in of_classes.chain(of_method.flatten()).flatten() {
            self.set(&mut layer, attribute, value).map_err(|cause| {
                Error::bad_input(format!("@ModelCheck({attribute}) of {}: {cause}", test.name))
            })?;
        }
        Ok(layer)
    }

    fn set(&self, layer: &mut Layer, attribute: &str, value: Constant) -> Result<(), String> {
        let is_named = |it: &&Settable| it.name.replace('-', "").eq_ignore_ascii_case(attribute);
        let option = self.options.iter().filter(|it| it.scope == Scope::Test).find(is_named);
        let option = option.ok_or("this Heddle is older than the jar, and lacks the attribute")?;
        let text = match value {
            Constant::Integer(truth) if option.is_flag => (truth != 0).to_string(),
            Constant::Integer(number) => number.to_string(),
            Constant::Long(number) => number.to_string(),
            Constant::Utf8(text) => String::from_utf16_lossy(&text.to_utf16()),
            _ => return Err("the value has an unknown type".to_owned()),
        };
        // These are the defaults in the annotation's declaration.
        if text.is_empty() || text == "-1" { Ok(()) } else { layer.set(option, &[text]) }
    }

    /// The annotation itself, or that on another annotation, as JUnit allows.
    fn find(&self, class: &ClassFile, attributes: &Attributes) -> Option<Elements> {
        let mut pending = class.annotations(attributes);
        let mut seen = HashSet::new();
        loop {
            if let Some(found) = pending.iter().find(|it| it.descriptor == MODEL_CHECK) {
                return Some(found.constants.clone());
            }
            let name = descriptor::class_name(pending.pop()?.descriptor);
            let is_new = !name.starts_with("org/junit/") && seen.insert(name);
            if let Some(declaration) = is_new.then(|| load(&self.class_path, name)).flatten() {
                pending.extend(declaration.annotations(&declaration.attributes));
            }
        }
    }
}

/// The unique id of a method of JUnit 5 ends as in `[method:name(int, java.lang.String)]`.
fn is_method_of(id: &str, method: &Member) -> bool {
    if !id.contains(method.name) {
        return false;
    }
    let names = descriptor::parameters(method.descriptor).map(|parameter| match parameter {
        _ if parameter.starts_with('[') => parameter.replace('/', "."),
        _ if parameter.starts_with('L') => descriptor::class_name(parameter).replace('/', "."),
        _ => descriptor::BasicType::of(parameter).keyword().to_owned(),
    });
    let signature = format!("{}({})]", method.name, names.collect::<Vec<_>>().join(", "));
    id.strip_suffix(&signature).is_some_and(|start| start.ends_with([':', '#']))
}
