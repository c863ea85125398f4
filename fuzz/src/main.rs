//! The fuzz targets. They share one executable, since each would link all of Heddle. `fuzz/run`
//! starts it in a scratch folder, and names the target in `HEDDLE_FUZZ`.

#![no_main]

mod archives;
mod execution;
mod mutation;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use temporal::{Automaton, Formula, Protocol};

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match env::var("HEDDLE_FUZZ").as_deref() {
    Ok("class") => execution::load_and_run,
    Ok("trace") => execution::replay,
    Ok("image") => archives::read_image,
    Ok("jar") => archives::read_jar,
    Ok("formula") => read_formula,
    Ok("config") => |bytes| _ = heddle::readers::config(written("heddle.toml", bytes)),
    Ok("jpf") => |bytes| _ = heddle::readers::jpf(written("app.jpf", bytes)),
    other => panic!("HEDDLE_FUZZ names no target: {other:?}"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutation::mutate(bytes, size, max_size, seed)
});

/// As a formula, and as a call protocol.
fn read_formula(bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    match Formula::parse(text) {
        Ok(formula) => _ = Automaton::of_violations(&formula),
        Err(error) => _ = error.show(text),
    }
    if let Err(error) = Protocol::parse(text) {
        error.show(text);
    }
}

/// Always a new file, since the old one may still be mapped.
fn written<'a>(file: &'a str, bytes: &[u8]) -> &'a Path {
    let _ = fs::remove_file(file);
    fs::write(file, bytes).expect("the scratch folder is writable");
    file.as_ref()
}
