//! Most of libFuzzer's changes move bytes, which breaks every length and offset in a binary format
//! and gets no further than its parser. So half of all changes are made in place.

use fastrand::Rng;

pub fn mutate(bytes: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    if size == 0 || size > max_size || random.bool() {
        return libfuzzer_sys::fuzzer_mutate(bytes, size, max_size);
    }
    // Names fill most of a class file, and its code is what matters.
    let mut position = random.usize(..size);
    for _ in 0..3 {
        if bytes[position..size].iter().take(4).all(u8::is_ascii_graphic) {
            position = random.usize(..size);
        }
    }
    bytes[position] = match random.u8(..3) {
        0 => random.u8(..),
        1 => bytes[position].wrapping_add_signed(random.i8(-4..=4)),
        _ => bytes[random.usize(..size)],
    };
    size
}
