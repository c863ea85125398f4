//! What translation and verification both start from.

use super::blocks::Blocks;
use super::body::Body;
use super::bytecode::Bytecode;
use super::{Code, Kinship, references, subroutines, translate};
use crate::class_file::{ClassFile, Member};
use crate::error::FormatError;

/// The instructions of a method, without subroutines, in blocks.
pub struct Decoded<'a> {
    pub(super) class: &'a ClassFile,
    pub(super) method: &'a Member,
    pub(super) max_locals: u16,
    pub(super) code: Bytecode,
    pub(super) blocks: Blocks,
}

impl<'a> Decoded<'a> {
    /// For a method that is neither abstract nor native.
    pub fn of(class: &'a ClassFile, method: &'a Member) -> Result<Self, FormatError> {
        let decode = || {
            let body = Body::of(method)?;
            let code = subroutines::inline(Bytecode::decode(class, &body)?)?;
            Ok(Self { class, method, max_locals: body.max_locals, blocks: Blocks::of(&code), code })
        };
        decode().map_err(within(class, method))
    }

    /// Also checks the sizes and kinds of values, and that control stays within the code.
    pub fn translate(&self) -> Result<Code, FormatError> {
        translate::translate(self).map_err(within(self.class, self.method))
    }

    /// Checks the classes of references, in a method that can be translated. `kinship` gives `None`
    /// for a class that it does not know, whose uses then pass.
    pub fn check_references(
        &self,
        kinship: &dyn Fn(&str) -> Option<Kinship>,
    ) -> Result<(), FormatError> {
        references::check(self, kinship).map_err(within(self.class, self.method))
    }
}

fn within(class: &ClassFile, method: &Member) -> impl Fn(FormatError) -> FormatError {
    |error| error.within(format_args!("{}.{}{}", class.name, method.name, method.descriptor))
}
