//! What each access method of `VarHandle`, and each accessor of `Unsafe`, does to a variable.

use classfile::descriptor::BasicType;
use jvm::report::Assumption;
use jvm::{Order, Outcome, Ref, Value, Vm, widen};

/// What the end of a name promises. Only `weakCompareAndSet` has `Plain`, and is atomic even so.
const ORDERS: [(&str, Order); 5] = [
    ("Plain", Order::Opaque),
    ("Opaque", Order::Opaque),
    ("Acquire", Order::Relaxed),
    ("Release", Order::Relaxed),
    ("Volatile", Order::Volatile),
];

#[derive(Clone, Copy)]
pub struct AccessMode {
    operation: Operation,
    order: Order,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Get,
    /// Also `getAndSet`.
    Set,
    CompareAndSet,
    WeakCompareAndSet,
    CompareAndExchange,
    Add,
    Or,
    And,
    Xor,
}

impl AccessMode {
    /// `name` is that of a method of `VarHandle`.
    pub fn named(name: &str) -> Option<Self> {
        let unsuffixed = if matches!(name, "get" | "set") { Order::Plain } else { Order::Volatile };
        let (stem, order) = (ORDERS.into_iter())
            .find_map(|(suffix, order)| Some((name.strip_suffix(suffix)?, order)))
            .unwrap_or((name, unsuffixed));
        let operation = match stem {
            "get" => Operation::Get,
            "set" | "getAndSet" => Operation::Set,
            "compareAndSet" => Operation::CompareAndSet,
            "weakCompareAndSet" => Operation::WeakCompareAndSet,
            "compareAndExchange" => Operation::CompareAndExchange,
            "getAndAdd" => Operation::Add,
            "getAndBitwiseOr" => Operation::Or,
            "getAndBitwiseAnd" => Operation::And,
            "getAndBitwiseXor" => Operation::Xor,
            _ => return None,
        };
        Some(Self { operation, order })
    }

    /// Accesses the variable at an `Unsafe` offset. `values` are the arguments that follow the
    /// coordinates.
    #[inline]
    pub fn apply(
        self,
        vm: &mut Vm,
        (holder, offset): (Ref, i64),
        of: BasicType,
        values: &[u64],
    ) -> Outcome<u64> {
        use Operation::*;
        let Some(&given) = values.first() else { return vm.load(holder, offset, of, self.order) };
        let given = widen(of, given);
        if self.operation == WeakCompareAndSet {
            vm.note(Assumption::WeakCompareAndSet);
        }
        let old = vm.update(holder, offset, of, self.order, |old| match self.operation {
            Get => None,
            Set => Some(given),
            CompareAndSet | WeakCompareAndSet | CompareAndExchange => {
                (old == given).then(|| widen(of, values[1]))
            }
            Add => Some(sum(of, old, given)),
            Or => Some(old | given),
            And => Some(old & given),
            Xor => Some(old ^ given),
        })?;
        let tells_success = matches!(self.operation, CompareAndSet | WeakCompareAndSet);
        Ok(if tells_success { u64::from(old == given) } else { old })
    }
}

fn sum(of: BasicType, left: u64, right: u64) -> u64 {
    match of {
        BasicType::Float => (f32::from_register(left) + f32::from_register(right)).to_register(),
        BasicType::Double => (f64::from_register(left) + f64::from_register(right)).to_register(),
        _ => widen(of, left.wrapping_add(right)),
    }
}
