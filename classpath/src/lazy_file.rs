//! A file that is open only while it is read, since a class path may have more jars than a process
//! may have open files.

use std::fs::{File, Metadata};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A clone is closed until it is first used, and starts at the beginning.
pub(crate) struct LazyFile {
    path: PathBuf,
    stamp: Stamp,
    reader: Option<BufReader<File>>,
}

type Stamp = (u64, Option<SystemTime>);

impl LazyFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let stamp = stamp(&file.metadata()?);
        Ok(Self { path: path.to_owned(), stamp, reader: Some(BufReader::new(file)) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is gone, or no longer the file that was first opened.
    pub fn has_changed(&self) -> bool {
        !self.path.metadata().is_ok_and(|now| stamp(&now) == self.stamp)
    }

    fn reader(&mut self) -> io::Result<&mut BufReader<File>> {
        let reader = match self.reader.take() {
            Some(reader) => reader,
            None => BufReader::new(File::open(&self.path)?),
        };
        Ok(self.reader.insert(reader))
    }
}

impl Clone for LazyFile {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), stamp: self.stamp, reader: None }
    }
}

impl Read for LazyFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader()?.read(buffer)
    }
}

impl Seek for LazyFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.reader()?.seek(position)
    }

    // The default would seek, and so drop the buffer.
    fn stream_position(&mut self) -> io::Result<u64> {
        self.reader()?.stream_position()
    }
}

fn stamp(metadata: &Metadata) -> Stamp {
    (metadata.len(), metadata.modified().ok())
}
