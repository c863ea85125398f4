//! The entries of folders: those of the overlay, over those of the host.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;

use vm::{Context, Outcome, Ref, Vm};

use super::node::{Inode, Node};
use super::{Call, Error};
use crate::system::{self, OsStrExt, OsStringExt};

impl Node {
    pub(super) fn entry(&self, vm: &Vm, name: &[u8]) -> Call<Option<Self>> {
        let entries = self.own_entries(vm);
        if let Ok(position) = search(vm, &entries, name) {
            let inode = entries[position][1];
            return Ok((!inode.is_null()).then_some(Self::Own(Inode(inode))));
        }
        let Some(origin) = self.origin(vm) else { return Ok(None) };
        match Self::of_host(vm, origin.join(OsStr::from_bytes(name))) {
            Err(Error::Refused(system::ENOENT)) => Ok(None),
            found => found.map(Some),
        }
    }

    /// Sorted, so that the host's order leaves no mark.
    pub(super) fn names(&self, vm: &Vm) -> Call<BTreeSet<Vec<u8>>> {
        let mut names = BTreeSet::new();
        if let Some(origin) = self.origin(vm) {
            for entry in fs::read_dir(origin)? {
                names.insert(entry?.file_name().into_vec());
            }
        }
        for [name, inode] in self.own_entries(vm) {
            let name = vm.raw_bytes(name);
            if inode.is_null() {
                names.remove(name);
            } else {
                names.insert(name.to_vec());
            }
        }
        Ok(names)
    }

    /// Gives a name to an inode, or takes it away. The caller counts the links.
    pub(super) fn set_entry(
        &self,
        cx: &mut Context,
        name: &[u8],
        to: Option<Inode>,
    ) -> Outcome<()> {
        let folder = self.adopt(cx)?;
        folder.touch(cx)?;
        let mut entries = Self::Own(folder).own_entries(cx);
        let position = search(cx, &entries, name).inspect(|&old| _ = entries.remove(old));
        let hides_one = || {
            let origin = self.origin(cx);
            origin.is_some_and(|it| it.join(OsStr::from_bytes(name)).symlink_metadata().is_ok())
        };
        if to.is_some() || hides_one() {
            let entry = [cx.new_byte_array(name), to.map_or(Ref::NULL, |inode| inode.0)];
            entries.insert(position.unwrap_or_else(|free| free), entry);
        }
        let entries =
            if entries.is_empty() { Ref::NULL } else { cx.new_array_from(entries.as_flattened()) };
        cx.raw_set(folder.0, "entries", entries);
        Ok(())
    }

    fn own_entries(&self, vm: &Vm) -> Vec<[Ref; 2]> {
        let Self::Own(folder) = self else { return Vec::new() };
        match vm.raw_get(folder.0, "entries") {
            Ref::NULL => Vec::new(),
            entries => vm.raw_elements(entries).as_chunks().0.to_vec(),
        }
    }
}

fn search(vm: &Vm, entries: &[[Ref; 2]], name: &[u8]) -> Result<usize, usize> {
    entries.binary_search_by(|entry| vm.raw_bytes(entry[0]).cmp(name))
}
