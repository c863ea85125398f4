//! The host's entropy, on which `SecureRandom` and `UUID` draw. It depends on the seed alone.

use execution::{Premise, checking};
use vm::{Context, Natives, Operation, Outcome, Trap};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::jdk::callers::Caller;

/// The length of a SHA-1 digest, which is what the JDK makes of the host's entropy.
const SYSTEM_ENTROPY_BYTES: usize = 20;

/// They draw the names of temporary files, on which no program depends.
const NAMERS: [&str; 2] = ["java/io/File$TempDirectory", "java/nio/file/TempFileHelper"];

/// The next bytes of the one stream that stands for the host's entropy.
pub fn random_bytes(cx: &mut Context, count: usize) -> Outcome<Vec<u8>> {
    note_use(cx)?;
    next_bytes(cx, count)
}

fn next_bytes(cx: &mut Context, count: usize) -> Outcome<Vec<u8>> {
    const KEY: &str = "random bytes drawn";
    cx.synchronize(Operation::Visible)?;
    let counter = cx.table_get(KEY);
    let first = if counter.is_null() { 0 } else { cx.raw_element::<i64>(counter, 0) };
    let end = first + count as i64;
    let counter = cx.new_array_from(&[end]);
    cx.table_put(KEY, counter);
    let byte = |position: i64| xxh3_64_with_seed(&position.to_le_bytes(), cx.salt()) as u8;
    Ok((first..end).map(byte).collect())
}

/// For a caller that has given its own occasion.
pub(super) fn random_long(cx: &mut Context) -> Outcome<u64> {
    Ok(next_bytes(cx, 8)?.into_iter().fold(0, |bits, byte| bits << 8 | u64::from(byte)))
}

fn note_use(cx: &mut Context) -> Outcome<()> {
    let is_for_name = cx.frames().any(|place| NAMERS.contains(&place.method.class.name));
    if Caller::nearest(cx).is_program() && !is_for_name {
        checking(cx).arbitrary()?;
        checking(cx).note(Premise::RandomSeeds);
    }
    Ok(())
}

pub fn register(natives: &mut Natives) {
    // What it gives may have been read ahead.
    for (name, descriptor) in [("nextBytes", "([B)V"), ("generateSeed", "(I)[B")] {
        natives.class("java/security/SecureRandom").add_raw(
            name,
            descriptor,
            Box::new(|cx, _| note_use(cx).and(Err(Trap::original()))),
        );
    }
    // The JDK's own looks at the network adapters and at the temporary files.
    natives.class("sun/security/provider/SeedGenerator").add(
        "getSystemEntropy",
        "()[B",
        |cx: &mut Context| {
            let bytes = random_bytes(cx, SYSTEM_ENTROPY_BYTES)?;
            Ok(cx.new_byte_array(&bytes))
        },
    );
}
