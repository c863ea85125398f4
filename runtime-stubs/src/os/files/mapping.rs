//! Files that are mapped into memory.
//!
//! A mapping is a block outside the heap with a copy of the bytes. A write to the file goes to its
//! blocks too, and a read prefers what a writable block holds. No block is ever unmapped.

use std::ops::Range;

use vm::{Context, Outcome, Ref, Trap, Vm};

use super::Call;
use super::node::{Inode, Node};
use crate::jdk::lang::memory::{self, Span};

#[derive(Clone, Copy)]
struct Mapping {
    address: i64,
    start: usize,
    length: usize,
    is_writable: bool,
}

impl Mapping {
    /// The part of the file that it shares with a range.
    fn overlap(self, start: usize, length: usize) -> Range<usize> {
        self.start.max(start)..(self.start + self.length).min(start.saturating_add(length))
    }

    fn address_of(self, position: usize) -> i64 {
        self.address + (position - self.start) as i64
    }

    fn span(self, cx: &Context, part: &Range<usize>) -> Outcome<Span> {
        Span::at(cx, Ref::NULL, self.address_of(part.start), part.len() as i64)
    }
}

impl Node {
    /// Returns the address of a new block with these bytes of the file.
    pub(super) fn copy_to_memory(
        &self,
        cx: &mut Context,
        start: usize,
        length: usize,
    ) -> Call<i64> {
        let bytes = self.read(cx, start, length)?;
        let address = memory::allocate(cx, length as i64)?;
        Span::at(cx, Ref::NULL, address, bytes.len() as i64)?.bytes_mut(cx).copy_from_slice(&bytes);
        Ok(address)
    }
}

impl Inode {
    /// Returns the address of memory that stays equal to these bytes of the file.
    pub(super) fn map(self, cx: &mut Context, part: Range<usize>, is_writable: bool) -> Call<i64> {
        let (start, length) = (part.start, part.len());
        let (mut overlapping, mut mappings): (Vec<_>, Vec<_>) =
            self.mappings(cx).into_iter().partition(|it| !it.overlap(start, length).is_empty());
        let address = match overlapping.as_mut_slice() {
            [wider]
                if wider.overlap(start, length) == part && (wider.is_writable || !is_writable) =>
            {
                wider.address_of(start)
            }
            others if others.iter().any(|it| it.is_writable || is_writable) => {
                let what = "two mappings of a file that overlap, unless the first is writable \
                            and contains the second";
                return Err(Trap::unsupported(what).into());
            }
            _ => {
                let address = Node::Own(self).copy_to_memory(cx, start, length)?;
                overlapping.push(Mapping { address, start, length, is_writable });
                address
            }
        };
        mappings.append(&mut overlapping);
        let words =
            |it: Mapping| [it.address, it.start as i64, it.length as i64, it.is_writable.into()];
        let mappings = cx.new_array_from(&mappings.into_iter().flat_map(words).collect::<Vec<_>>());
        cx.raw_set(self.0, "mappings", mappings);
        Ok(address)
    }

    /// Where the last mapped part of the file ends.
    pub(super) fn mapped_end(self, vm: &Vm) -> usize {
        self.mappings(vm).iter().map(|it| it.start + it.length).max().unwrap_or(0)
    }

    pub(super) fn read_mappings(
        self,
        cx: &mut Context,
        start: usize,
        bytes: &mut [u8],
    ) -> Outcome<()> {
        for mapping in self.mappings(cx).into_iter().filter(|it| it.is_writable) {
            let part = mapping.overlap(start, bytes.len());
            if !part.is_empty() {
                let mapped = mapping.span(cx, &part)?.read(cx)?;
                bytes[part.start - start..part.end - start].copy_from_slice(&mapped);
            }
        }
        Ok(())
    }

    pub(super) fn write_mappings(
        self,
        cx: &mut Context,
        start: usize,
        bytes: &[u8],
    ) -> Outcome<()> {
        for mapping in self.mappings(cx) {
            let part = mapping.overlap(start, bytes.len());
            if !part.is_empty() {
                mapping.span(cx, &part)?.write(cx, &bytes[part.start - start..part.end - start])?;
            }
        }
        Ok(())
    }

    fn mappings(self, vm: &Vm) -> Vec<Mapping> {
        let words: Vec<i64> = match vm.raw_get(self.0, "mappings") {
            Ref::NULL => Vec::new(),
            words => vm.raw_elements(words),
        };
        let mapping = |words: &[i64]| Mapping {
            address: words[0],
            start: words[1] as usize,
            length: words[2] as usize,
            is_writable: words[3] != 0,
        };
        words.chunks_exact(4).map(mapping).collect()
    }
}
