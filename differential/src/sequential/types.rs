//! The types of expressions, and the values at their edges.

use fastrand::Rng;

/// The numbers are in the order of widening.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Boolean,
    Text,
    /// Never an array, so that it prints without an identity hash.
    Object,
}

use Type::*;

pub const ALL: &[Type] = &[Byte, Char, Short, Int, Long, Float, Double, Boolean, Text, Object];
pub const PRIMITIVES: &[Type] = ALL.split_at(8).0;
pub const NUMBERS: &[Type] = ALL.split_at(7).0;
pub const INTEGERS: &[Type] = ALL.split_at(5).0;

/// The first two have the same hash code, and so have the next two.
pub const TEXTS: &str = r#""Aa" "BB" "" "\0" "a" "\u00e9" "\u20acx" "\ud83d\ude00" "\1\2""#;
pub const INTS: &str = "0 1 -1 2 5 6 31 32 33 -32 63 64 127 128 -128 -129 255 32767 32768 -32769 \
    65535 65536 16777217 0x7fffffff 0x80000000 0x80000001";
const LONGS: &str = "0L 1L -1L 2L 63L 64L 65L -64L 128L 0x7fffffffL 0x80000000L -0x80000001L \
    0xffffffffL 0x100000000L 0x20000000000001L 0x4000004000000001L Long.MAX_VALUE Long.MIN_VALUE";
const FLOATS: &str = "0f -0f 1f 2f -1f 0.5f -0.5f 0.1f 2.5f 255.9f -129.5f 65536.5f 0x1p24f \
    0x1p31f -0x1p31f 0x1p63f Float.MIN_VALUE Float.MIN_NORMAL Float.MAX_VALUE Float.NaN \
    Float.POSITIVE_INFINITY Float.NEGATIVE_INFINITY";
const DOUBLES: &str = "0d -0d 1d -1d 0.5 -0.5 0.1 3d 2.5 0.49999999999999994 2147483647.5 \
    -2147483648.5 0x1p53 0x1p63 -0x1p63 0x1.000001p0 0x1p-150 1e39 Double.MIN_VALUE \
    Double.MIN_NORMAL Double.MAX_VALUE Double.NaN Double.POSITIVE_INFINITY Double.NEGATIVE_INFINITY";

impl Type {
    /// Its name in Java, that of its box, and the letter that names its variables.
    fn names(self) -> (&'static str, &'static str, char) {
        match self {
            Byte => ("byte", "Byte", 'b'),
            Char => ("char", "Character", 'c'),
            Short => ("short", "Short", 's'),
            Int => ("int", "Integer", 'i'),
            Long => ("long", "Long", 'j'),
            Float => ("float", "Float", 'f'),
            Double => ("double", "Double", 'd'),
            Boolean => ("boolean", "Boolean", 'z'),
            Text => ("String", "String", 't'),
            Object => ("Object", "Object", 'o'),
        }
    }

    pub fn boxed(self) -> &'static str {
        self.names().1
    }

    pub fn letter(self) -> char {
        self.names().2
    }

    /// The type of a sum.
    pub fn promoted_with(self, other: Self) -> Self {
        self.max(other).max(Int)
    }

    pub fn literal(self, random: &mut Rng) -> String {
        let is_edge = random.u8(..4) > 0;
        let code = match self {
            Byte | Char | Short => format!("({self}) {}", Int.literal(random)),
            Int if is_edge => word_of(INTS, random).to_owned(),
            Int => (random.i32(..) >> random.u8(..32)).to_string(),
            Long if is_edge => word_of(LONGS, random).to_owned(),
            Long => format!("{}L", random.i64(..) >> random.u8(..64)),
            Float if is_edge => word_of(FLOATS, random).to_owned(),
            Float => format!("{}e{}f", random.i32(..), random.i8(-12..4)),
            Double if is_edge => word_of(DOUBLES, random).to_owned(),
            Double => format!("{}e{}", random.i64(..), random.i8(-24..4)),
            Boolean => random.bool().to_string(),
            Text => word_of(TEXTS, random).to_owned(),
            Object => format!("(Object) {}", ALL[random.usize(..ALL.len() - 1)].literal(random)),
        };
        if code.starts_with(['-', '(']) { format!("({code})") } else { code }
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.names().0)
    }
}

pub fn word_of<'a>(words: &'a str, random: &mut Rng) -> &'a str {
    random.choice(words.split_whitespace().collect::<Vec<_>>()).expect("there are words")
}
