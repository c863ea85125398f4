//! Modules run on the class path here, where `ServiceLoader` would miss their `provides` clauses.

use std::collections::BTreeMap;
use std::path::PathBuf;

use classfile::{ClassFile, FormatError, Reader};
use classpath::{ClassPath, Jdk};
use tempfile::TempDir;

use crate::error::Error;
use crate::files::{scratch_folder, write_file};

/// Returns a class path entry that declares the same services in `META-INF/services`.
pub fn declare(entries: &[PathBuf], jdk: &Jdk) -> Result<TempDir, Error> {
    let mut files = BTreeMap::<String, String>::new();
    for entry in entries {
        let alone = ClassPath::open(std::slice::from_ref(entry), jdk.release())?;
        let Some(module) = alone.find_class("module-info")? else { continue };
        let provided = provided(module.bytes).map_err(|error| {
            Error::bad_input(format!("the module-info of {} is damaged: {error}", entry.display()))
        })?;
        for (service, provider) in provided {
            *files.entry(service.replace('/', ".")).or_default() +=
                &format!("{}\n", provider.replace('/', "."));
        }
    }
    let folder = scratch_folder()?;
    for (service, providers) in files {
        write_file(&folder.path().join("META-INF/services").join(service), providers)?;
    }
    Ok(folder)
}

/// Pairs of a service and a provider, from the `Module` attribute (JVMS 4.7.25).
fn provided(bytes: &'static [u8]) -> Result<Vec<(&'static str, &'static str)>, FormatError> {
    let class = ClassFile::parse(bytes)?;
    let mut reader = Reader(class.attributes.get("Module").unwrap_or_default());
    let _name_flags_and_version = reader.bytes(6)?;
    let _requires = reader.table::<3>()?;
    for _exports_then_opens in 0..2 {
        for _ in 0..reader.u16()? {
            let _package_flags_and_readers = (reader.bytes(4)?, reader.table::<1>()?);
        }
    }
    let _uses = reader.table::<1>()?;
    let mut pairs = Vec::new();
    for _ in 0..reader.u16()? {
        let service = class.pool.class(reader.u16()?)?;
        for [provider] in reader.table::<1>()? {
            pairs.push((service, class.pool.class(provider)?));
        }
    }
    Ok(pairs)
}
