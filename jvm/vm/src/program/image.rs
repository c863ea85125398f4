//! What a boot has put in the shared tables, as plain data.
//!
//! Classes are not stored but loaded again in the same order, which gives them and their members
//! the same ids. Code is translated and linked when it is needed, as ever.

use std::sync::atomic::Ordering::Release;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::addresses::Addresses;
use super::constants::Constants;
use super::{BootLayer, Program};
use crate::class::{ClassRef, Origin};
use crate::value::Ref;

#[derive(Serialize, Deserialize)]
pub(crate) struct ProgramImage<'a> {
    /// By id.
    #[serde(borrow)]
    classes: Vec<ClassImage<'a>>,
    boot_layer: BootLayer,
    constants: Constants,
    symbols: FxHashMap<Box<str>, u32>,
    addresses: Addresses,
}

#[derive(Serialize, Deserialize)]
struct ClassImage<'a> {
    #[serde(borrow)]
    source: Source<'a>,
    mirror: Option<Ref>,
    sole_instance: Option<Ref>,
}

#[derive(Serialize, Deserialize)]
enum Source<'a> {
    /// Every program starts with these.
    Primitive,
    Named(&'a str),
    Array {
        component: u32,
    },
    Generated {
        host: u32,
        bytes: &'a [u8],
    },
}

impl Program {
    /// `None` if it has a class that does not come from the JDK or from Heddle.
    pub(crate) fn image(&self) -> Option<ProgramImage<'static>> {
        let Self {
            classes,
            boot_layer,
            constants,
            symbols,
            addresses,
            // These come with the launch.
            launch: _,
            support: _,
            core: _,
            // These follow from the classes and the constants.
            methods: _,
            locations: _,
            named: _,
            defined: _,
            kept_bytes: _,
            constant_count: _,
            // Caches, which fill again.
            kinships: _,
            targets: _,
            raisers: _,
            // A boot leaves nothing in these.
            numbering: _,
            has_followed_calls: _,
            has_versions: _,
        } = self;
        Some(ProgramImage {
            classes: classes.iter().map(|(_, class)| class_image(class)).collect::<Option<_>>()?,
            boot_layer: boot_layer.lock().clone(),
            constants: constants.lock().clone(),
            symbols: symbols.lock().clone(),
            addresses: addresses.lock().clone(),
        })
    }
}

impl ProgramImage<'_> {
    /// Fills a new program, which is of no use after `None`. `generate` makes a class for a host.
    pub fn restore(
        self,
        program: &Program,
        mut generate: impl FnMut(ClassRef, &[u8]) -> Option<ClassRef>,
    ) -> Option<()> {
        let Self { classes, boot_layer, constants, symbols, addresses } = self;

        // It says which loader a class has.
        *program.boot_layer.lock() = boot_layer;
        let earlier = |id: u32| program.classes.get(id as usize).copied();
        for (id, ClassImage { source, mirror, sole_instance }) in (0..).zip(classes) {
            let class = match source {
                Source::Primitive => earlier(id)?,
                Source::Named(name) => program.find_system(name).ok()??,
                Source::Array { component } => program.array_of(earlier(component)?),
                Source::Generated { host, bytes } => generate(earlier(host)?, bytes)?,
            };
            if class.id != id {
                return None;
            }
            for (cell, object) in [(&class.mirror, mirror), (&class.sole_instance, sole_instance)] {
                object.map_or(Ok(()), |object| cell.set(object)).ok()?;
            }
        }
        program.constant_count.store(constants.objects.len(), Release);
        *program.constants.lock() = constants;
        *program.symbols.lock() = symbols;
        *program.addresses.lock() = addresses;
        Some(())
    }
}

fn class_image(class: ClassRef) -> Option<ClassImage<'static>> {
    let source = match class.origin {
        Origin::Primitive => Source::Primitive,
        Origin::Jdk { .. } | Origin::Support => Source::Named(class.name),
        Origin::Array => Source::Array { component: class.component?.id },
        Origin::Generated { host, .. } => {
            Source::Generated { host: host.id, bytes: class.file.as_ref()?.bytes }
        }
        Origin::ClassPath { .. }
        | Origin::Defined
        | Origin::Hidden { .. }
        | Origin::Version { .. } => return None,
    };
    let [mirror, sole_instance] = [&class.mirror, &class.sole_instance].map(|it| it.get().copied());
    Some(ClassImage { source, mirror, sole_instance })
}
