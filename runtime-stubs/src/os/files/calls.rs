//! The system calls that take a path. Each fails as it does on Linux.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use vm::{Context, Trap, Vm};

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

pub fn find(cx: &mut Context, path: &Path, links: Links) -> Call<Node> {
    look(cx, path, links)?.existing().cloned()
}

pub fn status(cx: &mut Context, path: &Path, links: Links) -> Call<Status> {
    Ok(find(cx, path, links)?.status(cx))
}

/// `access(2)`.
pub fn check_access(cx: &mut Context, path: &Path, wanted: i32) -> Call<()> {
    find(cx, path, Links::Follow)?.permit(cx, wanted)
}

pub fn real_path(cx: &mut Context, path: &Path) -> Call<PathBuf> {
    let place = look(cx, path, Links::Follow)?;
    place.existing()?;
    Ok(place.path)
}

pub fn read_link(cx: &mut Context, path: &Path) -> Call<Vec<u8>> {
    let link = find(cx, path, Links::Keep)?;
    refuse_if(!link.status(cx).is_link(), system::EINVAL)?;
    link.target(cx)
}

pub fn list(cx: &mut Context, path: &Path) -> Call<BTreeSet<Vec<u8>>> {
    let folder = find(cx, path, Links::Follow)?;
    refuse_if(!folder.status(cx).is_folder(), system::ENOTDIR)?;
    folder.permit(cx, system::R_OK)?;
    folder.names(cx)
}

/// Returns the descriptor. `flags` and `permissions` are those of `open(2)`.
pub fn open(cx: &mut Context, path: &Path, flags: i32, permissions: u32) -> Call<i32> {
    let has = |flag| flags & flag == flag;
    let is_exclusive = has(system::O_CREAT | system::O_EXCL);
    let links = if is_exclusive || has(system::O_NOFOLLOW) { Links::Keep } else { Links::Follow };
    let place = look(cx, path, links)?;
    let wanted = match flags & system::O_ACCMODE {
        system::O_RDONLY => system::R_OK,
        system::O_WRONLY => system::W_OK,
        _ => system::R_OK | system::W_OK,
    };
    if wanted != system::R_OK {
        refuse_class_file(cx, &place)?;
    }
    if is_exclusive || has(system::O_CREAT) && place.node.is_none() {
        let file = create(cx, &place, system::S_IFREG | permissions)?;
        return Ok(OpenFile::open(cx, &Node::Own(file), &place.path, flags));
    }
    let mut node = place.existing()?.clone();
    let status = node.status(cx);
    refuse_if(status.is_link(), system::ELOOP)?;
    refuse_if(status.is_folder() && wanted != system::R_OK, system::EISDIR)?;
    if !status.is_file() && !status.is_folder() && !is_modelled_device(&place.path) {
        return Err(Trap::unsupported(format!("the device or pipe {}", path.display())).into());
    }
    node.permit(cx, wanted)?;
    if has(system::O_TRUNC) && status.is_file() {
        tell_of_change(cx, "empties", &place.path)?;
        let file = node.adopt(cx)?;
        file.resize(cx, 0)?;
        node = Node::Own(file);
    }
    Ok(OpenFile::open(cx, &node, &place.path, flags))
}

pub fn make_folder(cx: &mut Context, path: &Path, permissions: u32) -> Call<()> {
    let place = look(cx, path, Links::Keep)?;
    create(cx, &place, system::S_IFDIR | permissions).map(drop)
}

pub fn make_symbolic_link(cx: &mut Context, path: &Path, target: &[u8]) -> Call<()> {
    let place = look(cx, path, Links::Keep)?;
    refuse_if(target.is_empty(), system::ENOENT)?;
    create(cx, &place, system::S_IFLNK | 0o777)?.write(cx, 0, target)
}

pub fn make_hard_link(cx: &mut Context, path: &Path, existing: &Path) -> Call<()> {
    let node = find(cx, existing, Links::Keep)?;
    let place = Place::of(cx, path, Links::Keep)?;
    refuse_if(place.node.is_some(), system::EEXIST)?;
    let folder = place.writable_folder(cx)?;
    refuse_if(node.status(cx).is_folder(), system::EPERM)?;
    tell_of_change(cx, "creates", &place.path)?;
    let inode = node.adopt(cx)?;
    folder.set_entry(cx, place.name(), Some(inode))?;
    inode.count(cx, "links", 1);
    Ok(())
}

pub fn remove(cx: &mut Context, path: &Path, expected: Removal) -> Call<()> {
    let place = look(cx, path, Links::Keep)?;
    let (node, folder) = (place.existing()?, place.writable_folder(cx)?);
    check_removal(cx, node, expected)?;
    tell_of_change(cx, "deletes", &place.path)?;
    drop_link(cx, node)?;
    Ok(folder.set_entry(cx, place.name(), None)?)
}

pub fn rename(cx: &mut Context, from: &Path, to: &Path) -> Call<()> {
    let (from, to) = (look(cx, from, Links::Keep)?, Place::of(cx, to, Links::Keep)?);
    let node = from.existing()?;
    let status = node.status(cx);
    if to.node.as_ref().is_some_and(|other| other.status(cx).is_same_node(&status)) {
        return Ok(());
    }
    refuse_if(to.path.starts_with(&from.path), system::EINVAL)?;
    let (old_folder, new_folder) = (from.writable_folder(cx)?, to.writable_folder(cx)?);
    if let Some(replaced) = &to.node {
        let expected = if status.is_folder() { Removal::Folder } else { Removal::File };
        check_removal(cx, replaced, expected)?;
    }
    refuse_class_file(cx, &to)?;
    tell_of_change(cx, &format!("renames {} to", from.path.display()), &to.path)?;
    let inode = node.adopt(cx)?;
    to.node.iter().try_for_each(|replaced| drop_link(cx, replaced))?;
    old_folder.set_entry(cx, from.name(), None)?;
    Ok(new_folder.set_entry(cx, to.name(), Some(inode))?)
}

pub fn change(cx: &mut Context, path: &Path, links: Links, attribute: Attribute) -> Call<()> {
    let node = find(cx, path, links)?;
    tell_of_change(cx, "changes the attributes of", path)?;
    node.change(cx, attribute)
}

/// Announces a change, and tells a replay of it. Nothing may have been changed before this.
pub(super) fn tell_of_change(cx: &mut Context, verb: &str, path: &Path) -> Call<()> {
    announce_change(cx)?;
    cx.narrate(|_| format!("{verb} {}", path.display()));
    Ok(())
}

fn look(cx: &mut Context, path: &Path, links: Links) -> Call<Place> {
    announce_read(cx, &UNCHANGED)?;
    Place::of(cx, path, links)
}

fn create(cx: &mut Context, place: &Place, mode: u32) -> Call<Inode> {
    refuse_if(place.node.is_some(), system::EEXIST)?;
    let folder = place.writable_folder(cx)?;
    tell_of_change(cx, "creates", &place.path)?;
    let inode = Inode::create(cx, &place.path, mode)?;
    folder.set_entry(cx, place.name(), Some(inode))?;
    Ok(inode)
}

fn check_removal(cx: &Context, node: &Node, expected: Removal) -> Call<()> {
    if !node.status(cx).is_folder() {
        return refuse_if(expected == Removal::Folder, system::ENOTDIR);
    }
    refuse_if(expected == Removal::File, system::EISDIR)?;
    refuse_if(!node.names(cx)?.is_empty(), system::ENOTEMPTY)
}

fn drop_link(cx: &mut Context, node: &Node) -> Call<()> {
    let status = node.status(cx);
    let dropped = if status.is_folder() { status.links } else { 1 };
    node.adopt(cx)?.count(cx, "links", -(dropped as i32));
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
