//! The objects of `java.lang.reflect` that stand for fields, methods and record components.

use classfile::{Attributes, ClassFile, FormatError, Member, Reader, access, descriptor};
use vm::{ANY_DESCRIPTOR, ClassRef, Context, FieldRef, MethodRef, Natives, Outcome, Ref, Trap, Vm};

use super::{
    ILLEGAL_ARGUMENT, attribute_bytes, class_array, format_error, new_instance, object_array,
    optional_literal, signature,
};

const FIELD: &str = "java/lang/reflect/Field";
const METHOD: &str = "java/lang/reflect/Method";
const CONSTRUCTOR: &str = "java/lang/reflect/Constructor";
const PARAMETER: &str = "java/lang/reflect/Parameter";
const COMPONENT: &str = "java/lang/reflect/RecordComponent";

const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";
const TYPE_ANNOTATIONS: &str = "RuntimeVisibleTypeAnnotations";

/// The flags that JVMS 4.5 and 4.6 assign.
const FIELD_FLAGS: u16 = 0x50df;
const METHOD_FLAGS: u16 = 0x1dff;

/// The field that a `Field` stands for.
pub fn reflected_field(vm: &Vm, object: Ref) -> FieldRef {
    &vm.mirrored_class(vm.raw_get(object, "clazz")).fields()
        [vm.raw_get::<i32>(object, "slot") as usize]
}

/// The method that a `Method` or a `Constructor` stands for.
pub fn reflected_method(vm: &Vm, object: Ref) -> MethodRef {
    &vm.mirrored_class(vm.raw_get(object, "clazz")).methods()
        [vm.raw_get::<i32>(object, "slot") as usize]
}

/// Whether not even `setAccessible` allows a write to the field.
pub fn is_trusted_final(field: FieldRef) -> bool {
    field.access & access::FINAL != 0
        && (field.is_static() || field.class.is_hidden() || is_record(field.class))
}

fn new_field(cx: &mut Context, field: FieldRef) -> Outcome<Ref> {
    let class = field.class;
    let object = new_member(cx, FIELD, class, field.member, field.slot)?;
    let field_type = cx.load_type(class, field.descriptor)?;
    let (name, field_type) = (cx.literal(field.name), cx.mirror(field_type));
    cx.raw_set(object, "name", name);
    cx.raw_set(object, "type", field_type);
    cx.raw_set(object, "modifiers", i32::from(field.access & FIELD_FLAGS));
    cx.raw_set(object, "trustedFinal", is_trusted_final(field));
    Ok(object)
}

/// A `Method` or a `Constructor`.
pub fn new_executable(cx: &mut Context, method: MethodRef) -> Outcome<Ref> {
    let (class, attributes) = (method.class, &method.member.attributes);
    let kind = if is_constructor(method) { CONSTRUCTOR } else { METHOD };
    let object = new_member(cx, kind, class, method.member, method.slot)?;
    cx.raw_set(object, "modifiers", i32::from(method.access & METHOD_FLAGS));

    let parameters = descriptor::parameters(method.descriptor).map(|it| cx.load_type(class, it));
    let parameters = parameters.collect::<Outcome<Vec<_>>>()?;
    let parameters = class_array(cx, &parameters)?;
    cx.raw_set(object, "parameterTypes", parameters);

    let mut exceptions = Vec::new();
    if let (Some(bytes), Some(file)) = (attributes.get("Exceptions"), &class.file) {
        for [index] in Reader(bytes).table().map_err(format_error)? {
            exceptions.push(cx.load_class(class, file.pool.class(index).map_err(format_error)?)?);
        }
    }
    let exceptions = class_array(cx, &exceptions)?;
    cx.raw_set(object, "exceptionTypes", exceptions);
    let annotations = attribute_bytes(cx, attributes, "RuntimeVisibleParameterAnnotations");
    cx.raw_set(object, "parameterAnnotations", annotations);

    if !is_constructor(method) {
        let result = cx.load_type(class, descriptor::return_type(method.descriptor))?;
        let (name, result) = (cx.literal(method.name), cx.mirror(result));
        let default = attribute_bytes(cx, attributes, "AnnotationDefault");
        cx.raw_set(object, "name", name);
        cx.raw_set(object, "returnType", result);
        cx.raw_set(object, "annotationDefault", default);
    }
    Ok(object)
}

fn new_member(
    cx: &mut Context,
    kind: &str,
    class: ClassRef,
    member: &Member,
    slot: u16,
) -> Outcome<Ref> {
    let object = new_declaration(cx, kind, class, &member.attributes)?;
    cx.raw_set(object, "slot", i32::from(slot));
    Ok(object)
}

fn new_declaration(
    cx: &mut Context,
    kind: &str,
    class: ClassRef,
    attributes: &Attributes,
) -> Outcome<Ref> {
    let object = new_instance(cx, kind)?;
    let (mirror, signature) = (cx.mirror(class), signature(cx, class, attributes));
    let annotations = attribute_bytes(cx, attributes, ANNOTATIONS);
    cx.raw_set(object, "clazz", mirror);
    cx.raw_set(object, "signature", signature);
    cx.raw_set(object, "annotations", annotations);
    Ok(object)
}

fn declared_fields(cx: &mut Context, this: Ref, public_only: bool) -> Outcome<Ref> {
    let fields = cx.mirrored_class(this).fields().iter();
    let wanted = fields.filter(|field| !public_only || field.access & access::PUBLIC != 0);
    let objects = wanted.map(|field| new_field(cx, field)).collect::<Outcome<Vec<_>>>()?;
    object_array(cx, FIELD, &objects)
}

fn declared_executables(kind: &'static str) -> impl Fn(&mut Context, Ref, bool) -> Outcome<Ref> {
    move |cx, this, public_only| {
        let wanted = (cx.mirrored_class(this).methods().iter())
            .filter(|it| it.name != "<clinit>" && is_constructor(it) == (kind == CONSTRUCTOR))
            .filter(|it| !public_only || it.access & access::PUBLIC != 0);
        let objects = wanted.map(|it| new_executable(cx, it)).collect::<Outcome<Vec<_>>>()?;
        object_array(cx, kind, &objects)
    }
}

fn is_constructor(method: MethodRef) -> bool {
    method.name == "<init>"
}

/// Null without a `MethodParameters` attribute (JVMS 4.7.24).
fn parameters(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let method = reflected_method(cx, this);
    let (Some(bytes), Some(file)) =
        (method.member.attributes.get("MethodParameters"), &method.class.file)
    else {
        return Ok(Ref::NULL);
    };
    let mut reader = Reader(bytes);
    let mut objects = Vec::new();
    for position in 0..reader.u8().map_err(format_error)? {
        let index = reader.u16().map_err(format_error)?;
        let flags = reader.u16().map_err(format_error)?;
        let name = (index != 0).then(|| file.pool.name(index)).transpose();
        let name =
            name.map_err(|_| Trap::raise(ILLEGAL_ARGUMENT, "Wrong type at constant pool index"))?;
        let (object, name) = (new_instance(cx, PARAMETER)?, optional_literal(cx, name));
        cx.raw_set(object, "name", name);
        cx.raw_set(object, "modifiers", i32::from(flags));
        cx.raw_set(object, "executable", this);
        cx.raw_set(object, "index", i32::from(position));
        objects.push(object);
    }
    object_array(cx, PARAMETER, &objects)
}

fn is_record(class: ClassRef) -> bool {
    class.superclass.is_some_and(|parent| parent.name == "java/lang/Record")
        && class.file.as_ref().is_some_and(|file| file.attributes.get("Record").is_some())
}

fn record_components(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let class = cx.mirrored_class(this);
    let Some(file) = class.file.as_ref().filter(|_| is_record(class)) else { return Ok(Ref::NULL) };
    let mut objects = Vec::new();
    for Member { name, descriptor, attributes, .. } in
        read_components(file).map_err(format_error)?
    {
        let object = new_declaration(cx, COMPONENT, class, &attributes)?;
        let component_type = cx.load_type(class, descriptor)?;
        if let Some(accessor) = class.declared_method(name, &format!("(){descriptor}")) {
            let accessor = new_executable(cx, accessor)?;
            cx.raw_set(object, "accessor", accessor);
        }
        let (name, component_type) = (cx.literal(name), cx.mirror(component_type));
        let type_annotations = attribute_bytes(cx, &attributes, TYPE_ANNOTATIONS);
        cx.raw_set(object, "name", name);
        cx.raw_set(object, "type", component_type);
        cx.raw_set(object, "typeAnnotations", type_annotations);
        objects.push(object);
    }
    object_array(cx, COMPONENT, &objects)
}

/// JVMS 4.7.30.
fn read_components(file: &ClassFile) -> Result<Vec<Member>, FormatError> {
    let mut reader = Reader(file.attributes.get("Record").unwrap_or_default());
    let mut components = Vec::new();
    for _ in 0..reader.u16()? {
        let (name, descriptor) = (file.pool.name(reader.u16()?)?, file.pool.name(reader.u16()?)?);
        descriptor::check_field(descriptor)?;
        let attributes = Attributes::read_nested(&file.pool, &mut reader)?;
        components.push(Member { access: 0, name, descriptor, attributes });
    }
    Ok(components)
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Class")
        .add("getDeclaredFields0", ANY_DESCRIPTOR, declared_fields)
        .add("getDeclaredMethods0", ANY_DESCRIPTOR, declared_executables(METHOD))
        .add("getDeclaredConstructors0", ANY_DESCRIPTOR, declared_executables(CONSTRUCTOR))
        .add("getRecordComponents0", ANY_DESCRIPTOR, record_components)
        .add("isRecord0", "()Z", |cx: &mut Context, this: Ref| {
            Ok(is_record(cx.mirrored_class(this)))
        });
    natives
        .class("java/lang/reflect/Executable")
        .add("getParameters0", ANY_DESCRIPTOR, parameters)
        .add("getTypeAnnotationBytes0", "()[B", |cx: &mut Context, this: Ref| {
            let method = reflected_method(cx, this);
            Ok(attribute_bytes(cx, &method.member.attributes, TYPE_ANNOTATIONS))
        });
    natives.class(FIELD).add("getTypeAnnotationBytes0", "()[B", |cx: &mut Context, this: Ref| {
        let field = reflected_field(cx, this);
        Ok(attribute_bytes(cx, &field.member.attributes, TYPE_ANNOTATIONS))
    });
}
