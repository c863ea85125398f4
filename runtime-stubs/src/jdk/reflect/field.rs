//! Reads and writes through a `java.lang.reflect.Field`.
//!
//! Each use gets a new accessor, of the support class `FieldAccess`, so that none is in a state.

use classfile::access;
use classfile::descriptor::BasicType;
use vm::{ANY_DESCRIPTOR, Context, FieldRef, Mode, Natives, Outcome, Ref, Trap, Value, Vm};

use super::members::reflected_field;
use super::{ILLEGAL_ARGUMENT, boxes, new_instance};

const ACCESSOR: &str = "jdk/internal/heddle/FieldAccess";
const ILLEGAL_ACCESS: &str = "java/lang/IllegalAccessException";

fn acquire_accessor(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    cx.initialize(reflected_field(cx, this).class)?;
    let accessor = new_instance(cx, ACCESSOR)?;
    cx.raw_set(accessor, "field", this);
    Ok(accessor)
}

/// A field in one object, or in the mirror of its class.
struct Place {
    field: FieldRef,
    holder: Ref,
    is_read_only: bool,
}

impl Place {
    fn of(vm: &mut Vm, accessor: Ref, object: Ref, mode: Mode) -> Outcome<Self> {
        let reflected = vm.raw_get(accessor, "field");
        let field = reflected_field(vm, reflected);
        // Programs clear the flag in the `Field` in order to change a constant.
        let is_final = vm.raw_get::<i32>(reflected, "modifiers") & i32::from(access::FINAL) != 0;
        let is_read_only = is_final
            && (!vm.raw_get::<bool>(reflected, "override")
                || vm.raw_get(reflected, "trustedFinal"));
        let holder = if field.is_static() { vm.mirror(field.class) } else { object.non_null()? };
        let place = Self { field, holder, is_read_only };
        if field.is_static() || vm.is_instance(object, field.class) {
            return Ok(place);
        }
        let class = vm.class_of(object).java_name();
        Err(if mode == Mode::Read && vm.jdk_release() >= 21 {
            Trap::raise(ILLEGAL_ARGUMENT, format!("Can not get {} on {class}", place.describe()))
        } else {
            place.cannot_set(ILLEGAL_ARGUMENT, &class)
        })
    }

    fn read(&self, cx: &mut Context) -> Outcome<u64> {
        cx.read(self.holder, self.field)
    }

    /// `register` is `None` if the value does not suit the field.
    fn write(
        &self,
        cx: &mut Context,
        register: Option<u64>,
        describe_value: impl FnOnce(&Vm) -> String,
    ) -> Outcome<()> {
        let problem = match register {
            _ if self.is_read_only => ILLEGAL_ACCESS,
            None => ILLEGAL_ARGUMENT,
            Some(register) => return cx.write(self.holder, self.field, register),
        };
        Err(self.cannot_set(problem, &describe_value(cx)))
    }

    fn cannot_set(&self, exception: &'static str, value: &str) -> Trap {
        Trap::raise(exception, format!("Can not set {} to {value}", self.describe()))
    }

    fn describe(&self) -> String {
        let field = self.field;
        let is_static = if field.is_static() { "static " } else { "" };
        let is_final = if field.access & access::FINAL != 0 { "final " } else { "" };
        format!("{is_static}{is_final}{} field {field:?}", self.type_name())
    }

    /// As `Class.getName` gives it.
    fn type_name(&self) -> String {
        match self.field.basic_type {
            BasicType::Reference => {
                classfile::descriptor::class_name(self.field.descriptor).replace('/', ".")
            }
            primitive => primitive.keyword().to_owned(),
        }
    }
}

fn get(cx: &mut Context, this: Ref, object: Ref) -> Outcome<Ref> {
    let place = Place::of(cx, this, object, Mode::Read)?;
    if place.field.basic_type == BasicType::Reference {
        return place.read(cx).map(Ref::from_register);
    }
    let value_of = boxes::value_of(cx, place.field.basic_type)?;
    Err(Trap::tail_call(value_of, &[place.read(cx)?]))
}

fn get_primitive<T: Value>(cx: &mut Context, this: Ref, object: Ref) -> Outcome<T> {
    let place = Place::of(cx, this, object, Mode::Read)?;
    let register = boxes::widen(place.read(cx)?, place.field.basic_type, T::TYPE);
    register.map(T::from_register).ok_or_else(|| {
        let (own, field, wanted) = (place.type_name(), place.field, T::TYPE.keyword());
        let message = format!(
            "Attempt to get {own} field \"{field:?}\" with illegal data type conversion to {wanted}"
        );
        Trap::raise(ILLEGAL_ARGUMENT, message)
    })
}

fn set(cx: &mut Context, this: Ref, object: Ref, value: Ref) -> Outcome<()> {
    let place = Place::of(cx, this, object, Mode::Write)?;
    let field_type = cx.mirrored_class(cx.raw_get(cx.raw_get(this, "field"), "type"));
    place.write(cx, boxes::convert(cx, value, field_type), |cx| {
        if value.is_null() { "null value".to_owned() } else { cx.class_of(value).java_name() }
    })
}

fn set_primitive<T: Value>(cx: &mut Context, this: Ref, object: Ref, value: T) -> Outcome<()> {
    let mut place = Place::of(cx, this, object, Mode::Write)?;
    let register = boxes::widen(value.to_register(), T::TYPE, place.field.basic_type);
    place.is_read_only &= register.is_some();
    place.write(cx, register, |_| describe_primitive(T::TYPE, value.to_register()))
}

fn describe_primitive(primitive: BasicType, register: u64) -> String {
    let value = match primitive {
        BasicType::Boolean => bool::from_register(register).to_string(),
        BasicType::Char => String::from_utf16_lossy(&[u16::from_register(register)]),
        BasicType::Long => i64::from_register(register).to_string(),
        BasicType::Float => format!("{:?}", f32::from_register(register)),
        BasicType::Double => format!("{:?}", f64::from_register(register)),
        _ => i32::from_register(register).to_string(),
    };
    format!("({}){value}", primitive.keyword())
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/reflect/Field")
        .add("acquireFieldAccessor", ANY_DESCRIPTOR, acquire_accessor)
        .add("acquireOverrideFieldAccessor", ANY_DESCRIPTOR, acquire_accessor);
    add_accessors!(natives.class(ACCESSOR));
}
