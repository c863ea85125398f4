//! What each access method of `VarHandle` does to a variable.

use classfile::descriptor::BasicType;
use jvm::report::Assumption;
use jvm::{Order, Outcome, Ref, Value, Vm, widen};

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
    pub fn named(name: &str) -> Option<Self> {
        let relaxed = ["Opaque", "Acquire", "Release", "Plain"];
        let (stem, order) = match relaxed.into_iter().find_map(|it| name.strip_suffix(it)) {
            Some(stem) if name.ends_with("Opaque") || name.ends_with("Plain") => {
                (stem, Order::Opaque)
            }
            Some(stem) => (stem, Order::Relaxed),
            None if matches!(name, "get" | "set") => (name, Order::Plain),
            None => (name.trim_end_matches("Volatile"), Order::Volatile),
        };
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
                (old == given).then(|| values[1])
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
