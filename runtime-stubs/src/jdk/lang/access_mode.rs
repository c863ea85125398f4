//! What each access method of `VarHandle`, and each accessor of `Unsafe`, does to a variable.

use classfile::descriptor::BasicType;
use execution::checking;
use vm::{Context, Order, Outcome, Ref, Touches, Value, Variable, widen};

/// What the end of a name promises.
const ORDERS: [(&str, Order); 5] = [
    ("Plain", Order::Plain),
    ("Opaque", Order::Opaque),
    ("Acquire", Order::Acquire),
    ("Release", Order::Release),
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
    Set,
    GetAndSet,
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
            "set" => Operation::Set,
            "getAndSet" => Operation::GetAndSet,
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

    /// What [`AccessMode::apply`] touches. Additions and weak updates tell the runtime more.
    pub fn reach(
        self,
        touches: &mut Touches,
        (holder, offset): (Ref, i64),
        of: BasicType,
    ) -> Option<()> {
        use Operation::*;
        let start = usize::try_from(offset).ok()?;
        match touches.class(holder)?.is_array() && self.order == Order::Plain {
            true => touches.unwatched(holder)?,
            false => _ = touches.unshared(holder)?,
        }
        Variable::at_offset(touches, holder, offset, of).ok()?;
        touches.read_bytes(holder, start..start + of.size())?;
        match self.operation {
            Get => Some(()),
            Add | WeakCompareAndSet => None,
            _ => touches.write_bytes(holder, start..start + of.size()),
        }
    }

    /// Accesses the variable at an `Unsafe` offset. `values` are the arguments that follow the
    /// coordinates.
    #[inline]
    pub fn apply(
        self,
        cx: &mut Context,
        (holder, offset): (Ref, i64),
        of: BasicType,
        values: &[u64],
    ) -> Outcome<u64> {
        use Operation::*;
        let variable = Variable::at_offset(cx, holder, offset, of)?;
        let Some(&given) = values.first() else { return cx.load(variable, self.order) };
        let given = widen(of, given);
        if self.operation == Set {
            return cx.store(variable, self.order, given).map(|()| 0);
        }
        if self.operation == WeakCompareAndSet && checking(cx).fails_weakly()? {
            return cx.update(variable, self.order, |_| None).map(|_| 0);
        }
        if self.operation == Add
            && self.order == Order::Volatile
            && matches!(of, BasicType::Int | BasicType::Long)
        {
            checking(cx).announce_addition();
        }
        let old = cx.update(variable, self.order, |old| match self.operation {
            Get => None,
            Set | GetAndSet => Some(given),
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
