//! JUnit's search for an annotation on a method.
//!
//! For each test it looks through all the methods of the class for set-ups and teardowns, and
//! through the annotations of their annotations. The class files tell faster where there is none.

use classfile::{Attributes, descriptor};
use vm::{ClassRef, Context, Natives, Outcome, Ref, Trap};

use crate::jdk::reflect::reflected_method;

fn is_annotated(cx: &mut Context, element: Ref, annotation: Ref) -> Outcome<bool> {
    if element.is_null()
        || annotation.is_null()
        || !cx.class_of(element).extends("java/lang/reflect/Method")
    {
        return Err(Trap::original());
    }
    let (method, wanted) = (reflected_method(cx, element), cx.mirrored_class(annotation));
    let mut seen = Vec::new();
    if may_bear(cx, method.class, &method.member.attributes, wanted, &mut seen)? {
        return Err(Trap::original());
    }
    Ok(false)
}

/// Whether the annotation may be among these attributes of a class or its member, at any depth.
fn may_bear(
    cx: &mut Context,
    class: ClassRef,
    attributes: &Attributes,
    wanted: ClassRef,
    seen: &mut Vec<&'static str>,
) -> Outcome<bool> {
    // Only Java code can ask a loader of the program's own.
    let Some(file) = class.file.as_ref().filter(|_| class.loader.is_built_in()) else {
        return Ok(true);
    };
    for annotation in file.annotations(attributes) {
        let name = descriptor::class_name(annotation.descriptor);
        if name == wanted.name {
            return Ok(true);
        }
        if name.starts_with("java/lang/annotation/") || seen.contains(&name) {
            continue;
        }
        seen.push(name);
        let loader = cx.loader_of(class);
        // Reflection passes over an annotation whose class is missing.
        if let Some(declared) = cx.find_loaded_class(loader, name)?
            && let Some(file) = &declared.file
            && may_bear(cx, declared, &file.attributes, wanted, seen)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn register(natives: &mut Natives) {
    natives.class("org/junit/platform/commons/util/AnnotationUtils").add(
        "isAnnotated",
        "(Ljava/lang/reflect/AnnotatedElement;Ljava/lang/Class;)Z",
        is_annotated,
    );
}
