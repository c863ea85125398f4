//! The system calls that take a path. Each fails as it does on Linux.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jvm::{Trap, Vm};

use super::node::{Attribute, Inode, Node, Status};
use super::open_file::{OpenFile, is_modelled_device};
use super::paths::{Links, Place};
use super::{Call, UNCHANGED, announce_change, announce_read, refuse_if};
use crate::system;

/// What a call that removes a name expects to find.
#[derive(Clone, Copy, PartialEq)]
pub enum Removal {
    File,
    Folder,
    Either,
}

pub fn find(vm: &mut Vm, path: &Path, links: Links) -> Call<Node> {
    look(vm, path, links)?.existing().cloned()
}

pub fn status(vm: &mut Vm, path: &Path, links: Links) -> Call<Status> {
    Ok(find(vm, path, links)?.status(vm))
}

/// `access(2)`.
pub fn check_access(vm: &mut Vm, path: &Path, wanted: i32) -> Call<()> {
    find(vm, path, Links::Follow)?.permit(vm, wanted)
}

pub fn real_path(vm: &mut Vm, path: &Path) -> Call<PathBuf> {
    let place = look(vm, path, Links::Follow)?;
    place.existing()?;
    Ok(place.path)
}

pub fn read_link(vm: &mut Vm, path: &Path) -> Call<Vec<u8>> {
    let link = find(vm, path, Links::Keep)?;
    refuse_if(!link.status(vm).is_link(), system::EINVAL)?;
    link.target(vm)
}

pub fn list(vm: &mut Vm, path: &Path) -> Call<BTreeSet<Vec<u8>>> {
    let folder = find(vm, path, Links::Follow)?;
    refuse_if(!folder.status(vm).is_folder(), system::ENOTDIR)?;
    folder.permit(vm, system::R_OK)?;
    folder.names(vm)
}

/// Returns the descriptor. `flags` and `permissions` are those of `open(2)`.
pub fn open(vm: &mut Vm, path: &Path, flags: i32, permissions: u32) -> Call<i32> {
    let has = |flag| flags & flag == flag;
    let is_exclusive = has(system::O_CREAT | system::O_EXCL);
    let links = if is_exclusive || has(system::O_NOFOLLOW) { Links::Keep } else { Links::Follow };
    let place = look(vm, path, links)?;
    let wanted = match flags & system::O_ACCMODE {
        system::O_RDONLY => system::R_OK,
        system::O_WRONLY => system::W_OK,
        _ => system::R_OK | system::W_OK,
    };
    if wanted != system::R_OK {
        refuse_class_file(vm, &place)?;
    }
    if is_exclusive || has(system::O_CREAT) && place.node.is_none() {
        let file = create(vm, &place, system::S_IFREG | permissions)?;
        return Ok(OpenFile::open(vm, &Node::Own(file), &place.path, flags));
    }
    let mut node = place.existing()?.clone();
    let status = node.status(vm);
    refuse_if(status.is_link(), system::ELOOP)?;
    refuse_if(status.is_folder() && wanted != system::R_OK, system::EISDIR)?;
    if !status.is_file() && !status.is_folder() && !is_modelled_device(&place.path) {
        return Err(Trap::unsupported(format!("the device or pipe {}", path.display())).into());
    }
    node.permit(vm, wanted)?;
    if has(system::O_TRUNC) && status.is_file() {
        tell_of_change(vm, "empties", &place.path)?;
        let file = node.adopt(vm)?;
        file.resize(vm, 0)?;
        node = Node::Own(file);
    }
    Ok(OpenFile::open(vm, &node, &place.path, flags))
}

pub fn make_folder(vm: &mut Vm, path: &Path, permissions: u32) -> Call<()> {
    let place = look(vm, path, Links::Keep)?;
    create(vm, &place, system::S_IFDIR | permissions).map(drop)
}

pub fn make_symbolic_link(vm: &mut Vm, path: &Path, target: &[u8]) -> Call<()> {
    let place = look(vm, path, Links::Keep)?;
    refuse_if(target.is_empty(), system::ENOENT)?;
    create(vm, &place, system::S_IFLNK | 0o777)?.write(vm, 0, target)
}

pub fn make_hard_link(vm: &mut Vm, path: &Path, existing: &Path) -> Call<()> {
    let node = find(vm, existing, Links::Keep)?;
    let place = Place::of(vm, path, Links::Keep)?;
    refuse_if(place.node.is_some(), system::EEXIST)?;
    let folder = place.writable_folder(vm)?;
    refuse_if(node.status(vm).is_folder(), system::EPERM)?;
    tell_of_change(vm, "creates", &place.path)?;
    let inode = node.adopt(vm)?;
    folder.set_entry(vm, place.name(), Some(inode))?;
    inode.count(vm, "links", 1);
    Ok(())
}

pub fn remove(vm: &mut Vm, path: &Path, expected: Removal) -> Call<()> {
    let place = look(vm, path, Links::Keep)?;
    let (node, folder) = (place.existing()?, place.writable_folder(vm)?);
    check_removal(vm, node, expected)?;
    tell_of_change(vm, "deletes", &place.path)?;
    drop_link(vm, node)?;
    Ok(folder.set_entry(vm, place.name(), None)?)
}

pub fn rename(vm: &mut Vm, from: &Path, to: &Path) -> Call<()> {
    let (from, to) = (look(vm, from, Links::Keep)?, Place::of(vm, to, Links::Keep)?);
    let node = from.existing()?;
    let status = node.status(vm);
    if to.node.as_ref().is_some_and(|other| other.status(vm).is_same_node(&status)) {
        return Ok(());
    }
    refuse_if(to.path.starts_with(&from.path), system::EINVAL)?;
    let (old_folder, new_folder) = (from.writable_folder(vm)?, to.writable_folder(vm)?);
    if let Some(replaced) = &to.node {
        let expected = if status.is_folder() { Removal::Folder } else { Removal::File };
        check_removal(vm, replaced, expected)?;
    }
    refuse_class_file(vm, &to)?;
    tell_of_change(vm, &format!("renames {} to", from.path.display()), &to.path)?;
    let inode = node.adopt(vm)?;
    to.node.iter().try_for_each(|replaced| drop_link(vm, replaced))?;
    old_folder.set_entry(vm, from.name(), None)?;
    Ok(new_folder.set_entry(vm, to.name(), Some(inode))?)
}

pub fn change(vm: &mut Vm, path: &Path, links: Links, attribute: Attribute) -> Call<()> {
    let node = find(vm, path, links)?;
    tell_of_change(vm, "changes the attributes of", path)?;
    node.change(vm, attribute)
}

/// Announces a change, and tells a replay of it. Nothing may have been changed before this.
pub(super) fn tell_of_change(vm: &mut Vm, verb: &str, path: &Path) -> Call<()> {
    announce_change(vm)?;
    vm.narrate(|_| format!("{verb} {}", path.display()));
    Ok(())
}

fn look(vm: &mut Vm, path: &Path, links: Links) -> Call<Place> {
    announce_read(vm, &UNCHANGED)?;
    Place::of(vm, path, links)
}

fn create(vm: &mut Vm, place: &Place, mode: u32) -> Call<Inode> {
    refuse_if(place.node.is_some(), system::EEXIST)?;
    let folder = place.writable_folder(vm)?;
    tell_of_change(vm, "creates", &place.path)?;
    let inode = Inode::create(vm, &place.path, mode)?;
    folder.set_entry(vm, place.name(), Some(inode))?;
    Ok(inode)
}

fn check_removal(vm: &Vm, node: &Node, expected: Removal) -> Call<()> {
    if !node.status(vm).is_folder() {
        return refuse_if(expected == Removal::Folder, system::ENOTDIR);
    }
    refuse_if(expected == Removal::File, system::EISDIR)?;
    refuse_if(!node.names(vm)?.is_empty(), system::ENOTEMPTY)
}

fn drop_link(vm: &mut Vm, node: &Node) -> Call<()> {
    let status = node.status(vm);
    let dropped = if status.is_folder() { status.links } else { 1 };
    node.adopt(vm)?.count(vm, "links", -(dropped as i32));
    Ok(())
}

/// The VM loads the classes of the class path from the host, and would not see the new one.
fn refuse_class_file(vm: &Vm, place: &Place) -> Call<()> {
    let mut entries = vm.launch().class_path.entries().iter();
    let holds_it =
        |entry: &PathBuf| entry.canonicalize().is_ok_and(|it| place.path.starts_with(it));
    if place.name().ends_with(b".class") && entries.any(holds_it) {
        let what = format!("writing {}, a class of the class path", place.path.display());
        return Err(Trap::unsupported(what).into());
    }
    Ok(())
}
