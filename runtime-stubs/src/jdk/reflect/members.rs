//! The objects of `java.lang.reflect` that stand for fields, methods and record components.

use classfile::{Attributes, ClassFile, FormatError, Member, Reader, access, descriptor};
use jvm::{ANY_DESCRIPTOR, ClassRef, FieldRef, MethodRef, Natives, Outcome, Ref, Trap, Vm};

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
    &vm.mirrored_class(vm.get(object, "clazz")).fields()[vm.get::<i32>(object, "slot") as usize]
}

/// The method that a `Method` or a `Constructor` stands for.
pub fn reflected_method(vm: &Vm, object: Ref) -> MethodRef {
    &vm.mirrored_class(vm.get(object, "clazz")).methods()[vm.get::<i32>(object, "slot") as usize]
}

/// Whether not even `setAccessible` allows a write to the field.
pub fn is_trusted_final(field: FieldRef) -> bool {
    field.access & access::FINAL != 0
        && (field.is_static() || field.class.is_hidden() || is_record(field.class))
}

fn new_field(vm: &mut Vm, field: FieldRef) -> Outcome<Ref> {
    let class = field.class;
    let object = new_member(vm, FIELD, class, field.member, field.slot)?;
    let field_type = vm.load_type(class, field.descriptor)?;
    let (name, field_type) = (vm.literal(field.name), vm.mirror(field_type));
    vm.set(object, "name", name);
    vm.set(object, "type", field_type);
    vm.set(object, "modifiers", i32::from(field.access & FIELD_FLAGS));
    vm.set(object, "trustedFinal", is_trusted_final(field));
    Ok(object)
}

/// A `Method` or a `Constructor`.
pub fn new_executable(vm: &mut Vm, method: MethodRef) -> Outcome<Ref> {
    let (class, attributes) = (method.class, &method.member.attributes);
    let kind = if is_constructor(method) { CONSTRUCTOR } else { METHOD };
    let object = new_member(vm, kind, class, method.member, method.slot)?;
    vm.set(object, "modifiers", i32::from(method.access & METHOD_FLAGS));

    let parameters = descriptor::parameters(method.descriptor).map(|it| vm.load_type(class, it));
    let parameters = parameters.collect::<Outcome<Vec<_>>>()?;
    let parameters = class_array(vm, &parameters)?;
    vm.set(object, "parameterTypes", parameters);

    let mut exceptions = Vec::new();
    if let (Some(bytes), Some(file)) = (attributes.get("Exceptions"), &class.file) {
        for [index] in Reader(bytes).table().map_err(format_error)? {
            exceptions.push(vm.load_class(class, file.pool.class(index).map_err(format_error)?)?);
        }
    }
    let exceptions = class_array(vm, &exceptions)?;
    vm.set(object, "exceptionTypes", exceptions);
    let annotations = attribute_bytes(vm, attributes, "RuntimeVisibleParameterAnnotations");
    vm.set(object, "parameterAnnotations", annotations);

    if !is_constructor(method) {
        let result = vm.load_type(class, descriptor::return_type(method.descriptor))?;
        let (name, result) = (vm.literal(method.name), vm.mirror(result));
        let default = attribute_bytes(vm, attributes, "AnnotationDefault");
        vm.set(object, "name", name);
        vm.set(object, "returnType", result);
        vm.set(object, "annotationDefault", default);
    }
    Ok(object)
}

fn new_member(
    vm: &mut Vm,
    kind: &str,
    class: ClassRef,
    member: &Member,
    slot: u16,
) -> Outcome<Ref> {
    let object = new_declaration(vm, kind, class, &member.attributes)?;
    vm.set(object, "slot", i32::from(slot));
    Ok(object)
}

fn new_declaration(
    vm: &mut Vm,
    kind: &str,
    class: ClassRef,
    attributes: &Attributes,
) -> Outcome<Ref> {
    let object = new_instance(vm, kind)?;
    let (mirror, signature) = (vm.mirror(class), signature(vm, class, attributes));
    let annotations = attribute_bytes(vm, attributes, ANNOTATIONS);
    vm.set(object, "clazz", mirror);
    vm.set(object, "signature", signature);
    vm.set(object, "annotations", annotations);
    Ok(object)
}

fn declared_fields(vm: &mut Vm, this: Ref, public_only: bool) -> Outcome<Ref> {
    let fields = vm.mirrored_class(this).fields().iter();
    let wanted = fields.filter(|field| !public_only || field.access & access::PUBLIC != 0);
    let objects = wanted.map(|field| new_field(vm, field)).collect::<Outcome<Vec<_>>>()?;
    object_array(vm, FIELD, &objects)
}

fn declared_executables(kind: &'static str) -> impl Fn(&mut Vm, Ref, bool) -> Outcome<Ref> {
    move |vm, this, public_only| {
        let wanted = (vm.mirrored_class(this).methods().iter())
            .filter(|it| it.name != "<clinit>" && is_constructor(it) == (kind == CONSTRUCTOR))
            .filter(|it| !public_only || it.access & access::PUBLIC != 0);
        let objects = wanted.map(|it| new_executable(vm, it)).collect::<Outcome<Vec<_>>>()?;
        object_array(vm, kind, &objects)
    }
}

fn is_constructor(method: MethodRef) -> bool {
    method.name == "<init>"
}

/// Null without a `MethodParameters` attribute (JVMS 4.7.24).
fn parameters(vm: &mut Vm, this: Ref) -> Outcome<Ref> {
    let method = reflected_method(vm, this);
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
        let (object, name) = (new_instance(vm, PARAMETER)?, optional_literal(vm, name));
        vm.set(object, "name", name);
        vm.set(object, "modifiers", i32::from(flags));
        vm.set(object, "executable", this);
        vm.set(object, "index", i32::from(position));
        objects.push(object);
    }
    object_array(vm, PARAMETER, &objects)
}

fn is_record(class: ClassRef) -> bool {
    class.superclass.is_some_and(|parent| parent.name == "java/lang/Record")
        && class.file.as_ref().is_some_and(|file| file.attributes.get("Record").is_some())
}

fn record_components(vm: &mut Vm, this: Ref) -> Outcome<Ref> {
    let class = vm.mirrored_class(this);
    let Some(file) = class.file.as_ref().filter(|_| is_record(class)) else { return Ok(Ref::NULL) };
    let mut objects = Vec::new();
    for Member { name, descriptor, attributes, .. } in
        read_components(file).map_err(format_error)?
    {
        let object = new_declaration(vm, COMPONENT, class, &attributes)?;
        let component_type = vm.load_type(class, descriptor)?;
        if let Some(accessor) = class.declared_method(name, &format!("(){descriptor}")) {
            let accessor = new_executable(vm, accessor)?;
            vm.set(object, "accessor", accessor);
        }
        let (name, component_type) = (vm.literal(name), vm.mirror(component_type));
        let type_annotations = attribute_bytes(vm, &attributes, TYPE_ANNOTATIONS);
        vm.set(object, "name", name);
        vm.set(object, "type", component_type);
        vm.set(object, "typeAnnotations", type_annotations);
        objects.push(object);
    }
    object_array(vm, COMPONENT, &objects)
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
        .add("isRecord0", "()Z", |vm: &mut Vm, this: Ref| Ok(is_record(vm.mirrored_class(this))));
    natives
        .class("java/lang/reflect/Executable")
        .add("getParameters0", ANY_DESCRIPTOR, parameters)
        .add("getTypeAnnotationBytes0", "()[B", |vm: &mut Vm, this: Ref| {
            Ok(attribute_bytes(vm, &reflected_method(vm, this).member.attributes, TYPE_ANNOTATIONS))
        });
    natives.class(FIELD).add("getTypeAnnotationBytes0", "()[B", |vm: &mut Vm, this: Ref| {
        Ok(attribute_bytes(vm, &reflected_field(vm, this).member.attributes, TYPE_ANNOTATIONS))
    });
}
