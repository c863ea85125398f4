//! Memory outside the heap, and the bulk operations of `Unsafe`.
//!
//! A block is a `byte[]` in the state. An address holds the block's number above the offset in it,
//! so one that strays from its block points nowhere.

use std::ops::Range;

use classfile::descriptor::BasicType;
use execution::{Premise, checking};
use vm::{
    ANY_DESCRIPTOR, ARRAY_BASE_OFFSET, Context, Mode, Natives, Outcome, Ref, Trap, Value, Vm,
};

use super::COPIES;
use super::handles::Handles;
use crate::models::program::ATOMIC_COPIES;

const BLOCKS: Handles = Handles("memory blocks");
const OFFSET_BITS: u32 = 36;

/// The JDK's `lib/modules`. It is read-only, and so needs no copy in the state.
pub const IMAGE_ADDRESS: i64 = 1 << OFFSET_BITS;
const FIRST_BLOCK: i64 = 2;

/// Some bytes of a primitive array or of a block.
#[derive(Clone, Copy)]
pub enum Span {
    Array {
        array: Ref,
        start: usize,
        length: usize,
    },
    /// Of the module image, or none at all.
    ReadOnly(&'static [u8]),
}

impl Span {
    pub const EMPTY: Self = Self::ReadOnly(&[]);

    /// What `Unsafe` means by a base, which is null for an address, and an offset.
    pub fn at(cx: &Context, base: Ref, offset: i64, length: i64) -> Outcome<Self> {
        Self::find(cx, base, offset, length).ok_or_else(|| match base {
            Ref::NULL => wild_address(offset),
            _ => Trap::unsupported(format!(
                "an Unsafe access to {length} bytes at offset {offset} of a {:?}",
                cx.class_of(base)
            )),
        })
    }

    pub fn at_address(cx: &Context, address: i64, length: i32) -> Outcome<Self> {
        Self::at(cx, Ref::NULL, address, length.into())
    }

    /// Part of a `byte[]`, checked as the JDK's natives check it.
    pub fn in_bytes(cx: &Context, array: Ref, start: i32, length: i32) -> Outcome<Self> {
        Self::find(cx, array.non_null()?, ARRAY_BASE_OFFSET + i64::from(start), length.into())
            .ok_or_else(|| Trap::raise_plain("java/lang/IndexOutOfBoundsException"))
    }

    pub fn length(self) -> usize {
        match self {
            Self::Array { length, .. } => length,
            Self::ReadOnly(bytes) => bytes.len(),
        }
    }

    /// At most the first `limit` bytes.
    pub fn first(self, limit: usize) -> Self {
        let length = self.length().min(limit);
        match self {
            Self::Array { array, start, .. } => Self::Array { array, start, length },
            Self::ReadOnly(bytes) => Self::ReadOnly(&bytes[..length]),
        }
    }

    /// What is left without the first `count` bytes.
    pub fn after(self, count: usize) -> Self {
        let count = self.length().min(count);
        match self {
            Self::Array { array, start, length } => {
                Self::Array { array, start: start + count, length: length - count }
            }
            Self::ReadOnly(bytes) => Self::ReadOnly(&bytes[count..]),
        }
    }

    pub fn announce(self, cx: &mut Context, mode: Mode) -> Outcome<()> {
        match self {
            Self::Array { array, start, length } if length > 0 => {
                let size = cx.element_type(array).size();
                cx.announce_elements(array, start / size..(start + length).div_ceil(size), mode)
            }
            Self::ReadOnly([_, ..]) if mode == Mode::Write => {
                Err(Trap::unsupported("a write to the JDK's module image"))
            }
            _ => Ok(()),
        }
    }

    /// The search does not see this look.
    pub fn bytes(self, vm: &Vm) -> &[u8] {
        match self {
            Self::Array { array, start, length } => &vm.raw_bytes(array)[start..][..length],
            Self::ReadOnly(bytes) => bytes,
        }
    }

    /// For a span whose write has been announced.
    pub fn bytes_mut(self, vm: &mut Vm) -> &mut [u8] {
        match self {
            Self::Array { array, start, length } => &mut vm.raw_bytes_mut(array)[start..][..length],
            Self::ReadOnly([]) => &mut [],
            Self::ReadOnly(_) => unreachable!("announcing a write to the image fails"),
        }
    }

    pub fn read(self, cx: &mut Context) -> Outcome<Vec<u8>> {
        self.announce(cx, Mode::Read)?;
        Ok(self.bytes(cx).to_vec())
    }

    /// Writes to the start of the span.
    pub fn write(self, cx: &mut Context, bytes: &[u8]) -> Outcome<()> {
        let written = self.first(bytes.len());
        written.announce(cx, Mode::Write)?;
        written.bytes_mut(cx).copy_from_slice(bytes);
        Ok(())
    }

    fn is_shared(self, vm: &Vm) -> bool {
        matches!(self, Self::Array { array, .. } if vm.is_shared(array))
    }

    fn find(cx: &Context, base: Ref, offset: i64, length: i64) -> Option<Self> {
        let range = |start: i64, limit: usize| -> Option<Range<usize>> {
            let start = usize::try_from(start).ok()?;
            let end = start.checked_add(usize::try_from(length).ok()?)?;
            (end <= limit).then_some(start..end)
        };
        let (array, start) = match base {
            // Such as the mapping of an empty file.
            Ref::NULL if offset == 0 && length == 0 => return Some(Self::EMPTY),
            Ref::NULL if is_in_image(offset) => {
                let image = cx.launch().jdk.image_bytes();
                return Some(Self::ReadOnly(&image[range(offset - IMAGE_ADDRESS, image.len())?]));
            }
            Ref::NULL => block_at(cx, offset)?,
            _ => (base, offset.checked_sub(ARRAY_BASE_OFFSET)?),
        };
        cx.class_of(array).component.filter(|component| component.is_primitive())?;
        let range = range(start, cx.raw_bytes(array).len())?;
        Some(Self::Array { array, start: range.start, length: range.len() })
    }
}

pub fn is_in_image(address: i64) -> bool {
    address >> OFFSET_BITS == IMAGE_ADDRESS >> OFFSET_BITS
}

/// The base and offset that stand for an address in a block.
pub fn locate(cx: &Context, address: i64) -> Outcome<(Ref, i64)> {
    let (block, offset) = block_at(cx, address).ok_or_else(|| wild_address(address))?;
    Ok((block, ARRAY_BASE_OFFSET + offset))
}

/// The bytes from an address up to the next zero.
pub fn c_string(cx: &Context, address: i64) -> Outcome<Vec<u8>> {
    let (block, offset) = block_at(cx, address).ok_or_else(|| wild_address(address))?;
    let bytes = cx.raw_bytes(block).iter().skip(offset as usize);
    Ok(bytes.copied().take_while(|&byte| byte != 0).collect())
}

/// Returns the address of a zeroed block.
pub fn allocate(cx: &mut Context, length: i64) -> Outcome<i64> {
    let length = i32::try_from(length)
        .map_err(|_| Trap::unsupported(format!("a block of {length} bytes outside the heap")))?;
    let block = cx.new_array(cx.basic_class(BasicType::Byte), length)?;
    Ok((FIRST_BLOCK + BLOCKS.open(cx, block) as i64) << OFFSET_BITS)
}

pub fn free(cx: &mut Context, address: i64) -> Outcome<()> {
    whole_block(cx, address)?.announce(cx, Mode::Write)?;
    BLOCKS.close(cx, ((address >> OFFSET_BITS) - FIRST_BLOCK) as usize);
    Ok(())
}

fn reallocate(cx: &mut Context, _unsafe: Ref, address: i64, length: i64) -> Outcome<i64> {
    let kept = whole_block(cx, address)?.first(length as usize).bytes(cx).to_vec();
    free(cx, address)?;
    let moved = allocate(cx, length)?;
    Span::at(cx, Ref::NULL, moved, kept.len() as i64)?.bytes_mut(cx).copy_from_slice(&kept);
    Ok(moved)
}

fn set(
    cx: &mut Context,
    _unsafe: Ref,
    base: Ref,
    offset: i64,
    length: i64,
    value: i8,
) -> Outcome<()> {
    let span = Span::at(cx, base, offset, length)?;
    span.announce(cx, Mode::Write)?;
    span.bytes_mut(cx).fill(value as u8);
    Ok(())
}

/// `copyMemory0`, or `copySwapMemory0` if there is an element size after the length.
fn copy(cx: &mut Context, arguments: &[u64]) -> Outcome<u64> {
    let span = |at: usize| {
        let base = Ref::from_register(arguments[at]);
        Span::at(cx, base, arguments[at + 1] as i64, arguments[5] as i64)
    };
    let (from, to) = (span(1)?, span(3)?);
    let swapped = arguments.get(6).map_or(1, |&size| size as usize);
    if from.length() > swapped
        && (from.is_shared(cx) || to.is_shared(cx))
        && !ATOMIC_COPIES.holds(cx)
    {
        let by_unit = COPIES.method(cx, "copyMemory")?;
        // HotSpot moves the largest units that the offsets and the length are multiples of.
        let aligned = 1 << (arguments[2] | arguments[4] | arguments[5] | 8).trailing_zeros();
        let unit = if swapped > 1 { swapped as u64 } else { aligned };
        let arguments = [&arguments[1..6], &[unit, u64::from(swapped > 1)]].concat();
        return Err(Trap::tail_call(by_unit, &arguments));
    }
    let mut bytes = from.read(cx)?;
    if swapped > 1 {
        bytes.chunks_mut(swapped).for_each(<[u8]>::reverse);
    }
    to.write(cx, &bytes)?;
    Ok(0)
}

fn block_at(cx: &Context, address: i64) -> Option<(Ref, i64)> {
    let handle = usize::try_from((address >> OFFSET_BITS) - FIRST_BLOCK).ok()?;
    Some((BLOCKS.get(cx, handle)?, address & ((1 << OFFSET_BITS) - 1)))
}

fn whole_block(cx: &Context, address: i64) -> Outcome<Span> {
    match block_at(cx, address) {
        Some((array, 0)) => Ok(Span::Array { array, start: 0, length: cx.array_length(array) }),
        _ => Err(wild_address(address)),
    }
}

fn wild_address(address: i64) -> Trap {
    Trap::unsupported(format!("an access to the address {address:#x}, which is not allocated"))
}

pub fn register(natives: &mut Natives) {
    natives
        .class("jdk/internal/misc/Unsafe")
        .add("allocateMemory0", "(J)J", |cx: &mut Context, _: Ref, length: i64| {
            checking(cx).note_outside_jdk(Premise::ZeroedMemory);
            allocate(cx, length)
        })
        .add("reallocateMemory0", "(JJ)J", reallocate)
        .add("freeMemory0", "(J)V", |cx: &mut Context, _: Ref, address: i64| free(cx, address))
        .add("setMemory0", "(Ljava/lang/Object;JJB)V", set)
        .add_raw("copyMemory0", ANY_DESCRIPTOR, Box::new(copy))
        .add_raw("copySwapMemory0", ANY_DESCRIPTOR, Box::new(copy));
}
