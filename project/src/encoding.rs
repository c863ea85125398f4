//! The encoding of source files.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::path::Path;
use std::str::FromStr;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use serde::{Deserialize, Serialize};

/// With this name, javac takes the order of bytes from the mark.
const UTF_16: &str = "UTF-16";

/// UTF-8 by default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Encoding {
    /// As javac is told it. The codec's own name may stand for a wider encoding.
    name: String,
    codec: &'static encoding_rs::Encoding,
}

impl Encoding {
    /// A byte order mark decides, if there is one. What cannot be read becomes U+FFFD.
    pub fn decode<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        self.codec.decode(bytes).0
    }

    /// The first line, counted from 1, that shows the bytes to be in another encoding.
    pub(crate) fn misread_line(&self, bytes: &[u8]) -> Option<usize> {
        let (text, _, is_malformed) = self.codec.decode(bytes);
        let is_misread = |line: &str| is_malformed && line.contains(char::REPLACEMENT_CHARACTER);
        if is_wide(&text) { Some(1) } else { Some(1 + text.lines().position(is_misread)?) }
    }

    /// What follows the byte order mark of this encoding, if the bytes start with that.
    pub(crate) fn after_mark<'a>(&self, bytes: &'a [u8]) -> Option<&'a [u8]> {
        let (marked, length) = encoding_rs::Encoding::for_bom(bytes)?;
        (marked == self.codec).then(|| &bytes[length..])
    }

    /// Whether javac will find characters at the start that no source has there. Some wrong encodings
    /// can map every byte, and show only in this way.
    pub(crate) fn misses_start_of(&self, source: &[u8]) -> bool {
        let text = match self.name.eq_ignore_ascii_case(UTF_16) {
            true => self.decode(source),
            false => self.codec.decode_with_bom_removal(source).0,
        };
        is_wide(&text) || !self.is_default() && text.starts_with(|first: char| !first.is_ascii())
    }

    /// One line for a source with these bytes that is not in this encoding.
    pub(crate) fn complaint(&self, file: &Path, line: usize, bytes: &[u8]) -> String {
        let likely = match encoding_rs::Encoding::for_bom(bytes) {
            Some((marked, _)) if marked != UTF_8 => UTF_16,
            _ if bytes.first() == Some(&0) => UTF_16BE.name(),
            _ if bytes.get(1) == Some(&0) => UTF_16LE.name(),
            _ if self.codec != UTF_8 && str::from_utf8(bytes).is_ok() => UTF_8.name(),
            _ => "ISO-8859-1",
        };
        format!(
            "{}:{line}: the source is not in the encoding {self}; name its encoding with \
             --encoding, such as `--encoding {likely}`",
            file.display()
        )
    }

    pub(crate) fn is_default(&self) -> bool {
        self.codec == UTF_8
    }
}

/// UTF-16 without a mark passes for other encodings, with a NUL beside each letter.
fn is_wide(text: &str) -> bool {
    text.chars().take(2).any(|character| character == '\0')
}

impl Default for Encoding {
    fn default() -> Self {
        Self { name: UTF_8.name().to_owned(), codec: UTF_8 }
    }
}

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // People write `latin-1`, and old builds `ISO8859_1`.
        let text = text.trim();
        let spellings = [text.to_owned(), text.replace('_', "-"), text.replace(['-', '_'], "")];
        let known = spellings.into_iter().find_map(|name| {
            let codec = match name.eq_ignore_ascii_case(UTF_16) {
                // Without a mark, that is its order for Java, though not for the web.
                true => UTF_16BE,
                false => encoding_rs::Encoding::for_label_no_replacement(name.as_bytes())?,
            };
            Some(Self { name, codec })
        });
        known.ok_or("expected an encoding such as UTF-8, ISO-8859-1, windows-1252, Shift_JIS, GBK or UTF-16")
    }
}

impl TryFrom<String> for Encoding {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

impl From<Encoding> for String {
    fn from(encoding: Encoding) -> Self {
        encoding.name
    }
}

impl Display for Encoding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)
    }
}
