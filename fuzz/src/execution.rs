//! Class files and traces, which are not only read but run.

use std::cell::{Cell, RefCell};
use std::fs;
use std::time::Duration;

use checker::{Booted, CheckOptions};
use classfile::ClassFile;
use classpath::{ClassPath, Jdk};
use mc_core::strategy::{Dfs, Sweep};
use mc_core::{Budget, Options, Portfolio};
use memchr::memmem;
use vm::Launch;

use crate::written;

/// The name of the main class of each seed. A VM loads a name only once, so each input gets its own.
const PLACEHOLDER: &[u8] = b"Seed00000000";
const MAGIC: &[u8] = b"\xca\xfe\xba\xbe";

thread_local! {
    static LOADER: RefCell<Booted> = boot("Loader");
    static SCHEDULED: RefCell<Booted> = boot("Scheduled");
    static INPUTS: Cell<u32> = const { Cell::new(0) };
}

/// The input is class files in a row, so that they can be linked with each other.
pub fn load_and_run(input: &[u8]) {
    let name = format!("Seed{:08}", INPUTS.replace(INPUTS.get() + 1));
    let mut bytes = input.to_vec();
    for start in memmem::find_iter(input, PLACEHOLDER) {
        bytes[start..][..name.len()].copy_from_slice(name.as_bytes());
    }
    let files = write_classes(bytes.leak(), &name);
    if files.is_empty() {
        return;
    }
    let budget = Budget {
        max_time: Some(Duration::from_millis(100)),
        max_memory: Some(1 << 30),
        ..Budget::default()
    };
    let _ = LOADER.with_borrow_mut(|loader| {
        loader.check(&name, CheckOptions::default(), |checker| {
            let portfolio = Portfolio::of(Sweep::new(Box::<Dfs>::default()).pruning());
            mc_core::search(checker, portfolio, &Options { budget, ..Options::default() })
        })
    });
    files.iter().for_each(|file| _ = fs::remove_file(file));
}

pub fn replay(bytes: &[u8]) {
    if let Some((semantics, schedule)) = heddle::readers::trace(written("trace.json", bytes)) {
        let _ = SCHEDULED.with_borrow_mut(|program| program.replay("", semantics, &schedule));
    }
}

/// Gives the files. A class must parse to tell the name of its own.
fn write_classes(mut bytes: &'static [u8], name: &str) -> Vec<String> {
    let mut files = Vec::new();
    while let Some(start) = memmem::rfind(bytes, MAGIC) {
        let class;
        (bytes, class) = bytes.split_at(start);
        let Ok(parsed) = ClassFile::parse(class) else { return Vec::new() };
        let is_plain = parsed.name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'$');
        if is_plain && parsed.name.starts_with(name) && parsed.name.len() < 100 {
            files.push(format!("classes/{}.class", parsed.name));
            written(&files[files.len() - 1], class);
        }
    }
    files
}

fn boot(main_class: &str) -> RefCell<Booted> {
    let jdk = Jdk::locate(None).expect("there is a JDK");
    let classes = fs::canonicalize("classes").expect("fuzz/run has compiled fuzz/java");
    let class_path = ClassPath::open(&[classes], jdk.release()).expect("it is a folder");
    let launch = Launch::plain(jdk, class_path, main_class);
    Booted::new(launch, runtime_stubs::library()).expect("the JDK boots").into()
}
