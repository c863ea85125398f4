//! The accessors of `jdk.internal.misc.Unsafe`.
//!
//! The JDK writes most of them in Java, as loops over a few natives. Here each is one access, with
//! the ordering that its name promises.

use classfile::descriptor::BasicType;
use vm::{
    ANY_DESCRIPTOR, ClassNatives, Context, Fence, Natives, Operation, Outcome, Ref, Trap, Value,
    widen,
};

use super::AccessMode;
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

/// `VarHandle`'s call these. The last differs from a release fence only in load buffering.
const FENCES: [(&str, Fence); 4] = [
    ("loadFence", Fence::Acquire),
    ("fullFence", Fence::Full),
    ("storeFence", Fence::Release),
    ("storeStoreFence", Fence::Release),
];

const UPDATE_ORDERS: &[&str] = &["", "Acquire", "Release"];

/// What comes before the type in a name, and all that may come after it.
const ACCESSORS: [(&str, &[&str]); 10] = [
    ("get", &["", "Unaligned", "Opaque", "Acquire", "Volatile"]),
    ("put", &["", "Unaligned", "Opaque", "Release", "Volatile"]),
    ("compareAndSet", &[""]),
    ("weakCompareAndSet", &["", "Plain", "Acquire", "Release"]),
    ("compareAndExchange", UPDATE_ORDERS),
    ("getAndSet", UPDATE_ORDERS),
    ("getAndAdd", UPDATE_ORDERS),
    ("getAndBitwiseOr", UPDATE_ORDERS),
    ("getAndBitwiseAnd", UPDATE_ORDERS),
    ("getAndBitwiseXor", UPDATE_ORDERS),
];

/// The arguments are the receiver, the base, the offset, then the operands.
fn access(cx: &mut Context, arguments: &[u64], mode: AccessMode, of: BasicType) -> Outcome<u64> {
    let (mut base, mut offset) = (Ref::from_register(arguments[1]), arguments[2] as i64);
    let operands = &arguments[3..];
    if base.is_null() {
        if of == BasicType::Reference {
            return Err(Trap::unsupported("a reference that is stored outside the heap"));
        }
        if operands.is_empty() && memory::is_in_image(offset) {
            let mut value = [0; 8];
            let span = Span::at(cx, base, offset, of.size() as i64)?;
            value[..of.size()].copy_from_slice(span.bytes(cx));
            return Ok(widen(of, u64::from_le_bytes(value)));
        }
        (base, offset) = memory::locate(cx, offset)?;
    }
    mode.apply(cx, (base, offset), of, operands)
}

/// A name that the JDK lacks, such as `getAndAddBoolean`, is simply never bound.
fn register_type(natives: &mut ClassNatives, name: &str, of: BasicType) {
    for (prefix, suffixes) in ACCESSORS {
        // Only these two are overloaded: by address, and by byte order.
        let (stem, descriptor): (&str, &str) = match prefix {
            "get" => ("get", ["(Ljava/lang/Object;J)", of.descriptor()].concat().leak()),
            "put" => ("set", ["(Ljava/lang/Object;J", of.descriptor(), ")V"].concat().leak()),
            _ => (prefix, ANY_DESCRIPTOR),
        };
        for &suffix in suffixes {
            let mode = AccessMode::named(&[stem, suffix.trim_end_matches("Unaligned")].concat());
            let mode = mode.expect("VarHandle has each of them");
            let native = move |cx: &mut Context, arguments: &[u64]| access(cx, arguments, mode, of);
            natives
                .add_raw([prefix, name, suffix].concat().leak(), descriptor, Box::new(native))
                .reaching(move |touches, arguments| {
                    mode.reach(touches, (Ref::from_register(arguments[1]), arguments[2] as i64), of)
                });
        }
    }
}

pub fn register(natives: &mut Natives) {
    let mut natives = natives.class("jdk/internal/misc/Unsafe");
    for (name, of) in TYPES {
        register_type(&mut natives, name, of);
    }
    for (name, fence) in FENCES {
        natives.add(name, "()V", move |cx: &mut Context| cx.synchronize(Operation::Fence(fence)));
    }
}
