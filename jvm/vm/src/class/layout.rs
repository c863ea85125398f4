//! Lays out the objects and the statics of a class.

use classfile::descriptor::BasicType;
use classfile::{Member, access};

use crate::header;

/// Where the words of a class's objects and statics are. A field takes one word, or two.
#[derive(Default)]
pub(crate) struct Layout {
    pub instance_words: u32,
    pub instance_references: Box<[u32]>,
    pub mirror_words: u32,
    /// The static fields that hold references.
    pub static_references: Box<[u32]>,
}

impl Layout {
    /// Also gives the word of each field.
    pub fn of(fields: &[Member], inherited: Option<&Self>) -> (Self, Vec<u32>) {
        let mut instance = Packer {
            next: inherited.map_or(header::FIELDS, |layout| layout.instance_words),
            references: inherited.map_or(Vec::new(), |layout| layout.instance_references.to_vec()),
        };
        let mut statics = Packer { next: header::STATICS, references: Vec::new() };
        let place = |field: &Member| {
            let is_static = field.access & access::STATIC != 0;
            let packer = if is_static { &mut statics } else { &mut instance };
            packer.place(BasicType::of(field.descriptor))
        };
        let words = fields.iter().map(place).collect();
        let layout = Self {
            instance_words: instance.next,
            instance_references: instance.references.into(),
            mirror_words: statics.next,
            static_references: statics.references.into(),
        };
        (layout, words)
    }
}

/// Hands out the words of one object.
struct Packer {
    next: u32,
    references: Vec<u32>,
}

impl Packer {
    fn place(&mut self, basic_type: BasicType) -> u32 {
        let word = self.next;
        self.next += if basic_type.size() == 8 { 2 } else { 1 };
        if basic_type == BasicType::Reference {
            self.references.push(word);
        }
        word
    }
}
