//! The classes in a method descriptor.

use std::borrow::Cow;

use classfile::descriptor;
use vm::{ClassRef, Context, Origin, Outcome, Ref};

/// The parameter types and then the return type of a descriptor, as one class understands it.
pub struct Signature {
    pub host: ClassRef,
    pub descriptor: &'static str,
    /// The classes, if they are the same in every execution.
    fixed: Option<Vec<ClassRef>>,
}

impl Signature {
    pub fn resolve(cx: &mut Context, host: ClassRef, descriptor: &'static str) -> Outcome<Self> {
        let classes = load(cx, host, descriptor)?;
        let fixed = classes.iter().all(|class| is_fixed(host, class)).then_some(classes);
        Ok(Self { host, descriptor, fixed })
    }

    #[inline]
    pub fn classes(&self, cx: &mut Context) -> Outcome<Cow<'_, [ClassRef]>> {
        Ok(match &self.fixed {
            Some(classes) => Cow::Borrowed(classes),
            None => Cow::Owned(load(cx, self.host, self.descriptor)?),
        })
    }
}

/// A new `Class[]` of the parameter types and then the return type.
pub fn mirrors(cx: &mut Context, host: ClassRef, descriptor: &str) -> Outcome<Ref> {
    let classes = load(cx, host, descriptor)?;
    let mirrors: Vec<Ref> = classes.into_iter().map(|class| cx.mirror(class)).collect();
    let class = cx.jdk_class("java/lang/Class")?;
    Ok(cx.new_reference_array(class, &mirrors))
}

fn load(cx: &mut Context, host: ClassRef, descriptor: &str) -> Outcome<Vec<ClassRef>> {
    let types = descriptor::parameters(descriptor).chain([descriptor::return_type(descriptor)]);
    types.map(|name| cx.load_type(host, name)).collect()
}

/// Whether `host` means this class by its name in every execution. A loader of the program's may
/// answer otherwise in another.
pub fn is_fixed(host: ClassRef, class: ClassRef) -> bool {
    match (&class.origin, class.component) {
        (_, Some(component)) => is_fixed(host, component),
        (Origin::Primitive, _) => true,
        (Origin::Defined | Origin::Hidden { .. }, _) => class == host.identity(),
        _ => host.loader.is_built_in() || class.name.starts_with("java/"),
    }
}
