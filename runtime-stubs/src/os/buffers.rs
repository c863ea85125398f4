//! The memory outside the heap that one system call reads or fills.

use std::ops::Range;

use vm::{Context, Mode, Outcome, Ref, Vm};

use crate::jdk::lang::memory::Span;

/// An address and a length.
const VECTOR_BYTES: i32 = 16;

/// Some spans, taken as one sequence of bytes.
pub struct Buffers(Vec<Span>);

impl From<Span> for Buffers {
    fn from(span: Span) -> Self {
        Self(vec![span])
    }
}

impl Buffers {
    pub fn at(cx: &Context, address: i64, length: i32) -> Outcome<Self> {
        Span::at_address(cx, address, length).map(Self::from)
    }

    /// Those of an array of `struct iovec`, which the JDK keeps for each thread.
    pub fn of_vectors(cx: &Context, address: i64, count: i32) -> Outcome<Self> {
        let table = Span::at_address(cx, address, count * VECTOR_BYTES)?.bytes(cx);
        let words = Vec::from_iter(table.as_chunks().0.iter().map(|&it| i64::from_le_bytes(it)));
        let spans = words.chunks_exact(2).map(|it| Span::at(cx, Ref::NULL, it[0], it[1]));
        spans.collect::<Outcome<_>>().map(Self)
    }

    pub fn length(&self) -> usize {
        self.0.iter().map(|span| span.length()).sum()
    }

    pub fn read(&self, cx: &mut Context, range: Range<usize>) -> Outcome<Vec<u8>> {
        let mut bytes = Vec::with_capacity(range.len());
        for part in self.parts(range) {
            bytes.extend(part.read(cx)?);
        }
        Ok(bytes)
    }

    /// Announces a write of the first `count` bytes.
    pub fn announce_filling(&self, cx: &mut Context, count: usize) -> Outcome<()> {
        self.parts(0..count).try_for_each(|part| part.announce(cx, Mode::Write))
    }

    /// Makes a write that has been announced.
    pub fn fill(&self, vm: &mut Vm, mut bytes: &[u8]) {
        for part in self.parts(0..bytes.len()) {
            let (head, rest) = bytes.split_at(part.length());
            part.bytes_mut(vm).copy_from_slice(head);
            bytes = rest;
        }
    }

    fn parts(&self, range: Range<usize>) -> impl Iterator<Item = Span> {
        let parts = self.0.iter().scan(0, move |start: &mut usize, span| {
            let part = span.first(range.end.saturating_sub(*start));
            let part = part.after(range.start.saturating_sub(*start));
            *start += span.length();
            Some(part)
        });
        parts.filter(|part| part.length() > 0)
    }
}
