//! The accesses that the dispatch loop makes by itself, because the runtime need not see them.

use classfile::code::Kind;
use classfile::descriptor::BasicType;

use crate::class::{ClassRef, LocationId};
use crate::header;
use crate::heap::{Slot, flags};
use crate::value::{Ref, Value};
use crate::vm::Vm;

impl Vm {
    /// Whether the object is not null, and the runtime need not hear of a read of the location.
    #[inline(always)]
    pub(super) fn reads_freely(&self, slot: Slot, location: impl Fn() -> LocationId) -> bool {
        slot.flags & flags::SHARED == 0
            || slot.size != 0 && !self.running.watched_reads.contains(location())
    }

    /// The slot of a class's mirror, if the class is initialised.
    #[inline(always)]
    pub(super) fn statics_of(&self, class: ClassRef) -> Option<Slot> {
        let mirror = *class.mirror.get()?;
        self.is_ready(mirror).then(|| self.state.heap.slot(mirror))
    }

    #[inline(always)]
    pub(super) fn read_at(&self, slot: Slot, word: u32, kind: Kind) -> u64 {
        let (arena, start) = (self.state.heap.arena(), slot.start as usize + word as usize);
        let low = u64::from(arena[start]);
        if kind == Kind::Wide { u64::from(arena[start + 1]) << 32 | low } else { low }
    }

    #[inline(always)]
    pub(super) fn write_at(&mut self, slot: Slot, word: u32, kind: Kind, bits: u64) {
        let (arena, start) = (self.state.heap.arena_mut(), slot.start as usize + word as usize);
        arena[start] = bits as u32;
        if kind == Kind::Wide {
            arena[start + 1] = (bits >> 32) as u32;
        }
    }

    #[inline(always)]
    pub(super) fn load_unwatched(
        &self,
        array: Ref,
        position: i32,
        element: BasicType,
    ) -> Option<u64> {
        let (slot, position) = (self.state.heap.slot(array), position as u32);
        let content = &self.state.heap.arena()[slot.start as usize..];
        if position >= *content.get(header::LENGTH as usize)?
            || !self.reads_freely(slot, || self.class_of(array).elements)
        {
            return None;
        }
        let (words, position) = (&content[header::ELEMENTS as usize..], position as usize);
        Some(match element {
            BasicType::Byte => bytemuck::cast_slice::<_, i8>(words).get(position)?.to_register(),
            BasicType::Char => bytemuck::cast_slice::<_, u16>(words).get(position)?.to_register(),
            BasicType::Short => bytemuck::cast_slice::<_, i16>(words).get(position)?.to_register(),
            BasicType::Long | BasicType::Double => {
                u64::from(*words.get(2 * position + 1)?) << 32 | u64::from(words[2 * position])
            }
            _ => u64::from(*words.get(position)?),
        })
    }

    /// Says whether it stored the value.
    #[inline(always)]
    pub(super) fn store_unwatched(
        &mut self,
        array: Ref,
        position: i32,
        element: BasicType,
        bits: u64,
    ) -> bool {
        let (slot, position) = (self.state.heap.slot(array), position as u32 as usize);
        if slot.flags != 0 || position >= self.array_length(array) {
            return false;
        }
        let needs_check = match element {
            BasicType::Reference => {
                bits != 0 && !self.surely_accepts(array, Ref::from_register(bits))
            }
            BasicType::Byte => bits > 1 && self.element_type(array) == BasicType::Boolean,
            _ => false,
        };
        if needs_check {
            return false;
        }
        let words =
            &mut self.state.heap.arena_mut()[slot.start as usize..][header::ELEMENTS as usize..];
        match element {
            BasicType::Byte => bytemuck::cast_slice_mut(words)[position] = bits as u8,
            BasicType::Char | BasicType::Short => {
                bytemuck::cast_slice_mut(words)[position] = bits as u16;
            }
            BasicType::Long | BasicType::Double => {
                (words[2 * position], words[2 * position + 1]) = (bits as u32, (bits >> 32) as u32);
            }
            _ => words[position] = bits as u32,
        }
        true
    }

    #[inline]
    fn surely_accepts(&self, array: Ref, value: Ref) -> bool {
        self.class_of(array).component.is_some_and(|component| {
            component == self.program.core().object
                || component.id == self.state.heap.word(value, header::CLASS)
        })
    }
}
