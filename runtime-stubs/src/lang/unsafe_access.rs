//! The accessors of `jdk.internal.misc.Unsafe`.
//!
//! The JDK writes most of them in Java, as loops over a few natives. Here each is one access, with
//! the ordering that its name promises.

use classfile::descriptor::BasicType;
use jvm::report::Assumption;
use jvm::{ANY_DESCRIPTOR, ClassNatives, Natives, Order, Outcome, Ref, Trap, Value, Vm, widen};

use super::memory::{self, Span};

const TYPES: [(&str, BasicType); 9] = [
    ("Reference", BasicType::Reference),
    ("Int", BasicType::Int),
    ("Long", BasicType::Long),
    ("Boolean", BasicType::Boolean),
    ("Byte", BasicType::Byte),
    ("Short", BasicType::Short),
    ("Char", BasicType::Char),
    ("Float", BasicType::Float),
    ("Double", BasicType::Double),
];

const UPDATE_ORDERS: [(&str, Order); 3] =
    [("", Order::Volatile), ("Acquire", Order::Relaxed), ("Release", Order::Relaxed)];

/// Makes a new value from the old one and the operand.
type Combine = fn(BasicType, u64, u64) -> u64;

const COMBINATIONS: [(&str, Combine); 5] = [
    ("getAndSet", |_, _, operand| operand),
    ("getAndAdd", add),
    ("getAndBitwiseOr", |_, old, operand| old | operand),
    ("getAndBitwiseAnd", |_, old, operand| old & operand),
    ("getAndBitwiseXor", |_, old, operand| old ^ operand),
];

/// The arguments are the receiver, the base, the offset, then the operands.
#[derive(Clone, Copy)]
enum Operation {
    Get,
    Put,
    CompareAndSet,
    WeakCompareAndSet,
    CompareAndExchange,
    GetAnd(Combine),
}

fn access(
    vm: &mut Vm,
    arguments: &[u64],
    operation: Operation,
    of: BasicType,
    order: Order,
) -> Outcome<u64> {
    let (mut base, mut offset) = (Ref::from_register(arguments[1]), arguments[2] as i64);
    if base.is_null() {
        if of == BasicType::Reference {
            return Err(Trap::unsupported("a reference that is stored outside the heap"));
        }
        if matches!(operation, Operation::Get) && memory::is_in_image(offset) {
            let mut value = [0; 8];
            let span = Span::at(vm, base, offset, of.size() as i64)?;
            value[..of.size()].copy_from_slice(span.bytes(vm));
            return Ok(widen(of, u64::from_le_bytes(value)));
        }
        (base, offset) = memory::locate(vm, offset)?;
    }
    let operand = |position: usize| widen(of, arguments[3 + position]);
    let exchange = |vm: &mut Vm| {
        vm.update(base, offset, of, order, |old| (old == operand(0)).then(|| operand(1)))
    };
    match operation {
        Operation::Get => vm.load(base, offset, of, order),
        Operation::Put => vm.update(base, offset, of, order, |_| Some(operand(0))).map(|_| 0),
        Operation::CompareAndSet => Ok(u64::from(exchange(vm)? == operand(0))),
        Operation::WeakCompareAndSet => {
            vm.note(Assumption::WeakCompareAndSet);
            Ok(u64::from(exchange(vm)? == operand(0)))
        }
        Operation::CompareAndExchange => exchange(vm),
        Operation::GetAnd(combine) => {
            vm.update(base, offset, of, order, |old| Some(widen(of, combine(of, old, operand(0)))))
        }
    }
}

fn add(of: BasicType, old: u64, operand: u64) -> u64 {
    match of {
        BasicType::Float => (f32::from_register(old) + f32::from_register(operand)).to_register(),
        BasicType::Double => (f64::from_register(old) + f64::from_register(operand)).to_register(),
        _ => old.wrapping_add(operand),
    }
}

fn register_type(natives: &mut ClassNatives, name: &str, of: BasicType) {
    let getter: &str = ["(Ljava/lang/Object;J)", of.descriptor()].concat().leak();
    let setter: &str = ["(Ljava/lang/Object;J", of.descriptor(), ")V"].concat().leak();
    // A name that the JDK lacks, such as `getAndAddBoolean`, is simply never bound.
    let mut add = |prefix: &str, suffix: &str, operation: Operation, order: Order| {
        // Only plain accessors are overloaded: by address, and by byte order.
        let descriptor = match operation {
            Operation::Get => getter,
            Operation::Put => setter,
            _ => ANY_DESCRIPTOR,
        };
        let native =
            move |vm: &mut Vm, arguments: &[u64]| access(vm, arguments, operation, of, order);
        natives.add_raw([prefix, name, suffix].concat().leak(), descriptor, Box::new(native));
    };
    for (suffix, order) in [
        ("", Order::Plain),
        ("Volatile", Order::Volatile),
        ("Opaque", Order::Opaque),
        ("Unaligned", Order::Plain),
    ] {
        add("get", suffix, Operation::Get, order);
        add("put", suffix, Operation::Put, order);
    }
    add("get", "Acquire", Operation::Get, Order::Relaxed);
    add("put", "Release", Operation::Put, Order::Relaxed);
    add("compareAndSet", "", Operation::CompareAndSet, Order::Volatile);
    add("weakCompareAndSet", "Plain", Operation::WeakCompareAndSet, Order::Opaque);
    for (suffix, order) in UPDATE_ORDERS {
        add("weakCompareAndSet", suffix, Operation::WeakCompareAndSet, order);
        add("compareAndExchange", suffix, Operation::CompareAndExchange, order);
        for (prefix, combine) in COMBINATIONS {
            add(prefix, suffix, Operation::GetAnd(combine), order);
        }
    }
}

pub fn register(natives: &mut Natives) {
    let mut natives = natives.class("jdk/internal/misc/Unsafe");
    for (name, of) in TYPES {
        register_type(&mut natives, name, of);
    }
    // Executions are sequentially consistent without them.
    for fence in ["loadFence", "storeFence", "fullFence", "storeStoreFence"] {
        natives.ignore(fence, "()V");
    }
}
