//! Files, folders and links, apart from their names.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use execution::checking;
use vm::{Context, Outcome, Ref, Trap, Vm};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Call, UNCHANGED_HOST, refuse_if};
use crate::system::{self, FileFacts, OsStrExt, group_id, user_id};

/// The device number of the files that the program makes. No disk has it.
const OVERLAY_DEVICE: i64 = 1 << 48;
const FOLDER_SIZE: i64 = 4096;
const UMASK: u32 = 0o022;
const ROOT: u32 = 0;

#[derive(Clone)]
pub enum Node {
    /// One that the program has not changed, with its path on the host, which has no link in it.
    Host(PathBuf, Status),
    Own(Inode),
}

/// An instance of the support class `Inode`.
#[derive(Clone, Copy)]
pub struct Inode(pub Ref);

/// What `stat` tells. Times are in nanoseconds of the epoch.
#[derive(Clone, Copy)]
pub struct Status {
    pub mode: u32,
    pub links: u32,
    pub user: u32,
    pub group: u32,
    pub device: i64,
    pub number: i64,
    pub size: i64,
    pub modified: i64,
    pub accessed: i64,
    /// The times may be stamps, which are good only after [`execution::Checking::read_time_stamps`].
    pub is_stamped: bool,
}

/// A change of attributes.
#[derive(Clone, Copy)]
pub enum Attribute {
    /// Clears some permission bits, then sets some.
    Permissions {
        cleared: u32,
        set: u32,
    },
    /// A negative id stays as it is.
    Owner {
        user: i32,
        group: i32,
    },
    Times {
        accessed: Option<i64>,
        modified: i64,
    },
}

impl Status {
    fn of_host(path: &Path) -> io::Result<Self> {
        let file = path.symlink_metadata()?;
        let FileFacts { mode, links, owner: (user, group), device, number, modified } =
            system::facts_of(&file, path);
        Ok(Self {
            mode,
            links,
            user,
            group,
            device,
            number,
            size: file.len() as i64,
            modified,
            // The host's time of access would let one execution see another's reads.
            accessed: modified,
            is_stamped: false,
        })
    }

    pub fn is_file(&self) -> bool {
        self.mode & system::S_IFMT == system::S_IFREG
    }

    pub fn is_folder(&self) -> bool {
        self.mode & system::S_IFMT == system::S_IFDIR
    }

    pub fn is_link(&self) -> bool {
        self.mode & system::S_IFMT == system::S_IFLNK
    }

    pub(super) fn is_same_node(&self, other: &Self) -> bool {
        (self.device, self.number) == (other.device, other.number)
    }

    /// Whether the user has the rights of its owner.
    pub(super) fn is_the_users(&self) -> bool {
        [ROOT, self.user].contains(&user_id())
    }
}

impl Node {
    /// What has become of the host's file at a path whose folders are no links.
    pub(super) fn of_host(vm: &Vm, path: PathBuf) -> Call<Self> {
        match vm.table_get(&adopted_key(&path)) {
            Ref::NULL => {
                let status = Status::of_host(&path)?;
                Ok(Self::Host(path, status))
            }
            adopted => Ok(Self::Own(Inode(adopted))),
        }
    }

    pub fn status(&self, vm: &Vm) -> Status {
        let inode = match self {
            Self::Host(_, status) => return *status,
            Self::Own(inode) => inode.0,
        };
        let small = |name| vm.raw_get::<i32>(inode, name) as u32;
        Status {
            mode: small("mode"),
            links: small("links"),
            user: small("user"),
            group: small("group"),
            device: vm.raw_get(inode, "device"),
            number: vm.raw_get(inode, "number"),
            size: vm.raw_get(inode, "size"),
            modified: vm.raw_get(inode, "modified"),
            accessed: vm.raw_get(inode, "accessed"),
            is_stamped: true,
        }
    }

    /// The host's file whose content or entries it has.
    pub(super) fn origin(&self, vm: &Vm) -> Option<PathBuf> {
        match self {
            Self::Host(path, _) => Some(path.clone()),
            Self::Own(inode) => match vm.raw_get(inode.0, "origin") {
                Ref::NULL => None,
                origin => Some(OsStr::from_bytes(vm.raw_bytes(origin)).into()),
            },
        }
    }

    /// Refuses unless the user may read, write or execute it, by the bits of `access(2)`.
    pub fn permit(&self, cx: &Context, wanted: i32) -> Call<()> {
        if let Self::Host(path, _) = self {
            return Ok(system::access(path, wanted)?);
        }
        let status = self.status(cx);
        let granted = match user_id() {
            ROOT => 0o6 | u32::from(status.is_folder() || status.mode & 0o111 != 0),
            user if user == status.user => status.mode >> 6,
            _ if system::is_in_group(status.group) => status.mode >> 3,
            _ => status.mode,
        };
        refuse_if(wanted as u32 & !granted & 0o7 != 0, system::EACCES)
    }

    /// Takes it into the overlay, where it can be changed.
    pub(super) fn adopt(&self, cx: &mut Context) -> Outcome<Inode> {
        let (path, status) = match self {
            Self::Host(path, status) => (path, status),
            Self::Own(inode) => return Ok(*inode),
        };
        let key = adopted_key(path);
        if !cx.table_get(&key).is_null() {
            return Ok(Inode(cx.table_get(&key)));
        }
        // What is written there is a command to the kernel.
        let is_kernels = ["/proc", "/sys", "/dev"].iter().any(|folder| path.starts_with(folder));
        if is_kernels && !path.starts_with("/dev/shm") {
            return Err(Trap::unsupported(format!("a change to {}", path.display())));
        }
        if !status.is_folder() {
            UNCHANGED_HOST.report_event(cx)?;
        }
        let inode = Inode::with(cx, status)?;
        let origin = cx.new_byte_array(path.as_os_str().as_bytes());
        cx.raw_set(inode.0, "origin", origin);
        cx.table_put(&key, inode.0);
        Ok(inode)
    }

    pub(super) fn change(&self, cx: &mut Context, attribute: Attribute) -> Call<()> {
        let status = self.status(cx);
        refuse_if(!status.is_the_users(), system::EPERM)?;
        let inode = self.adopt(cx)?.0;
        match attribute {
            Attribute::Permissions { cleared, set } => {
                cx.raw_set(inode, "mode", (status.mode & !cleared | set & 0o7777) as i32);
            }
            Attribute::Owner { user, group } => {
                let or = |id: i32, old| u32::try_from(id).unwrap_or(old);
                let (user, group) = (or(user, status.user), or(group, status.group));
                let is_kept =
                    user == status.user && (group == status.group || system::is_in_group(group));
                refuse_if(!is_kept && user_id() != ROOT, system::EPERM)?;
                cx.raw_set(inode, "user", user as i32);
                cx.raw_set(inode, "group", group as i32);
            }
            Attribute::Times { accessed, modified } => {
                cx.raw_set(inode, "accessed", accessed.unwrap_or(status.accessed));
                cx.raw_set(inode, "modified", modified);
            }
        }
        Ok(())
    }
}

impl Inode {
    /// A new and empty one, for a path. `mode` has its type, and its permissions before the umask.
    pub(super) fn create(cx: &mut Context, path: &Path, mode: u32) -> Outcome<Self> {
        // A counter would make states differ by the order in which files were made.
        let numbers = (0..).map(|seed| xxh3_64_with_seed(path.as_os_str().as_bytes(), seed) >> 1);
        let number = numbers.map(|it| it as i64).find(|&it| cx.table_get(&used_key(it)).is_null());
        let (kind, now) = (mode & system::S_IFMT, stamp(cx)?);
        let status = Status {
            mode: if kind == system::S_IFLNK { mode } else { mode & !UMASK },
            // A folder has its own `.` too.
            links: 1 + u32::from(kind == system::S_IFDIR),
            user: user_id(),
            group: group_id(),
            device: OVERLAY_DEVICE,
            number: number.expect("the numbers have no end"),
            size: if kind == system::S_IFDIR { FOLDER_SIZE } else { 0 },
            modified: now,
            accessed: now,
            is_stamped: true,
        };
        let inode = Self::with(cx, &status)?;
        cx.table_put(&used_key(status.number), inode.0);
        Ok(inode)
    }

    fn with(cx: &mut Context, status: &Status) -> Outcome<Self> {
        let class = cx.jdk_class("jdk/internal/heddle/Inode")?;
        let inode = cx.allocate(class);
        let Status { mode, links, user, group, device, number, size, modified, accessed, .. } =
            *status;
        for (name, value) in [("mode", mode), ("links", links), ("user", user), ("group", group)] {
            cx.raw_set(inode, name, value as i32);
        }
        for (name, value) in [
            ("device", device),
            ("number", number),
            ("size", size),
            ("modified", modified),
            ("accessed", accessed),
        ] {
            cx.raw_set(inode, name, value);
        }
        Ok(Self(inode))
    }

    /// Notes that its content or its entries change now.
    pub(super) fn touch(self, cx: &mut Context) -> Outcome<()> {
        let now = stamp(cx)?;
        cx.raw_set(self.0, "modified", now);
        Ok(())
    }

    /// Changes its count of `links` or of `descriptors`. Without either, it leaves no mark.
    pub(super) fn count(self, cx: &mut Context, users: &str, change: i32) {
        let count = cx.raw_get::<i32>(self.0, users) + change;
        cx.raw_set(self.0, users, count);
        if ["links", "descriptors"].iter().all(|name| cx.raw_get::<i32>(self.0, name) == 0) {
            let key = used_key(cx.raw_get(self.0, "number"));
            cx.table_put(&key, Ref::NULL);
        }
    }
}

fn stamp(cx: &mut Context) -> Outcome<i64> {
    Ok(cx.launch().clock.start.saturating_add(checking(cx).stamp_time()?) as i64)
}

fn adopted_key(path: &Path) -> String {
    format!("file {path:?}")
}

fn used_key(number: i64) -> String {
    format!("inode {number}")
}
