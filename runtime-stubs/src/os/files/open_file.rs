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
use jvm::{ARRAY_BASE_OFFSET, Order, Outcome, Ref, Stream, Trap, Value, Vm};

use super::calls::{self, tell_of_change};
use super::node::{Attribute, Inode, Node, Status};
use super::{Call, Error, Links, UNCHANGED, UNCHANGED_HOST, announce_read, answer, refuse_if};
use crate::jdk::lang::handles::Handles;
use crate::jdk::lang::memory::Span;
use crate::jdk::lang::random_bytes;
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
    pub fn start(vm: &mut Vm) -> Self {
        Self(vm.new_array_from(&[0_i64]))
    }

    /// Announces a change too. The host orders the operations on one file.
    pub fn get(self, vm: &mut Vm) -> Outcome<u64> {
        vm.update(self.0, ARRAY_BASE_OFFSET, BasicType::Long, Order::Volatile, |_| None)
    }

    /// To be called after [`Position::get`].
    pub fn set(self, vm: &mut Vm, position: u64) {
        vm.set_element(self.0, 0, position as i64);
    }
}

impl OpenFile {
    /// Returns the descriptor.
    pub(super) fn open(vm: &mut Vm, node: &Node, path: &Path, flags: i32) -> i32 {
        let (path, inode) = match node {
            Node::Host(path, _) => (path.as_path(), Ref::NULL),
            Node::Own(inode) => {
                inode.count(vm, "descriptors", 1);
                (path, inode.0)
            }
        };
        let path = vm.new_byte_array(path.as_os_str().as_bytes());
        let flags = vm.new_array_from(&[flags & (system::O_ACCMODE | system::O_APPEND)]);
        let parts = [path, inode, Position::start(vm).0, flags];
        let file = vm.new_array_from(&parts);
        FIRST_DESCRIPTOR + FILES.open(vm, file) as i32
    }

    /// Returns another descriptor for the same open file.
    pub fn duplicate(vm: &mut Vm, descriptor: i32) -> Call<i32> {
        let file = count_descriptor(vm, descriptor, 1).ok_or(Error::Refused(system::EBADF))?;
        Ok(FIRST_DESCRIPTOR + FILES.open(vm, file) as i32)
    }

    pub fn close(vm: &mut Vm, descriptor: i32) {
        if count_descriptor(vm, descriptor, -1).is_some() {
            FILES.close(vm, (descriptor - FIRST_DESCRIPTOR) as usize);
        }
    }

    /// Announces a call on the file.
    pub fn numbered(vm: &mut Vm, descriptor: i32) -> Call<Self> {
        let file = match descriptor {
            ..0 => None,
            0 => return Ok(Self::Input),
            1 => return Ok(Self::Output(Stream::Output)),
            2 => return Ok(Self::Output(Stream::Error)),
            _ => FILES.get(vm, (descriptor - FIRST_DESCRIPTOR) as usize),
        };
        let file = file.ok_or_else(|| Trap::raise("java/io/IOException", "Stream Closed"))?;
        let path = PathBuf::from(OsStr::from_bytes(vm.array_bytes(vm.element(file, PATH))));
        let node = match vm.element(file, INODE) {
            Ref::NULL => Node::of_host(vm, path.clone())?,
            inode => Node::Own(Inode(inode)),
        };
        announce_read(
            vm,
            if matches!(node, Node::Host(..)) { &UNCHANGED_HOST } else { &UNCHANGED },
        )?;
        let position = Position(vm.element(file, POSITION));
        let flags = vm.element(vm.element(file, FLAGS), 0);
        Ok(Self::Named(NamedFile { path, node, position, flags }))
    }

    /// [`OpenFile::numbered`], for a `java.io.FileDescriptor`.
    pub fn described_by(vm: &mut Vm, descriptor: Ref) -> Call<Self> {
        let number = descriptor_number(vm, descriptor)?;
        Self::numbered(vm, number)
    }

    /// Returns how many bytes there were, which is zero at the end.
    pub fn read(&self, vm: &mut Vm, into: Span) -> Call<usize> {
        match self {
            Self::Input if vm.is_plain_run() => {
                let bytes = read_standard_input(into.length())?;
                Ok(into.write(vm, &bytes).map(|()| bytes.len())?)
            }
            Self::Input => Ok(0),
            Self::Output(_) => Err(Error::Refused(system::EBADF)),
            Self::Named(file) => {
                let start = file.position.get(vm)?;
                let count = file.read_at(vm, into, start)?;
                file.position.set(vm, start + count as u64);
                Ok(count)
            }
        }
    }

    pub fn write(&self, vm: &mut Vm, bytes: &[u8]) -> Call<()> {
        match self {
            Self::Input => Err(Error::Refused(system::EBADF)),
            Self::Output(stream) => Ok(vm.write_output(*stream, bytes)?),
            Self::Named(file) => {
                let start = file.position.get(vm)?;
                let end = file.write_at(vm, bytes, start)?;
                file.position.set(vm, end);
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
    pub fn status(&self, vm: &Vm) -> Option<Status> {
        if let Self::Named(file) = self { Some(file.node.status(vm)) } else { None }
    }

    pub fn length(&self, vm: &Vm) -> i64 {
        self.status(vm).map_or(0, |status| status.size)
    }

    /// How many bytes can be read without waiting.
    pub fn available(&self, vm: &mut Vm) -> Outcome<i32> {
        match self {
            Self::Named(file) => {
                let left = self.length(vm) - file.position.get(vm)? as i64;
                Ok(left.clamp(0, i32::MAX.into()) as i32)
            }
            Self::Input if vm.is_plain_run() => Ok(system::available_input()),
            _ => Ok(0),
        }
    }
}

impl NamedFile {
    pub fn position(&self) -> Position {
        self.position
    }

    /// The entries of a folder.
    pub fn names(&self, vm: &mut Vm) -> Call<BTreeSet<Vec<u8>>> {
        announce_read(vm, &UNCHANGED)?;
        refuse_if(!self.node.status(vm).is_folder(), system::ENOTDIR)?;
        self.node.names(vm)
    }

    /// Where a path leads from this folder.
    pub fn resolve(&self, vm: &mut Vm, path: &Path) -> Call<PathBuf> {
        let found = answer(calls::status(vm, &self.path, Links::Keep))?;
        if !found.is_ok_and(|it| it.is_same_node(&self.node.status(vm))) {
            return Err(Trap::unsupported("a path from an open folder that has moved").into());
        }
        Ok(self.path.join(path))
    }

    pub fn read_at(&self, vm: &mut Vm, into: Span, start: u64) -> Call<usize> {
        let bytes = self.bytes_at(vm, start, into.length())?;
        Ok(into.write(vm, &bytes).map(|()| bytes.len())?)
    }

    pub fn bytes_at(&self, vm: &mut Vm, start: u64, limit: usize) -> Call<Vec<u8>> {
        refuse_if(self.flags & system::O_ACCMODE == system::O_WRONLY, system::EBADF)?;
        refuse_if(self.node.status(vm).is_folder(), system::EISDIR)?;
        if RANDOM_DEVICES.iter().any(|device| self.path == Path::new(device)) {
            return Ok(random_bytes(vm, limit)?);
        }
        self.node.read(vm, start as usize, limit)
    }

    /// Returns where the bytes end. A file that was opened to append takes them at its end.
    pub fn write_at(&self, vm: &mut Vm, bytes: &[u8], start: u64) -> Call<u64> {
        refuse_if(self.flags & system::O_ACCMODE == system::O_RDONLY, system::EBADF)?;
        if bytes.is_empty() || is_modelled_device(&self.path) {
            return Ok(start);
        }
        let file = self.adopt(vm, "writes to")?;
        let start = if self.flags & system::O_APPEND == 0 { start as usize } else { file.size(vm) };
        file.write(vm, start, bytes).map(|()| (start + bytes.len()) as u64)
    }

    pub fn resize(&self, vm: &mut Vm, size: i64) -> Call<()> {
        let is_writable = self.flags & system::O_ACCMODE != system::O_RDONLY;
        refuse_if(size < 0 || !is_writable || !self.node.status(vm).is_file(), system::EINVAL)?;
        self.adopt(vm, "sets the length of")?.resize(vm, size as usize)
    }

    pub fn change(&self, vm: &mut Vm, attribute: Attribute) -> Call<()> {
        Node::Own(self.adopt(vm, "changes the attributes of")?).change(vm, attribute)
    }

    /// Returns the address of a shared mapping.
    pub fn map(&self, vm: &mut Vm, part: Range<usize>, is_writable: bool) -> Call<i64> {
        self.adopt(vm, "maps")?.map(vm, part, is_writable)
    }

    /// Returns the address of a private mapping.
    pub fn copy_to_memory(&self, vm: &mut Vm, part: Range<usize>) -> Call<i64> {
        self.node.copy_to_memory(vm, part.start, part.len())
    }

    fn adopt(&self, vm: &mut Vm, verb: &str) -> Call<Inode> {
        tell_of_change(vm, verb, &self.path)?;
        Ok(self.node.adopt(vm)?)
    }
}

/// Changes the count of descriptors of an open file's inode, and returns the file.
fn count_descriptor(vm: &mut Vm, descriptor: i32, change: i32) -> Option<Ref> {
    let file = FILES.get(vm, usize::try_from(descriptor - FIRST_DESCRIPTOR).ok()?)?;
    let inode: Ref = vm.element(file, INODE);
    if !inode.is_null() {
        Inode(inode).count(vm, "descriptors", change);
    }
    Some(file)
}

/// Whether it is one of the devices that can be opened. None keeps what is written to it.
pub(super) fn is_modelled_device(path: &Path) -> bool {
    RANDOM_DEVICES.iter().chain(&["/dev/null"]).any(|device| path == Path::new(device))
}

/// The offset of the number in a `java.io.FileDescriptor`.
fn number_offset(vm: &Vm, descriptor: Ref) -> Outcome<i64> {
    Ok(vm.class_of(descriptor.non_null()?).field_named("fd").expect("every JDK has it").offset())
}

pub fn descriptor_number(vm: &mut Vm, descriptor: Ref) -> Outcome<i32> {
    let offset = number_offset(vm, descriptor)?;
    Ok(vm.load(descriptor, offset, BasicType::Int, Order::Volatile)? as i32)
}

/// Closes the file of a `java.io.FileDescriptor`.
pub fn close_descriptor(vm: &mut Vm, descriptor: Ref) -> Outcome<()> {
    let (offset, closed) = (number_offset(vm, descriptor)?, (-1).to_register());
    let number =
        vm.update(descriptor, offset, BasicType::Int, Order::Volatile, |_| Some(closed))?;
    OpenFile::close(vm, number as i32);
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
