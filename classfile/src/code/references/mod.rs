//! Checks that each reference has the class that its use needs, and has been constructed.
//!
//! This is verification by type inference (JVMS 4.10.2), so it needs no `StackMapTable`. Where
//! paths meet it keeps the set of their classes, not a common superclass. So it accepts all that
//! HotSpot accepts, and asks about a class only at a use.

mod frame;
mod step;
mod types;

use std::collections::BTreeSet;

use super::Decoded;
use super::bytecode::{Catch, at};
use crate::error::{FormatError, unverifiable};
use frame::Frame;
use step::Context;
use types::{Name, Type};

pub use types::Kinship;

/// Bounds the time and the memory that a small class file can ask for. The unit is a slot that is
/// compared; one that is kept costs [`COST_OF_KEEPING`].
const MAX_WORK: usize = 1 << 27;
const COST_OF_KEEPING: usize = 16;

pub(super) fn check(
    decoded: &Decoded,
    kinship: &dyn Fn(&str) -> Option<Kinship>,
) -> Result<(), FormatError> {
    let &Decoded { class, method, max_locals, ref code, ref blocks } = decoded;
    let context = Context { class, method, code, kinship };
    let mut entries =
        Entries { frames: vec![None; blocks.count()], stale: BTreeSet::new(), work: 0 };
    entries.merge(0, &Frame::at_entry(class, method, max_locals))?;
    while let Some((block, mut frame)) = entries.take_stale() {
        let mut locals_are_new = true;
        for position in blocks.positions(block) {
            for catch in blocks.catches(code, block).take_while(|_| locals_are_new) {
                let caught = context.caught_by(catch)?;
                entries.merge(blocks.at(catch.target), &frame.catching(caught))?;
            }
            locals_are_new =
                context.step(position, &mut frame).map_err(at(code.offsets[position]))?;
        }
        let mut merged = Ok(());
        blocks.successors(code, block, |next| {
            merged = merged.clone().and_then(|()| entries.merge(next, &frame));
        });
        merged?;
    }
    Ok(())
}

impl Context<'_> {
    fn caught_by(&self, catch: &Catch) -> Result<Type, FormatError> {
        let caught = Type::Of(match catch.class_index {
            0 => Name::THROWABLE,
            index => Name::of_class(self.class.pool.class(index)?),
        });
        self.require(&caught, Name::THROWABLE).map_err(|it| it.within("in the exception table"))?;
        Ok(caught)
    }
}

/// What is known at the start of each block.
struct Entries {
    frames: Vec<Option<Frame>>,
    stale: BTreeSet<usize>,
    work: usize,
}

impl Entries {
    fn merge(&mut self, block: usize, frame: &Frame) -> Result<(), FormatError> {
        let entry = self.frames.get_mut(block);
        let entry = entry.ok_or_else(|| unverifiable!("control runs off the end of the code"))?;
        self.work += frame.size() * if entry.is_some() { 1 } else { COST_OF_KEEPING };
        if self.work > MAX_WORK {
            return Err(unverifiable!("too many branches and local variables to check"));
        }
        let has_changed = match entry {
            Some(known) => known.widen(frame)?,
            None => entry.replace(frame.clone()).is_none(),
        };
        self.stale.extend(has_changed.then_some(block));
        Ok(())
    }

    fn take_stale(&mut self) -> Option<(usize, Frame)> {
        let block = self.stale.pop_first()?;
        Some((block, self.frames[block].clone()?))
    }
}
