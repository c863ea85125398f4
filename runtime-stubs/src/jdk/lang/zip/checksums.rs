//! `CRC32` and `Adler32`.

use vm::{Context, Natives, Ref, Touches, Value};

use crate::jdk::lang::memory::Span;

fn crc32(sum: i32, bytes: &[u8]) -> i32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(sum as u32);
    hasher.update(bytes);
    hasher.finalize() as i32
}

fn adler32(sum: i32, bytes: &[u8]) -> i32 {
    let mut hasher = adler2::Adler32::from_checksum(sum as u32);
    hasher.write_slice(bytes);
    hasher.checksum() as i32
}

fn reach_of_update(touches: &mut Touches, arguments: &[u64]) -> Option<()> {
    let array = Ref::from_register(arguments[1]);
    let bytes = touches.elements(array, arguments[2] as i32, arguments[3] as i32)?;
    touches.unwatched(array)?;
    touches.read_bytes(array, bytes)
}

fn register_checksum(
    natives: &mut Natives,
    [class, of_array, of_buffer]: [&'static str; 3],
    update: fn(i32, &[u8]) -> i32,
) {
    natives
        .class(class)
        .add("update", "(II)I", move |_: &mut Context, sum: i32, byte: i32| {
            Ok(update(sum, &[byte as u8]))
        })
        .pure()
        .add(
            of_array,
            "(I[BII)I",
            move |cx: &mut Context, sum: i32, array: Ref, at: i32, count: i32| {
                Ok(update(sum, &Span::in_bytes(cx, array, at, count)?.read(cx)?))
            },
        )
        .reaching(reach_of_update)
        .add(
            of_buffer,
            "(IJII)I",
            move |cx: &mut Context, sum: i32, base: i64, at: i32, count: i32| {
                Ok(update(sum, &Span::at_address(cx, base + i64::from(at), count)?.read(cx)?))
            },
        );
}

pub fn register(natives: &mut Natives) {
    register_checksum(natives, ["java/util/zip/CRC32", "updateBytes0", "updateByteBuffer0"], crc32);
    register_checksum(
        natives,
        ["java/util/zip/Adler32", "updateBytes", "updateByteBuffer"],
        adler32,
    );
}
