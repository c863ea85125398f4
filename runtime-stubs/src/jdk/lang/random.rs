//! The sources of unseeded random numbers, which are the same on every run.

use execution::{Premise, checking};
use vm::{ANY_DESCRIPTOR, Context, Natives, Operation, Outcome, Trap};
use xxhash_rust::xxh3::xxh3_64;

/// Where the program asks for such numbers. The seed itself is often made in a class initialiser.
const UNSEEDED: [[&str; 3]; 7] = [
    ["java/lang/Math", "random", "()D"],
    ["java/util/Random", "<init>", "()V"],
    ["java/util/SplittableRandom", "<init>", "()V"],
    ["java/util/Collections", "shuffle", "(Ljava/util/List;)V"],
    ["java/util/concurrent/ThreadLocalRandom", "current", ANY_DESCRIPTOR],
    ["java/security/SecureRandom", "nextBytes", "([B)V"],
    ["java/security/SecureRandom", "generateSeed", "(I)[B"],
];

/// The length of a SHA-1 digest, which is what the JDK makes of the host's entropy.
const SYSTEM_ENTROPY_BYTES: usize = 20;

/// The next bytes of the one stream that stands for the host's entropy.
pub fn random_bytes(cx: &mut Context, count: usize) -> Outcome<Vec<u8>> {
    const KEY: &str = "random bytes drawn";
    cx.synchronize(Operation::Visible)?;
    checking(cx).note(Premise::RandomSeeds);
    let counter = cx.table_get(KEY);
    let first = if counter.is_null() { 0 } else { cx.raw_element::<i64>(counter, 0) };
    let end = first + count as i64;
    let counter = cx.new_array_from(&[end]);
    cx.table_put(KEY, counter);
    Ok((first..end).map(|position| xxh3_64(&position.to_le_bytes()) as u8).collect())
}

pub fn register(natives: &mut Natives) {
    for [class, name, descriptor] in UNSEEDED {
        let note = |cx: &mut Context, _: &[u64]| {
            checking(cx).note(Premise::RandomSeeds);
            Err(Trap::original())
        };
        natives.class(class).add_raw(name, descriptor, Box::new(note));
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
