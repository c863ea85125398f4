//! Reads `lib/modules`, the "jimage" file that holds a JDK's classes.
//!
//! After a header come a perfect hash table (redirects, then offsets of locations), the locations,
//! a pool of strings, and the contents. The format has no specification but `jdk.internal.jimage`.
//! The crates that read it copy each class, and panic on compressed or truncated files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use flate2::read::ZlibDecoder;
use memmap2::Mmap;
use rustc_hash::FxHashMap;

const MAGIC: u32 = 0xCAFE_DADA;
const VERSION: u32 = 0x0001_0000;
const HEADER_SIZE: usize = 28;
const HASH_MULTIPLIER: u32 = 0x0100_0193;
const COMPRESSED_MAGIC: u32 = 0xCAFE_FAFA;
const COMPRESSED_HEADER_SIZE: usize = 29;

type Bytes = &'static [u8];
type Result<T> = std::result::Result<T, ImageError>;

pub(crate) struct Image {
    bytes: Bytes,
    redirects: Bytes,
    offsets: Bytes,
    locations: Bytes,
    strings: Bytes,
    contents: Bytes,
    /// By content offset, so that a compressed class is leaked only once.
    inflated: Mutex<FxHashMap<usize, Bytes>>,
}

/// Each message completes a sentence whose subject is the file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ImageError {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("is damaged or truncated")]
    Damaged,
    #[error("has format version {}.{}, and only 1.0 can be read", .0 >> 16, .0 & 0xFFFF)]
    Version(u32),
    #[error("is compressed by string sharing (jlink --compress=1), and only zip can be read")]
    StringSharing,
}

/// A resource named `/module/parent/base.extension`. The parts are offsets of strings.
#[derive(Default)]
struct Location {
    module: usize,
    parent: usize,
    base: usize,
    extension: usize,
    offset: usize,
    /// Zero if it is stored as it is.
    compressed_size: usize,
    size: usize,
}

/// A class of the JDK.
pub struct JdkClass {
    pub module: &'static str,
    pub bytes: &'static [u8],
}

/// A map is never undone, and each worker of a suite opens the image, so they share one.
#[allow(unsafe_code, reason = "mapping a file has no safe form")]
fn map_once(path: &Path) -> Result<Bytes> {
    type Stamp = (PathBuf, u64, Option<SystemTime>);
    static MAPS: Mutex<Vec<(Stamp, Bytes)>> = Mutex::new(Vec::new());

    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let stamp = (path.to_owned(), metadata.len(), metadata.modified().ok());
    let mut maps = MAPS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = maps.iter().find(|known| known.0 == stamp) {
        return Ok(known.1);
    }
    // SAFETY: the map is only read, and an installed JDK is not rewritten in place while in
    // use. Every JVM maps this file on the same assumption.
    let bytes: Bytes = Box::leak(Box::new(unsafe { Mmap::map(&file)? }));
    maps.push((stamp, bytes));
    Ok(bytes)
}

impl Image {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = map_once(path)?;
        if word(bytes, 0)? != MAGIC {
            return Err(ImageError::Damaged);
        }
        let version = word(bytes, 1)?;
        if version != VERSION {
            return Err(ImageError::Version(version));
        }
        let table_size = (word(bytes, 4)? as usize).saturating_mul(4);
        let (_, rest) = split(bytes, HEADER_SIZE)?;
        let (redirects, rest) = split(rest, table_size)?;
        let (offsets, rest) = split(rest, table_size)?;
        let (locations, rest) = split(rest, word(bytes, 5)? as usize)?;
        let (strings, contents) = split(rest, word(bytes, 6)? as usize)?;
        let inflated = Mutex::default();
        let image = Self { bytes, redirects, offsets, locations, strings, contents, inflated };
        // No content lies after this directory, so a truncation shows here.
        image.read(&["/packages"])?.ok_or(ImageError::Damaged)?;
        Ok(image)
    }

    pub fn bytes(&self) -> Bytes {
        self.bytes
    }

    pub fn find_class(&self, name: &str) -> Result<Option<JdkClass>> {
        let Some((package, _)) = name.rsplit_once('/') else { return Ok(None) };
        let Some(modules) = self.read(&["/packages/", &package.replace('/', ".")])? else {
            return Ok(None);
        };
        // Two words for each module with such a folder: whether it is empty there, and its name.
        for entry in modules.chunks_exact(8) {
            let module = self.text(word(entry, 1)? as usize)?;
            if let Some(bytes) = self.read(&["/", module, "/", name, ".class"])? {
                return Ok(Some(JdkClass { module, bytes }));
            }
        }
        Ok(None)
    }

    pub fn class_names(&self, module: &str) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for index in 0..self.offsets.len() / 4 {
            let location = self.location(index)?;
            let (package, base) = (self.text(location.parent)?, self.text(location.base)?);
            let is_class = self.string(location.extension)? == b"class" && !package.is_empty();
            if is_class && self.string(location.module)? == module.as_bytes() {
                names.push(format!("{package}/{base}"));
            }
        }
        names.sort_unstable();
        Ok(names)
    }

    /// The content of the resource whose name is `pieces` joined.
    fn read(&self, pieces: &[&str]) -> Result<Option<Bytes>> {
        let name = pieces.concat();
        let slot = |seed| {
            let slot = hash(name.as_bytes(), seed).checked_rem(self.redirects.len() / 4);
            slot.ok_or(ImageError::Damaged)
        };
        let index = match word(self.redirects, slot(HASH_MULTIPLIER)?)?.cast_signed() {
            0 => return Ok(None),
            complement @ ..0 => !complement as usize,
            seed => slot(seed.cast_unsigned())?,
        };
        // A perfect hash sends an absent name to some other resource.
        let location = self.location(index)?;
        if !self.is_named(&location, name.as_bytes())? {
            return Ok(None);
        }
        self.content(&location).map(Some)
    }

    fn location(&self, index: usize) -> Result<Location> {
        let (_, mut rest) = split(self.locations, word(self.offsets, index)? as usize)?;
        let mut location = Location::default();
        loop {
            // An attribute is five bits of kind, three of length, and a big-endian value.
            let (&tag, after_tag) = rest.split_first().ok_or(ImageError::Damaged)?;
            let attribute = match tag >> 3 {
                0 => return Ok(location),
                1 => &mut location.module,
                2 => &mut location.parent,
                3 => &mut location.base,
                4 => &mut location.extension,
                5 => &mut location.offset,
                6 => &mut location.compressed_size,
                7 => &mut location.size,
                _ => return Err(ImageError::Damaged),
            };
            let (value, after_value) = split(after_tag, usize::from(tag & 7) + 1)?;
            *attribute = value.iter().fold(0, |value, &byte| value << 8 | usize::from(byte));
            rest = after_value;
        }
    }

    fn is_named(&self, location: &Location, name: &[u8]) -> Result<bool> {
        let parts = [
            ("/", location.module, "/"),
            ("", location.parent, "/"),
            ("", location.base, ""),
            (".", location.extension, ""),
        ];
        let mut rest = Some(name);
        for (before, part, after) in parts {
            let part = self.string(part)?;
            if !part.is_empty() {
                for piece in [before.as_bytes(), part, after.as_bytes()] {
                    rest = rest.and_then(|rest| rest.strip_prefix(piece));
                }
            }
        }
        Ok(rest.is_some_and(<[u8]>::is_empty))
    }

    fn content(&self, location: &Location) -> Result<Bytes> {
        let (_, stored) = split(self.contents, location.offset)?;
        if location.compressed_size == 0 {
            return Ok(split(stored, location.size)?.0);
        }
        let mut inflated = self.inflated.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bytes) = inflated.get(&location.offset) {
            return Ok(bytes);
        }
        let bytes = self.inflate(split(stored, location.compressed_size)?.0, location.size)?.leak();
        Ok(inflated.entry(location.offset).or_insert(bytes))
    }

    fn inflate(&self, stored: Bytes, size: usize) -> Result<Vec<u8>> {
        let (header, compressed) = split(stored, COMPRESSED_HEADER_SIZE)?;
        match (word(header, 0)?, self.string(word(header, 5)? as usize)?) {
            (COMPRESSED_MAGIC, b"zip") => {}
            (COMPRESSED_MAGIC, b"compact-cp") => return Err(ImageError::StringSharing),
            _ => return Err(ImageError::Damaged),
        }
        let mut bytes = Vec::new();
        let limit = (size as u64).saturating_add(1);
        match ZlibDecoder::new(compressed).take(limit).read_to_end(&mut bytes) {
            Ok(length) if length == size => Ok(bytes),
            _ => Err(ImageError::Damaged),
        }
    }

    fn string(&self, offset: usize) -> Result<Bytes> {
        let (_, rest) = split(self.strings, offset)?;
        let length = rest.iter().position(|&byte| byte == 0).ok_or(ImageError::Damaged)?;
        Ok(&rest[..length])
    }

    fn text(&self, offset: usize) -> Result<&'static str> {
        str::from_utf8(self.string(offset)?).map_err(|_| ImageError::Damaged)
    }
}

fn hash(name: &[u8], seed: u32) -> usize {
    let mix = |hash: u32, &byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte);
    (name.iter().fold(seed, mix) & 0x7FFF_FFFF) as usize
}

/// An image has the byte order of the platform that it was made for.
fn word(bytes: &[u8], index: usize) -> Result<u32> {
    let word = bytes.as_chunks().0.get(index).ok_or(ImageError::Damaged)?;
    Ok(u32::from_ne_bytes(*word))
}

fn split(bytes: Bytes, at: usize) -> Result<(Bytes, Bytes)> {
    bytes.split_at_checked(at).ok_or(ImageError::Damaged)
}
