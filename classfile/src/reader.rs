//! Big-endian numbers from the content of an attribute.

use crate::error::{FormatError, malformed};

/// The bytes that are still to be read.
#[derive(Clone, Copy, Debug)]
pub struct Reader(pub &'static [u8]);

impl Reader {
    pub fn bytes(&mut self, length: usize) -> Result<&'static [u8], FormatError> {
        self.0.split_off(..length).ok_or_else(cut_short)
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8, FormatError> {
        self.array().map(u8::from_be_bytes)
    }

    #[inline]
    pub fn u16(&mut self) -> Result<u16, FormatError> {
        self.array().map(u16::from_be_bytes)
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32, FormatError> {
        self.array().map(u32::from_be_bytes)
    }

    /// A 16-bit count, then that many rows of `N` 16-bit numbers.
    pub fn table<const N: usize>(
        &mut self,
    ) -> Result<impl Iterator<Item = [u16; N]> + use<N>, FormatError> {
        let rows = usize::from(self.u16()?);
        Ok(self.bytes(rows * N * 2)?.chunks_exact(N * 2).map(|row| {
            std::array::from_fn(|column| u16::from_be_bytes([row[2 * column], row[2 * column + 1]]))
        }))
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> Result<[u8; N], FormatError> {
        let (first, rest) = self.0.split_first_chunk().ok_or_else(cut_short)?;
        self.0 = rest;
        Ok(*first)
    }
}

#[cold]
fn cut_short() -> FormatError {
    malformed!("an attribute or an instruction is cut short")
}
