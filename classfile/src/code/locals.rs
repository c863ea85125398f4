//! Checks that every local variable is read as the kind that all paths have written to it, and
//! that control stays within the code.

use smallvec::{SmallVec, smallvec};

use super::Kind;
use super::blocks::Blocks;
use super::bytecode::{Bytecode, at};
use crate::error::{FormatError, unverifiable};
use crate::instruction::Instruction;

/// What each slot holds; `None` if it cannot be read.
type Slots = [Option<Kind>];

/// Bounds the memory that a small class file can ask for.
const MAX_BLOCKS_TIMES_LOCALS: usize = 1 << 28;

pub(super) fn check(
    code: &Bytecode,
    blocks: &Blocks,
    arguments: &[Kind],
    max_locals: u16,
) -> Result<(), FormatError> {
    let width = usize::from(max_locals);
    if blocks.count() * width > MAX_BLOCKS_TIMES_LOCALS {
        return Err(unverifiable!("too many branches and local variables to check"));
    }
    let mut slots: SmallVec<[_; 32]> = smallvec![None; width];
    let mut slot = 0;
    for &kind in arguments {
        store(&mut slots, slot, kind).map_err(|error| error.within("in the arguments"))?;
        slot += kind.slots();
    }

    let mut entries = Entries {
        slots: smallvec![None; (blocks.count() + 1) * width],
        progress: smallvec![Progress::Unreached; blocks.count() + 1],
        first_stale: 0,
    };
    entries.merge(0, &slots);
    while let Some(block) = entries.take_stale(&mut slots) {
        if block == blocks.count() {
            return Err(unverifiable!("control runs off the end of the code"));
        }
        let mut handlers_are_told = false;
        for position in blocks.positions(block) {
            if !std::mem::replace(&mut handlers_are_told, true) {
                for catch in blocks.catches(code, block) {
                    entries.merge(blocks.at(catch.target), &slots);
                }
            }
            let checked = match code.instructions[position] {
                Instruction::Load(kind, slot) => load(&slots, slot, kind),
                Instruction::Increment(slot, _) => load(&slots, slot, Kind::Narrow),
                Instruction::Store(kind, slot) => {
                    handlers_are_told = false;
                    store(&mut slots, slot.into(), kind)
                }
                _ => continue,
            };
            checked.map_err(at(code.offsets[position]))?;
        }
        blocks.successors(code, block, |next| entries.merge(next, &slots));
    }
    Ok(())
}

fn load(slots: &Slots, slot: u16, kind: Kind) -> Result<(), FormatError> {
    match slots.get(usize::from(slot)) {
        Some(&held) if held == Some(kind) => Ok(()),
        _ => Err(unverifiable!("local {slot} does not always hold {kind}")),
    }
}

fn store(slots: &mut Slots, slot: usize, kind: Kind) -> Result<(), FormatError> {
    let Some(taken) = slots.get_mut(slot..slot + kind.slots()) else {
        return Err(unverifiable!("local {slot} is beyond the {} declared", slots.len()));
    };
    taken.fill(None);
    taken[0] = Some(kind);
    if slot > 0 && slots[slot - 1] == Some(Kind::Wide) {
        slots[slot - 1] = None;
    }
    Ok(())
}

/// What is known of the slots at the start of each block.
struct Entries {
    slots: SmallVec<[Option<Kind>; 256]>,
    progress: SmallVec<[Progress; 32]>,
    /// No block before this one is stale.
    first_stale: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Unreached,
    Stale,
    Checked,
}

impl Entries {
    fn merge(&mut self, block: usize, slots: &Slots) {
        let known = &mut self.slots[block * slots.len()..][..slots.len()];
        let mut changed = self.progress[block] == Progress::Unreached;
        if changed {
            known.copy_from_slice(slots);
        } else {
            for (known, held) in known.iter_mut().zip(slots) {
                changed |= known != held && known.take().is_some();
            }
        }
        if changed {
            self.progress[block] = Progress::Stale;
            self.first_stale = self.first_stale.min(block);
        }
    }

    /// The first block that has to be checked again, whose entry is copied to `slots`.
    fn take_stale(&mut self, slots: &mut Slots) -> Option<usize> {
        let rest = &self.progress[self.first_stale..];
        self.first_stale += rest.iter().position(|&progress| progress == Progress::Stale)?;
        let block = self.first_stale;
        self.progress[block] = Progress::Checked;
        slots.copy_from_slice(&self.slots[block * slots.len()..][..slots.len()]);
        Some(block)
    }
}
