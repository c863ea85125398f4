//! Follows a path through folders and symbolic links, as Linux does.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use vm::{Context, Trap, Vm};

use super::node::Node;
use super::{Call, Error, refuse_if};
use crate::system::{self, OsStrExt};

const MAX_LINKS: usize = 40;
const MAX_NAME: usize = 255;

/// What to do about a symbolic link at the end of a path.
#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    Follow,
    Keep,
}

/// As `getcwd(3)`.
pub fn working_directory(vm: &Vm) -> Call<&'static Path> {
    vm.launch().environment.working_directory.as_deref().ok_or(Error::Refused(system::ENOENT))
}

/// Where a path leads.
pub(super) struct Place {
    /// Absolute, and without `..` or a link before its end.
    pub path: PathBuf,
    /// The folder of the last name. The root, `.` and `..` are no entries that could be changed.
    pub folder: Option<Node>,
    pub node: Option<Node>,
}

impl Place {
    pub fn of(cx: &Context, path: &Path, links: Links) -> Call<Self> {
        refuse_if(path.as_os_str().is_empty(), system::ENOENT)?;
        let whole =
            if path.is_absolute() { path.into() } else { working_directory(cx)?.join(path) };
        let mut pending: Vec<Vec<u8>> = names_backwards(whole.as_os_str().as_bytes()).collect();
        let mut path = PathBuf::from("/");
        let mut folders = vec![Node::of_host(cx, path.clone())?];
        let mut links_followed = 0;
        while let Some(name) = pending.pop() {
            if name == b".." && path.pop() {
                folders.pop();
            }
            if name == b"." || name == b".." {
                continue;
            }
            let folder = folders.last().expect("the root stays");
            // The host checks its own folders as it looks into them.
            if matches!(folder, Node::Own(_)) {
                folder.permit(cx, system::X_OK)?;
            }
            refuse_if(name.len() > MAX_NAME, system::ENAMETOOLONG)?;
            let is_last = pending.is_empty();
            match folder.entry(cx, &name)? {
                Some(link) if link.status(cx).is_link() && (!is_last || links == Links::Follow) => {
                    links_followed += 1;
                    refuse_if(links_followed > MAX_LINKS, system::ELOOP)?;
                    if path.starts_with("/proc") && path.ends_with("fd") {
                        return Err(Trap::unsupported("a path to a file descriptor").into());
                    }
                    let target = link.target(cx)?;
                    if target.starts_with(b"/") {
                        path = "/".into();
                        folders.truncate(1);
                    }
                    pending.extend(names_backwards(&target));
                }
                node if is_last => {
                    path.push(OsStr::from_bytes(&name));
                    return Ok(Self { path, folder: folders.pop(), node });
                }
                node => {
                    let node = node.ok_or(Error::Refused(system::ENOENT))?;
                    refuse_if(!node.status(cx).is_folder(), system::ENOTDIR)?;
                    path.push(OsStr::from_bytes(&name));
                    folders.push(node);
                }
            }
        }
        Ok(Self { path, folder: None, node: folders.pop() })
    }

    pub fn name(&self) -> &[u8] {
        self.path.file_name().unwrap_or_default().as_bytes()
    }

    pub fn existing(&self) -> Call<&Node> {
        self.node.as_ref().ok_or(Error::Refused(system::ENOENT))
    }

    /// The folder, if the user may make, replace or remove this entry of it.
    pub fn writable_folder(&self, cx: &Context) -> Call<&Node> {
        let folder = self.folder.as_ref().ok_or(Error::Refused(system::EINVAL))?;
        folder.permit(cx, system::W_OK)?;
        let status = folder.status(cx);
        let is_sticky = status.mode & system::S_ISVTX != 0 && !status.is_the_users();
        let is_anothers = self.node.as_ref().is_some_and(|node| !node.status(cx).is_the_users());
        refuse_if(is_sticky && is_anothers, system::EPERM).map(|()| folder)
    }
}

fn names_backwards(path: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    path.rsplit(|&byte| byte == b'/').filter(|name| !name.is_empty()).map(<[u8]>::to_vec)
}
