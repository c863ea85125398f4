//! The bytes of files. They are kept in pages, so that a state costs only the pages that changed.

use std::fs::{self, File};
use std::path::Path;

use vm::{Context, Outcome, Ref, Trap, Vm};

use super::Call;
use super::node::{Inode, Node};
use super::paths::working_directory;
use crate::system::{FileExt, OsStringExt};

const PAGE: usize = 1024;
const MAX_SIZE: usize = Vm::MAX_HEAP_BYTES;

impl Node {
    /// Up to `limit` bytes from `start` on.
    pub(super) fn read(&self, cx: &mut Context, start: usize, limit: usize) -> Call<Vec<u8>> {
        let mut bytes = match (self.origin(cx), self) {
            (None, Self::Own(inode)) => inode.read_pages(cx, start, limit),
            (origin, _) => {
                let mut bytes = vec![0; limit];
                let file = File::open(origin.expect("a file of the host has an origin"))?;
                let count = file.read_at(&mut bytes, start as u64)?;
                bytes.truncate(count);
                bytes
            }
        };
        if let Self::Own(inode) = self {
            inode.read_mappings(cx, start, &mut bytes)?;
        }
        Ok(bytes)
    }

    /// What a symbolic link points to.
    pub(super) fn target(&self, vm: &Vm) -> Call<Vec<u8>> {
        match (self.origin(vm), self) {
            (None, Self::Own(inode)) => Ok(inode.read_pages(vm, 0, usize::MAX)),
            (origin, _) => {
                let target = match origin.expect("a link of the host has an origin") {
                    link if names_working_directory(&link) => working_directory(vm)?.to_owned(),
                    link => link.read_link()?,
                };
                Ok(target.into_os_string().into_vec())
            }
        }
    }
}

/// Whether it is where `/proc/self/cwd` or `/proc/thread-self/cwd` leads.
fn names_working_directory(link: &Path) -> bool {
    link.ends_with("cwd") && link.starts_with(format!("/proc/{}", std::process::id()))
}

impl Inode {
    pub(super) fn size(self, vm: &Vm) -> usize {
        vm.raw_get::<i64>(self.0, "size") as usize
    }

    pub(super) fn write(self, cx: &mut Context, start: usize, bytes: &[u8]) -> Call<()> {
        self.resize(cx, self.size(cx).max(start.saturating_add(bytes.len())))?;
        self.write_pages(cx, start, bytes);
        Ok(self.write_mappings(cx, start, bytes)?)
    }

    /// Cuts it off, or adds zeros. Either way, it no longer needs the host's content.
    pub(super) fn resize(self, cx: &mut Context, size: usize) -> Call<()> {
        self.check_size(cx, size)?;
        self.touch(cx)?;
        let inherited = match Node::Own(self).origin(cx) {
            Some(origin) if size > 0 => fs::read(origin)?,
            _ => Vec::new(),
        };
        cx.raw_set(self.0, "origin", Ref::NULL);
        let (old, count) = (cx.raw_get::<Ref>(self.0, "pages"), size.div_ceil(PAGE));
        if old.is_null() || cx.array_length(old) != count {
            let mut pages = if old.is_null() { Vec::new() } else { cx.raw_elements(old) };
            pages.resize(count, Ref::NULL);
            let pages = cx.new_array_from(&pages);
            cx.raw_set(self.0, "pages", pages);
        }
        if size < self.size(cx) && !size.is_multiple_of(PAGE) {
            self.change_page(cx, size / PAGE, |page| page.truncate(size % PAGE));
        }
        cx.raw_set(self.0, "size", size as i64);
        self.write_pages(cx, 0, &inherited[..inherited.len().min(size)]);
        Ok(())
    }

    fn check_size(self, vm: &Vm, size: usize) -> Outcome<()> {
        if size > MAX_SIZE {
            Err(Trap::limit(format!("a file of the program outgrew {} GB", MAX_SIZE >> 30)))
        } else if self.mapped_end(vm) > size {
            Err(Trap::unsupported("cutting off a part of a file that is mapped into memory"))
        } else {
            Ok(())
        }
    }

    fn read_pages(self, vm: &Vm, start: usize, limit: usize) -> Vec<u8> {
        let mut bytes = vec![0; limit.min(self.size(vm).saturating_sub(start))];
        for (number, offset, part) in split(start, bytes.len()) {
            let stored = self.page(vm, number).get(offset..).unwrap_or_default();
            let length = stored.len().min(part.len());
            bytes[part][..length].copy_from_slice(&stored[..length]);
        }
        bytes
    }

    fn write_pages(self, vm: &mut Vm, start: usize, bytes: &[u8]) {
        for (number, offset, part) in split(start, bytes.len()) {
            self.change_page(vm, number, |page| {
                let end = offset + part.len();
                page.resize(page.len().max(end), 0);
                page[offset..end].copy_from_slice(&bytes[part]);
            });
        }
    }

    fn page(self, vm: &Vm, number: usize) -> &[u8] {
        match vm.raw_element(vm.raw_get(self.0, "pages"), number) {
            Ref::NULL => &[],
            page => vm.raw_bytes(page),
        }
    }

    fn change_page(self, vm: &mut Vm, number: usize, change: impl FnOnce(&mut Vec<u8>)) {
        let mut page = self.page(vm, number).to_vec();
        change(&mut page);
        let page = vm.new_byte_array(&page);
        vm.raw_set_element(vm.raw_get(self.0, "pages"), number, page);
    }
}

/// For each page that some bytes of a file touch: its number, the offset in it, and which of the
/// bytes lie there.
fn split(
    start: usize,
    length: usize,
) -> impl Iterator<Item = (usize, usize, std::ops::Range<usize>)> {
    let pages = if length == 0 { 0..0 } else { start / PAGE..(start + length).div_ceil(PAGE) };
    pages.map(move |number| {
        let (first, end) = (start.max(number * PAGE), (start + length).min((number + 1) * PAGE));
        (number, first % PAGE, first - start..end - start)
    })
}
