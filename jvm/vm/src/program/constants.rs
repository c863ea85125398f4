//! Objects that behave as if they had always existed: mirrors, string literals and the lambdas that
//! capture nothing.
//!
//! Each gets a fixed address and a first content when some execution first needs it. Heaps copy
//! that content in, so making one changes no state.

use std::sync::atomic::Ordering::{Acquire, Release};

use classfile::Constant;
use classfile::descriptor::BasicType;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Program;
use crate::class::{ClassRef, Origin};
use crate::header;
use crate::header::{Initialization, identity_hash};
use crate::value::{Ref, Value, widen};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Constants {
    pub objects: Vec<(Ref, Box<[u32]>)>,
    pub literals: FxHashMap<Box<[u16]>, Literal>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Literal {
    pub string: Ref,
    /// Made before the first choice, so that every execution has it in its intern table.
    pub is_early: bool,
}

impl Program {
    /// The one string with this text.
    pub fn literal(&self, text: &[u16], is_early: bool) -> Ref {
        if let Some(known) = self.constants.lock().literals.get_mut(text) {
            known.is_early |= is_early;
            return known.string;
        }
        let core = self.core();
        let (bytes, coder) = string_content(text);
        let hash = text_hash(text.iter().map(|&unit| u32::from(unit)));
        let byte = core.primitives[BasicType::Byte as usize].expect("byte is a primitive type");
        let mut value = blank(self.array_of(byte), header::array_words(bytes.len(), 1), !hash);
        value[header::LENGTH as usize] = bytes.len() as u32;
        bytemuck::cast_slice_mut(&mut value[header::ELEMENTS as usize..])[..bytes.len()]
            .copy_from_slice(&bytes);

        let mut constants = self.constants.lock();
        let mut string = blank(core.string, core.string.layout.instance_words, hash);
        string[core.string_value.word as usize] = self.add(&mut constants, value).0;
        string[core.string_coder.word as usize] = coder;
        let literal = Literal { string: self.add(&mut constants, string), is_early };
        constants.literals.entry(text.into()).or_insert(literal).string
    }

    /// Whether some execution has made the literal with this text.
    pub fn has_literal(&self, text: &[u16]) -> bool {
        self.constants.lock().literals.contains_key(text)
    }

    /// The `Class` object of a class. It holds the static fields too.
    pub fn mirror(&self, class: ClassRef) -> Ref {
        *class.mirror.get_or_init(|| {
            let words = self.first_mirror_content(class);
            self.add(&mut self.constants.lock(), words)
        })
    }

    /// The one instance of a class that has no instance fields.
    pub fn sole_instance(&self, class: ClassRef) -> Ref {
        *class.sole_instance.get_or_init(|| {
            let hash = text_hash(class.name.bytes().map(u32::from)).rotate_left(13);
            self.add(&mut self.constants.lock(), blank(class, class.layout.instance_words, hash))
        })
    }

    #[inline]
    pub fn constant_count(&self) -> usize {
        self.constant_count.load(Acquire)
    }

    /// The loader and the module of a class that the program did not define.
    fn loader_and_module(&self, class: ClassRef) -> (Ref, Ref) {
        let module = match (&class.origin, class.component) {
            (_, Some(component)) => return self.loader_and_module(component),
            (Origin::Generated { host, .. } | Origin::Version { of: host }, _) => {
                return self.loader_and_module(host);
            }
            (Origin::Defined | Origin::Hidden { .. }, _) => return (Ref::NULL, Ref::NULL),
            (Origin::ClassPath { .. }, _) => None,
            (Origin::Jdk { module }, _) => Some(*module),
            (Origin::Support | Origin::Primitive | Origin::Array, _) => Some("java.base"),
        };
        let layer = self.boot_layer.lock();
        let module = match module {
            Some(name) => layer.modules.get(name).map_or(Ref::NULL, |defined| defined.0),
            None => layer.unnamed_modules[class.loader.0 as usize],
        };
        (layer.loaders[class.loader.0 as usize], module)
    }

    fn first_mirror_content(&self, class: ClassRef) -> Box<[u32]> {
        let class_class = self.core().class;
        let hash = text_hash(class.name.bytes().map(u32::from)).rotate_left(7);
        let mut words = blank(class_class, class.layout.mirror_words, hash);
        words[header::MIRRORED_CLASS as usize] = class.id;
        if !class.needs_initialization {
            words[header::INITIALIZATION as usize] = Initialization::Done.to_word();
        }
        let (loader, module) = self.loader_and_module(class);
        let component = class.component.map_or(Ref::NULL, |component| self.mirror(component));
        // Since JDK 25 the last two are fields; before, natives answer.
        let mut set = |name, value: &dyn Fn() -> u32| {
            if let Some(field) = class_class.field_named(name) {
                words[field.word as usize] = value();
            }
        };
        set("classLoader", &|| loader.0);
        set("module", &|| module.0);
        set("componentType", &|| component.0);
        set("modifiers", &|| u32::from(class.modifiers()));
        set("primitive", &|| u32::from(class.is_primitive()));

        for field in class.fields().iter().filter(|field| field.is_static()) {
            let bits = match class.file.as_ref().and_then(|it| it.constant_value(field.member)) {
                Some(Constant::Integer(value)) => widen(field.basic_type, value as u64),
                Some(Constant::Float(value)) => value.to_register(),
                Some(Constant::Long(value)) => value.to_register(),
                Some(Constant::Double(value)) => value.to_register(),
                Some(Constant::String(text)) => self.literal(&text.to_utf16(), false).to_register(),
                _ => continue,
            };
            words[field.word as usize] = bits as u32;
            if field.basic_type.size() == 8 {
                words[field.word as usize + 1] = (bits >> 32) as u32;
            }
        }
        words
    }

    fn add(&self, constants: &mut Constants, words: Box<[u32]>) -> Ref {
        let address = Ref(self.addresses.lock().reserve_for_constant());
        constants.objects.push((address, words));
        self.constant_count.store(constants.objects.len(), Release);
        address
    }
}

/// The `value` and the `coder` of a string, which is Latin-1 where it can be.
pub(crate) fn string_content(text: &[u16]) -> (Vec<u8>, u32) {
    if text.iter().all(|&unit| unit <= 0xff) {
        (text.iter().map(|&unit| unit as u8).collect(), 0)
    } else {
        (text.iter().flat_map(|unit| unit.to_le_bytes()).collect(), 1)
    }
}

/// A constant's identity hash comes from its text, as its address differs between processes.
fn text_hash(units: impl Iterator<Item = u32>) -> u32 {
    units.fold(0x811c_9dc5, |hash: u32, unit| (hash ^ unit).wrapping_mul(0x0100_0193))
}

fn blank(class: ClassRef, words: u32, hash_seed: u32) -> Box<[u32]> {
    let mut words = vec![0; words as usize].into_boxed_slice();
    words[header::CLASS as usize] = class.id;
    words[header::HASH as usize] = identity_hash(hash_seed);
    words
}
