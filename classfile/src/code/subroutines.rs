//! Removes `jsr` and `ret`, with which old compilers made `finally`.
//!
//! An instruction is copied once for each set of return addresses that it can run with. In a
//! copy every `ret` has one known target, so both instructions become `goto`.

use std::collections::{BTreeMap, BTreeSet};

use super::Kind;
use super::bytecode::{Bytecode, Catch, at};
use crate::error::{FormatError, unverifiable};
use crate::instruction::Instruction;

/// Nesting multiplies copies; this bounds what a small class file can make of that.
const MAX_COPIES: usize = 1 << 18;

/// One copy of an instruction. The order keeps a subroutine's copy together.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    /// For each local that holds a return address that is still needed, where that leads.
    addresses: BTreeMap<u16, u32>,
    position: u32,
}

pub(super) fn inline(code: Bytecode) -> Result<Bytecode, FormatError> {
    let is_subroutine_op =
        |it: &Instruction| matches!(it, Instruction::Jsr(_) | Instruction::Ret(_));
    if !code.instructions.iter().any(is_subroutine_op) {
        return Ok(code);
    }
    let inliner = Inliner { needed: needed_addresses(&code), code };
    Ok(inliner.write(&inliner.copy_reachable()?))
}

struct Inliner {
    code: Bytecode,
    needed: Vec<BTreeSet<u16>>,
}

/// What stands for an instruction at one [`Place`].
struct Copied {
    instruction: Instruction,
    targets: Vec<Place>,
    next: Option<Place>,
}

impl Inliner {
    fn copy_reachable(&self) -> Result<BTreeMap<Place, Copied>, FormatError> {
        let mut copies = BTreeMap::new();
        let mut pending = vec![self.place(&BTreeMap::new(), 0)];
        while let Some(place) = pending.pop() {
            if copies.contains_key(&place) {
                continue;
            }
            let Some(&offset) = self.code.offsets.get(place.position as usize) else {
                return Err(unverifiable!("control runs off the end of the code"));
            };
            if copies.len() == MAX_COPIES {
                return Err(unverifiable!("subroutines nest too deeply to inline"));
            }
            let copied = self.copy(&place).map_err(at(offset))?;
            pending.extend(copied.targets.iter().chain(&copied.next).cloned());
            pending
                .extend(self.code.catches.iter().filter_map(|catch| self.handler(&place, catch)));
            copies.insert(place, copied);
        }
        Ok(copies)
    }

    fn copy(&self, place: &Place) -> Result<Copied, FormatError> {
        let mut addresses = place.addresses.clone();
        let instruction = self.code.instructions[place.position as usize].clone();
        let jump = |to| Copied { instruction: Instruction::Goto(0), targets: vec![to], next: None };
        Ok(match instruction {
            Instruction::Jsr(entry) => match address_slot(&self.code, entry) {
                Some(slot) => {
                    addresses.insert(slot, place.position + 1);
                    jump(self.place(&addresses, entry + 1))
                }
                // The address is not kept for a `ret`, so any value can stand for it.
                None => Copied {
                    instruction: Instruction::Push(Kind::Reference, 0),
                    targets: Vec::new(),
                    next: Some(self.place(&addresses, entry)),
                },
            },
            Instruction::Ret(slot) => match addresses.get(&slot) {
                Some(&site) => jump(self.place(&addresses, site)),
                None => return Err(unverifiable!("local {slot} holds no return address")),
            },
            _ => {
                let mut targets = Vec::new();
                instruction.targets(|target| targets.push(self.place(&addresses, target)));
                let next =
                    instruction.falls_through().then(|| self.place(&addresses, place.position + 1));
                Copied { instruction, targets, next }
            }
        })
    }

    fn handler(&self, place: &Place, catch: &Catch) -> Option<Place> {
        catch.covers(place.position).then(|| self.place(&place.addresses, catch.target))
    }

    /// Forgets the addresses that no `ret` can use, so that paths out of a subroutine meet again.
    fn place(&self, addresses: &BTreeMap<u16, u32>, position: u32) -> Place {
        let mut addresses = addresses.clone();
        addresses.retain(|slot, _| self.needed[position as usize].contains(slot));
        Place { addresses, position }
    }

    fn write(&self, copies: &BTreeMap<Place, Copied>) -> Bytecode {
        // Each copy takes two instructions: itself, then a jump to the next copy or a filler.
        let places: Vec<&Place> = copies.keys().collect();
        let position_of = |place: &Place| 2 * places.partition_point(|&other| other < place) as u32;
        let mut out = Bytecode::default();
        for (place, copied) in copies {
            let mut instruction = copied.instruction.clone();
            let mut targets = copied.targets.iter().map(position_of);
            instruction
                .targets_mut(|target| *target = targets.next().expect("one place per target"));
            let link = match copied.next.as_ref().map(position_of) {
                Some(next) if next != position_of(place) + 2 => Instruction::Goto(next),
                _ => Instruction::Nop,
            };
            out.instructions.extend([instruction, link]);
            out.offsets.extend([self.code.offsets[place.position as usize]; 2]);
        }
        for catch in &self.code.catches {
            let targets: Vec<_> = places.iter().map(|place| self.handler(place, catch)).collect();
            let mut start = 0;
            for run in targets.chunk_by(PartialEq::eq) {
                let end = start + 2 * run.len() as u32;
                if let Some(target) = run[0].as_ref().map(position_of) {
                    // The last link stays outside: the handler does not see the state after the run.
                    out.catches.push(Catch { start, end: end - 1, target, ..*catch });
                }
                start = end;
            }
        }
        out
    }
}

/// The local in which the subroutine at `entry` keeps its return address.
fn address_slot(code: &Bytecode, entry: u32) -> Option<u16> {
    match code.instructions[entry as usize] {
        Instruction::Store(Kind::Reference, slot) => Some(slot),
        _ => None,
    }
}

/// For each position and the end, the locals that a `ret` may read before they are overwritten.
fn needed_addresses(code: &Bytecode) -> Vec<BTreeSet<u16>> {
    let mut return_sites: BTreeMap<Option<u16>, Vec<usize>> = BTreeMap::new();
    for (position, instruction) in code.instructions.iter().enumerate() {
        if let Instruction::Jsr(entry) = *instruction {
            return_sites.entry(address_slot(code, entry)).or_default().push(position + 1);
        }
    }
    let mut needed = vec![BTreeSet::new(); code.instructions.len() + 1];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (position, instruction) in code.instructions.iter().enumerate().rev() {
            let mut slots = BTreeSet::new();
            instruction.targets(|target| slots.extend(&needed[target as usize]));
            if instruction.falls_through() {
                slots.extend(&needed[position + 1]);
            }
            for catch in code.catches.iter().filter(|catch| catch.covers(position as u32)) {
                slots.extend(&needed[catch.target as usize]);
            }
            match *instruction {
                Instruction::Store(_, slot) => _ = slots.remove(&slot),
                Instruction::Ret(slot) => {
                    slots.insert(slot);
                    for &site in return_sites.get(&Some(slot)).into_iter().flatten() {
                        slots.extend(&needed[site]);
                    }
                }
                _ => {}
            }
            changed |= slots != needed[position];
            needed[position] = slots;
        }
    }
    needed
}
