//! The tags of constant pool entries (JVMS 4.4) that the assembler writes.

pub const UTF8: u8 = 1;
pub const INTEGER: u8 = 3;
pub const CLASS: u8 = 7;
pub const STRING: u8 = 8;
pub const FIELD: u8 = 9;
pub const METHOD: u8 = 10;
pub const INTERFACE_METHOD: u8 = 11;
pub const NAME_AND_TYPE: u8 = 12;
