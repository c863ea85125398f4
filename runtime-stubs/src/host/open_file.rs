//! What a file descriptor stands for.
//!
//! An open file is a path and a position in the state. The host's file is opened for each read, so
//! that nothing outside the state has to be restored.

use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use classfile::descriptor::BasicType;
use jvm::{ARRAY_BASE_OFFSET, Order, Outcome, Ref, Stream, Trap, Value, Vm};

use crate::lang::handles::Handles;
use crate::lang::memory::Span;
use crate::lang::random_bytes;

/// Each is an `Object[]` of the path's bytes and a [`Position`].
const FILES: Handles = Handles("open files");
const FIRST_DESCRIPTOR: i32 = 3;

pub enum OpenFile {
    Input,
    Output(Stream),
    Named { path: PathBuf, position: Position },
}

/// How far something has been read, in a `long[]` of one.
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
    /// Returns the descriptor, or the host's refusal.
    pub fn open(vm: &mut Vm, path: &Path, for_writing: bool) -> Outcome<io::Result<i32>> {
        if !is_random_device(path) && path != Path::new("/dev/null") {
            if for_writing {
                return Err(Trap::unsupported(format!("writing the file {}", path.display())));
            }
            if path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
                return Err(Trap::unsupported(format!("the device or pipe {}", path.display())));
            }
            if let Err(error) = File::open(path) {
                return Ok(Err(error));
            }
        }
        let parts = [vm.new_byte_array(path.as_os_str().as_bytes()), Position::start(vm).0];
        let file = vm.new_array_from(&parts);
        Ok(Ok(FIRST_DESCRIPTOR + FILES.open(vm, file) as i32))
    }

    pub fn close(vm: &mut Vm, descriptor: i32) {
        if descriptor >= FIRST_DESCRIPTOR {
            FILES.close(vm, (descriptor - FIRST_DESCRIPTOR) as usize);
        }
    }

    pub fn numbered(vm: &Vm, descriptor: i32) -> Outcome<Self> {
        let file = match descriptor {
            ..0 => None,
            0 => return Ok(Self::Input),
            1 => return Ok(Self::Output(Stream::Output)),
            2 => return Ok(Self::Output(Stream::Error)),
            _ => FILES.get(vm, (descriptor - FIRST_DESCRIPTOR) as usize),
        };
        let file = file.ok_or_else(|| Trap::raise("java/io/IOException", "Stream Closed"))?;
        let path = OsStr::from_bytes(vm.array_bytes(vm.element(file, 0))).into();
        Ok(Self::Named { path, position: Position(vm.element(file, 1)) })
    }

    /// The file of a `java.io.FileDescriptor`.
    pub fn described_by(vm: &mut Vm, descriptor: Ref) -> Outcome<Self> {
        let number = descriptor_number(vm, descriptor)?;
        Self::numbered(vm, number)
    }

    /// Returns how many bytes there were, which is zero at the end.
    pub fn read(&self, vm: &mut Vm, into: Span) -> Outcome<usize> {
        match self {
            Self::Input if vm.is_plain_run() => {
                let bytes = read_standard_input(into.length()).map_err(io_exception)?;
                into.write(vm, &bytes).map(|()| bytes.len())
            }
            Self::Input => Ok(0),
            Self::Output(_) => Err(errno_exception(libc::EBADF)),
            Self::Named { position, .. } => {
                let start = position.get(vm)?;
                let count = self.read_at(vm, into, start)?;
                position.set(vm, start + count as u64);
                Ok(count)
            }
        }
    }

    pub fn read_at(&self, vm: &mut Vm, into: Span, start: u64) -> Outcome<usize> {
        let Self::Named { path, .. } = self else { return Err(errno_exception(libc::ESPIPE)) };
        let mut bytes = vec![0; into.length()];
        if is_random_device(path) {
            bytes = random_bytes(vm, bytes.len())?;
        } else {
            let count = File::open(path).and_then(|file| file.read_at(&mut bytes, start));
            bytes.truncate(count.map_err(io_exception)?);
        }
        into.write(vm, &bytes).map(|()| bytes.len())
    }

    pub fn write(&self, vm: &mut Vm, bytes: &[u8]) -> Outcome<()> {
        match self {
            Self::Output(stream) => vm.write_output(*stream, bytes),
            // Only a device that keeps nothing can be opened for writing.
            Self::Named { path, .. } if path.starts_with("/dev") => Ok(()),
            _ => Err(errno_exception(libc::EBADF)),
        }
    }

    pub fn position(&self) -> Outcome<Position> {
        match self {
            Self::Named { position, .. } => Ok(*position),
            _ => Err(errno_exception(libc::ESPIPE)),
        }
    }

    pub fn metadata(&self) -> Outcome<Metadata> {
        match self {
            Self::Named { path, .. } => path.metadata().map_err(io_exception),
            _ => Err(Trap::unsupported("the attributes of a standard stream")),
        }
    }

    pub fn length(&self) -> Outcome<i64> {
        if matches!(self, Self::Named { .. }) { Ok(self.metadata()?.len() as i64) } else { Ok(0) }
    }

    /// How many bytes can be read without waiting.
    pub fn available(&self, vm: &mut Vm) -> Outcome<i32> {
        match self {
            Self::Named { position, .. } => {
                let left = self.length()? - position.get(vm)? as i64;
                Ok(left.clamp(0, i32::MAX.into()) as i32)
            }
            Self::Input if vm.is_plain_run() => {
                let mut count: libc::c_int = 0;
                // SAFETY: this request writes one int, and nothing if it fails.
                unsafe { libc::ioctl(libc::STDIN_FILENO, libc::FIONREAD, &raw mut count) };
                Ok(count)
            }
            _ => Ok(0),
        }
    }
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

/// The text of `strerror`.
pub fn error_text(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}

pub fn errno_exception(errno: i32) -> Trap {
    io_exception(io::Error::from_raw_os_error(errno))
}

fn io_exception(error: io::Error) -> Trap {
    Trap::raise("java/io/IOException", error_text(&error))
}

fn is_random_device(path: &Path) -> bool {
    ["/dev/random", "/dev/urandom"].iter().any(|device| path == Path::new(device))
}

/// Rust's own reader would read ahead, and so make `available` wrong.
fn read_standard_input(limit: usize) -> io::Result<Vec<u8>> {
    // A prompt must show before the wait for its answer.
    let _ = io::stdout().flush();
    let mut bytes = vec![0_u8; limit];
    // SAFETY: the buffer has room for `limit` bytes.
    let count = unsafe { libc::read(libc::STDIN_FILENO, bytes.as_mut_ptr().cast(), limit) };
    bytes.truncate(usize::try_from(count).map_err(|_| io::Error::last_os_error())?);
    Ok(bytes)
}
