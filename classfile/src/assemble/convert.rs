//! Converts the value on top of the stack from one type to another.

use super::CodeBuilder;
use crate::code::CallKind;
use crate::descriptor::{BasicType, class_name};
use crate::opcode::*;

const NUMBER: &str = "java/lang/Number";

impl CodeBuilder {
    /// Casts, boxes, unboxes or widens between two descriptors, as `LambdaMetafactory` does.
    ///
    /// To `void` drops the value, and from `void` makes a zero. The caller has checked that the
    /// conversion is allowed.
    pub fn convert(&mut self, from: &str, to: &str) -> &mut Self {
        use BasicType::*;
        match (BasicType::of(from), BasicType::of(to)) {
            _ if from == to => self,
            (source, Void) => self.pop(source),
            (Void, target) => self.push_zero(target),
            (Reference, Reference) => self.cast_to(to),
            (Reference, target) => match wrapped_type(from) {
                Some(source) => self.unbox(source).convert_primitive(source, target),
                None if matches!(target, Boolean | Char) => {
                    self.check_cast(wrapper_class(target)).unbox(target)
                }
                None => self.check_cast(NUMBER).call_value_method(NUMBER, target),
            },
            (source, Reference) => match wrapped_type(to) {
                Some(target) => self.convert_primitive(source, target).box_value(target),
                None => self.box_value(source).cast_to(to),
            },
            (source, target) => self.convert_primitive(source, target),
        }
    }

    /// Converts as `MethodHandle.asType` does. Unlike [`Self::convert`], it throws
    /// `ClassCastException` for a box whose value would have to be narrowed.
    pub fn convert_as_type(&mut self, from: &str, to: &str) -> &mut Self {
        use BasicType::*;
        let target = BasicType::of(to);
        let is_unknown_box = BasicType::of(from) == Reference && wrapped_type(from).is_none();
        if !is_unknown_box || matches!(target, Reference | Void) {
            return self.convert(from, to);
        }
        let (other_box, done) = (self.new_label(), self.new_label());
        self.dup().instance_of(wrapper_class(target)).branch(IFEQ, other_box);
        self.check_cast(wrapper_class(target)).unbox(target).goto(done);

        let constant = target.keyword().to_ascii_uppercase();
        self.bind(other_box);
        self.get_static("sun/invoke/util/Wrapper", &constant, "Lsun/invoke/util/Wrapper;");
        self.swap().push_int(0).invoke(
            CallKind::Static,
            "sun/invoke/util/ValueConversions",
            "primitiveConversion",
            "(Lsun/invoke/util/Wrapper;Ljava/lang/Object;Z)Ljava/lang/Number;",
        );
        let number = if matches!(target, Boolean | Char) { Int } else { target };
        self.call_value_method(NUMBER, number).bind(done)
    }

    /// Widens or narrows as a Java cast does; a `boolean` is a number's lowest bit.
    fn convert_primitive(&mut self, from: BasicType, to: BasicType) -> &mut Self {
        use BasicType::*;
        match (from, to) {
            _ if from == to => return self,
            (Long, Float) => self.op(L2F),
            (Long, Double) => self.op(L2D),
            (Long, _) => self.op(L2I),
            (Float, Long) => self.op(F2L),
            (Float, Double) => self.op(F2D),
            (Float, _) => self.op(F2I),
            (Double, Long) => self.op(D2L),
            (Double, Float) => self.op(D2F),
            (Double, _) => self.op(D2I),
            (_, Long) => self.op(I2L),
            (_, Float) => self.op(I2F),
            (_, Double) => self.op(I2D),
            _ => self,
        };
        match to {
            Boolean => self.push_int(1).op(IAND),
            Byte => self.op(I2B),
            Char => self.op(I2C),
            Short => self.op(I2S),
            _ => self,
        }
    }

    fn box_value(&mut self, primitive: BasicType) -> &mut Self {
        let wrapper = wrapper_class(primitive);
        let descriptor = format!("({})L{wrapper};", primitive.descriptor());
        self.invoke(CallKind::Static, wrapper, "valueOf", &descriptor)
    }

    /// Takes an instance of exactly the wrapper class of `primitive`.
    pub fn unbox(&mut self, primitive: BasicType) -> &mut Self {
        self.call_value_method(wrapper_class(primitive), primitive)
    }

    fn call_value_method(&mut self, class: &str, primitive: BasicType) -> &mut Self {
        let name = format!("{}Value", primitive.keyword());
        self.invoke(CallKind::Virtual, class, &name, &format!("(){}", primitive.descriptor()))
    }

    fn cast_to(&mut self, descriptor: &str) -> &mut Self {
        match class_name(descriptor) {
            "java/lang/Object" => self,
            class => self.check_cast(class),
        }
    }
}

/// The class whose instances box values of this type.
pub fn wrapper_class(basic_type: BasicType) -> &'static str {
    match basic_type {
        BasicType::Boolean => "java/lang/Boolean",
        BasicType::Byte => "java/lang/Byte",
        BasicType::Char => "java/lang/Character",
        BasicType::Short => "java/lang/Short",
        BasicType::Int => "java/lang/Integer",
        BasicType::Long => "java/lang/Long",
        BasicType::Float => "java/lang/Float",
        BasicType::Double => "java/lang/Double",
        BasicType::Reference => "java/lang/Object",
        BasicType::Void => "java/lang/Void",
    }
}

/// The primitive type that a reference descriptor boxes.
fn wrapped_type(descriptor: &str) -> Option<BasicType> {
    let class = class_name(descriptor);
    BasicType::NEWARRAY_ORDER.into_iter().find(|&primitive| wrapper_class(primitive) == class)
}
