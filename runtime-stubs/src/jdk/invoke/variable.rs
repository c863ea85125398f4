//! Finds the variable that a `VarHandle` for a field or an array element points to.

use classfile::descriptor::BasicType;
use vm::{ARRAY_BASE_OFFSET, ClassRef, FieldRef, Ref, Value, Vm};

/// How the handles of one class say where their variable is. Each `FieldRef` is a field of theirs.
pub struct Variable {
    pub basic_type: BasicType,
    place: Place,
    /// Holds the class of the variable, if that is not primitive.
    value_class: Option<FieldRef>,
}

enum Place {
    Field { receiver_class: FieldRef, offset: FieldRef },
    Static { base: FieldRef, offset: FieldRef },
    Element,
}

impl Variable {
    /// `None` for any other kind of handle.
    pub fn of(handle: ClassRef) -> Option<Self> {
        let (family, kind) =
            handle.name.strip_prefix("java/lang/invoke/VarHandle")?.split_once('$')?;
        let basic_type = match family {
            "References" => BasicType::Reference,
            _ => BasicType::PRIMITIVES.into_iter().find(|primitive| {
                family
                    .strip_suffix('s')
                    .is_some_and(|it| it.eq_ignore_ascii_case(primitive.keyword()))
            })?,
        };
        let field = |name| handle.field_named(name);
        let (place, value_class) = match kind {
            "FieldInstanceReadOnly" | "FieldInstanceReadWrite" => {
                let (receiver_class, offset) = (field("receiverType")?, field("fieldOffset")?);
                (Place::Field { receiver_class, offset }, "fieldType")
            }
            "FieldStaticReadOnly" | "FieldStaticReadWrite" => {
                (Place::Static { base: field("base")?, offset: field("fieldOffset")? }, "fieldType")
            }
            "Array" => (Place::Element, "componentType"),
            _ => return None,
        };
        let value_class = match basic_type {
            BasicType::Reference => Some(field(value_class)?),
            _ => None,
        };
        Some(Self { basic_type, place, value_class })
    }

    /// Splits the arguments of an access, the handle first, into the variable's holder and offset
    /// and the values. `None` if one of them is null, out of bounds or of the wrong class.
    #[inline]
    pub fn locate<'a>(&self, vm: &Vm, arguments: &'a [u64]) -> Option<((Ref, i64), &'a [u64])> {
        let handle = Ref::from_register(arguments[0]);
        let class_in = |field| vm.mirrored_class(Ref::from_register(vm.raw_read(handle, field)));
        let value_class = self.value_class.map(class_in);
        let (holder, offset, values) = match self.place {
            Place::Field { receiver_class, offset } => {
                let receiver = Ref::from_register(arguments[1]);
                vm.is_instance(receiver, class_in(receiver_class)).then_some(())?;
                (receiver, vm.raw_read(handle, offset) as i64, &arguments[2..])
            }
            Place::Static { base, offset } => {
                let base = Ref::from_register(vm.raw_read(handle, base));
                (base, vm.raw_read(handle, offset) as i64, &arguments[1..])
            }
            Place::Element => {
                let (array, values) = (Ref::from_register(arguments[1]), &arguments[3..]);
                let component = (!array.is_null()).then(|| vm.class_of(array))?.component?;
                let index = usize::try_from(i32::from_register(arguments[2])).ok()?;
                let is_valid = index < vm.array_length(array)
                    && match value_class {
                        Some(class) => {
                            component.is_subtype_of(class)
                                && values.last().is_none_or(|&new| fits(vm, new, component))
                        }
                        None => component.basic_type == self.basic_type,
                    };
                is_valid.then_some(())?;
                (array, ARRAY_BASE_OFFSET + (index * self.basic_type.size()) as i64, values)
            }
        };
        let all_fit = value_class.is_none_or(|class| values.iter().all(|&it| fits(vm, it, class)));
        all_fit.then_some(((holder, offset), values))
    }
}

/// Whether a cast of the reference in a register would succeed.
#[inline]
pub fn fits(vm: &Vm, register: u64, class: ClassRef) -> bool {
    let value = Ref::from_register(register);
    value.is_null() || vm.is_instance(value, class)
}
