//! What a file descriptor stands for, and the system calls that take one.
//!
//! A file of the host is opened for each read, so that nothing outside the state has to be
//! restored.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use classfile::descriptor::BasicType;
use execution::{Stream, checking, rules};
use vm::{ARRAY_BASE_OFFSET, Context, Order, Outcome, Ref, Trap, Value, Variable, Vm};

use super::calls::{self, tell_of_change};
use super::node::{Attribute, Inode, Node, Status};
use super::{Call, Error, Links, UNCHANGED, UNCHANGED_HOST, announce_read, answer, refuse_if};
use crate::jdk::chance::random_bytes;
use crate::jdk::lang::handles::Handles;
use crate::jdk::lang::memory::Span;
use crate::system::{self, OsStrExt};

/// Each is an `Object[]` of the parts below.
const FILES: Handles = Handles("open files");
/// The bytes of the path on the host, or else of the one by which it was opened.
const PATH: usize = 0;
/// Null for a file that was the host's when it was opened.
const INODE: usize = 1;
const POSITION: usize = 2;
/// Those of `open(2)`, in an `int[]` of one.
const FLAGS: usize = 3;

const FIRST_DESCRIPTOR: i32 = 3;
const RANDOM_DEVICES: [&str; 2] = ["/dev/random", "/dev/urandom"];

pub enum OpenFile {
    Input,
    Output(Stream),
    Named(NamedFile),
}

pub struct NamedFile {
    path: PathBuf,
    node: Node,
    position: Position,
    flags: i32,
}

/// How far something has been read or written, in a `long[]` of one.
#[derive(Clone, Copy)]
pub struct Position(pub Ref);

impl Position {
    pub fn start(cx: &mut Context) -> Self {
        Self(cx.new_array_from(&[0_i64]))
    }

    /// Announces a change too. The host orders the operations on one file.
    pub fn get(self, cx: &mut Context) -> Outcome<u64> {
        let position = Variable::at_offset(cx, self.0, ARRAY_BASE_OFFSET, BasicType::Long)?;
        cx.update(position, Order::Volatile, |_| None)
    }

    /// To be called after [`Position::get`].
    pub fn set(self, cx: &mut Context, position: u64) {
        cx.raw_set_element(self.0, 0, position as i64);
    }
}

impl OpenFile {
    /// Returns the descriptor.
    pub(super) fn open(cx: &mut Context, node: &Node, path: &Path, flags: i32) -> i32 {
        let (path, inode) = match node {
            Node::Host(path, _) => (path.as_path(), Ref::NULL),
            Node::Own(inode) => {
                inode.count(cx, "descriptors", 1);
                (path, inode.0)
            }
        };
        let path = cx.new_byte_array(path.as_os_str().as_bytes());
        let flags = cx.new_array_from(&[flags & (system::O_ACCMODE | system::O_APPEND)]);
        let parts = [path, inode, Position::start(cx).0, flags];
        let file = cx.new_array_from(&parts);
        FIRST_DESCRIPTOR + FILES.open(cx, file) as i32
    }

    /// Returns another descriptor for the same open file.
    pub fn duplicate(cx: &mut Context, descriptor: i32) -> Call<i32> {
        let file = count_descriptor(cx, descriptor, 1).ok_or(Error::Refused(system::EBADF))?;
        Ok(FIRST_DESCRIPTOR + FILES.open(cx, file) as i32)
    }

    pub fn close(cx: &mut Context, descriptor: i32) {
        if count_descriptor(cx, descriptor, -1).is_some() {
            FILES.close(cx, (descriptor - FIRST_DESCRIPTOR) as usize);
        }
    }

    /// Announces a call on the file.
    pub fn numbered(cx: &mut Context, descriptor: i32) -> Call<Self> {
        let file = match descriptor {
            ..0 => None,
            0 => return Ok(Self::Input),
            1 => return Ok(Self::Output(Stream::Output)),
            2 => return Ok(Self::Output(Stream::Error)),
            _ => FILES.get(cx, (descriptor - FIRST_DESCRIPTOR) as usize),
        };
        let file = file.ok_or_else(|| Trap::raise("java/io/IOException", "Stream Closed"))?;
        let path = PathBuf::from(OsStr::from_bytes(cx.raw_bytes(cx.raw_element(file, PATH))));
        let node = match cx.raw_element(file, INODE) {
            Ref::NULL => Node::of_host(cx, path.clone())?,
            inode => Node::Own(Inode(inode)),
        };
        announce_read(
            cx,
            if matches!(node, Node::Host(..)) { &UNCHANGED_HOST } else { &UNCHANGED },
        )?;
        let position = Position(cx.raw_element(file, POSITION));
        let flags = cx.raw_element(cx.raw_element(file, FLAGS), 0);
        Ok(Self::Named(NamedFile { path, node, position, flags }))
    }

    /// [`OpenFile::numbered`], for a `java.io.FileDescriptor`.
    pub fn described_by(cx: &mut Context, descriptor: Ref) -> Call<Self> {
        let number = descriptor_number(cx, descriptor)?;
        Self::numbered(cx, number)
    }

    /// Returns how many bytes there were, which is zero at the end.
    pub fn read(&self, cx: &mut Context, into: Span) -> Call<usize> {
        match self {
            Self::Input if rules(cx).is_plain_run() => {
                let bytes = read_standard_input(into.length())?;
                Ok(into.write(cx, &bytes).map(|()| bytes.len())?)
            }
            Self::Input => Ok(0),
            Self::Output(_) => Err(Error::Refused(system::EBADF)),
            Self::Named(file) => {
                let start = file.position.get(cx)?;
                let count = file.read_at(cx, into, start)?;
                file.position.set(cx, start + count as u64);
                Ok(count)
            }
        }
    }

    pub fn write(&self, cx: &mut Context, bytes: &[u8]) -> Call<()> {
        match self {
            Self::Input => Err(Error::Refused(system::EBADF)),
            Self::Output(stream) => Ok(checking(cx).write_output(*stream, bytes)?),
            Self::Named(file) => {
                let start = file.position.get(cx)?;
                let end = file.write_at(cx, bytes, start)?;
                file.position.set(cx, end);
                Ok(())
            }
        }
    }

    /// Refuses a standard stream, as a pipe does.
    pub fn named(self) -> Call<NamedFile> {
        match self {
            Self::Named(file) => Ok(file),
            _ => Err(Error::Refused(system::ESPIPE)),
        }
    }

    /// `None` for a standard stream.
    pub fn status(&self, cx: &Context) -> Option<Status> {
        if let Self::Named(file) = self { Some(file.node.status(cx)) } else { None }
    }

    pub fn length(&self, cx: &Context) -> i64 {
        self.status(cx).map_or(0, |status| status.size)
    }

    /// How many bytes can be read without waiting.
    pub fn available(&self, cx: &mut Context) -> Outcome<i32> {
        match self {
            Self::Named(file) => {
                let left = self.length(cx) - file.position.get(cx)? as i64;
                Ok(left.clamp(0, i32::MAX.into()) as i32)
            }
            Self::Input if rules(cx).is_plain_run() => Ok(system::available_input()),
            _ => Ok(0),
        }
    }
}

impl NamedFile {
    pub fn position(&self) -> Position {
        self.position
    }

    /// The entries of a folder.
    pub fn names(&self, cx: &mut Context) -> Call<BTreeSet<Vec<u8>>> {
        announce_read(cx, &UNCHANGED)?;
        refuse_if(!self.node.status(cx).is_folder(), system::ENOTDIR)?;
        self.node.names(cx)
    }

    /// Where a path leads from this folder.
    pub fn resolve(&self, cx: &mut Context, path: &Path) -> Call<PathBuf> {
        let found = answer(calls::status(cx, &self.path, Links::Keep))?;
        if !found.is_ok_and(|it| it.is_same_node(&self.node.status(cx))) {
            return Err(Trap::unsupported("a path from an open folder that has moved").into());
        }
        Ok(self.path.join(path))
    }

    pub fn read_at(&self, cx: &mut Context, into: Span, start: u64) -> Call<usize> {
        let bytes = self.bytes_at(cx, start, into.length())?;
        Ok(into.write(cx, &bytes).map(|()| bytes.len())?)
    }

    pub fn bytes_at(&self, cx: &mut Context, start: u64, limit: usize) -> Call<Vec<u8>> {
        refuse_if(self.flags & system::O_ACCMODE == system::O_WRONLY, system::EBADF)?;
        refuse_if(self.node.status(cx).is_folder(), system::EISDIR)?;
        if RANDOM_DEVICES.iter().any(|device| self.path == Path::new(device)) {
            return Ok(random_bytes(cx, limit)?);
        }
        self.node.read(cx, start as usize, limit)
    }

    /// Returns where the bytes end. A file that was opened to append takes them at its end.
    pub fn write_at(&self, cx: &mut Context, bytes: &[u8], start: u64) -> Call<u64> {
        refuse_if(self.flags & system::O_ACCMODE == system::O_RDONLY, system::EBADF)?;
        if bytes.is_empty() || is_modelled_device(&self.path) {
            return Ok(start);
        }
        let file = self.adopt(cx, "writes to")?;
        let start = if self.flags & system::O_APPEND == 0 { start as usize } else { file.size(cx) };
        file.write(cx, start, bytes).map(|()| (start + bytes.len()) as u64)
    }

    pub fn resize(&self, cx: &mut Context, size: i64) -> Call<()> {
        let is_writable = self.flags & system::O_ACCMODE != system::O_RDONLY;
        refuse_if(size < 0 || !is_writable || !self.node.status(cx).is_file(), system::EINVAL)?;
        self.adopt(cx, "sets the length of")?.resize(cx, size as usize)
    }

    pub fn change(&self, cx: &mut Context, attribute: Attribute) -> Call<()> {
        Node::Own(self.adopt(cx, "changes the attributes of")?).change(cx, attribute)
    }

    /// Returns the address of a shared mapping.
    pub fn map(&self, cx: &mut Context, part: Range<usize>, is_writable: bool) -> Call<i64> {
        self.adopt(cx, "maps")?.map(cx, part, is_writable)
    }

    /// Returns the address of a private mapping.
    pub fn copy_to_memory(&self, cx: &mut Context, part: Range<usize>) -> Call<i64> {
        self.node.copy_to_memory(cx, part.start, part.len())
    }

    fn adopt(&self, cx: &mut Context, verb: &str) -> Call<Inode> {
        tell_of_change(cx, verb, &self.path)?;
        Ok(self.node.adopt(cx)?)
    }
}

/// Changes the count of descriptors of an open file's inode, and returns the file.
fn count_descriptor(cx: &mut Context, descriptor: i32, change: i32) -> Option<Ref> {
    let file = FILES.get(cx, usize::try_from(descriptor - FIRST_DESCRIPTOR).ok()?)?;
    let inode: Ref = cx.raw_element(file, INODE);
    if !inode.is_null() {
        Inode(inode).count(cx, "descriptors", change);
    }
    Some(file)
}

/// Whether it is one of the devices that can be opened. None keeps what is written to it.
pub(super) fn is_modelled_device(path: &Path) -> bool {
    RANDOM_DEVICES.iter().chain(&["/dev/null"]).any(|device| path == Path::new(device))
}

/// The offset of the number in a `java.io.FileDescriptor`.
fn number_of(vm: &Vm, descriptor: Ref) -> Outcome<Variable> {
    let field = vm.class_of(descriptor.non_null()?).field_named("fd").expect("every JDK has it");
    Ok(Variable::field(descriptor, field))
}

pub fn descriptor_number(cx: &mut Context, descriptor: Ref) -> Outcome<i32> {
    Ok(cx.load(number_of(cx, descriptor)?, Order::Volatile)? as i32)
}

/// Closes the file of a `java.io.FileDescriptor`.
pub fn close_descriptor(cx: &mut Context, descriptor: Ref) -> Outcome<()> {
    let closed = (-1).to_register();
    let number = cx.update(number_of(cx, descriptor)?, Order::Volatile, |_| Some(closed))?;
    OpenFile::close(cx, number as i32);
    Ok(())
}

fn read_standard_input(limit: usize) -> io::Result<Vec<u8>> {
    // A prompt must show before the wait for its answer.
    let _ = io::stdout().flush();
    let mut bytes = vec![0_u8; limit];
    let count = system::read_input(&mut bytes)?;
    bytes.truncate(count);
    Ok(bytes)
}
