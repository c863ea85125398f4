//! `FileDescriptor` and the streams over it.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Stream, Vm};

use crate::lang::memory::Span;

fn write_bytes(vm: &mut Vm, stream: Ref, array: Ref, start: i32, length: i32) -> Outcome<()> {
    let bytes = Span::in_bytes(vm, array, start, length)?.read(vm)?;
    let is_error = vm.get::<i32>(vm.get(stream, "fd"), "fd") == 2;
    vm.write_output(if is_error { Stream::Error } else { Stream::Output }, &bytes)
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/io/FileDescriptor")
        .ignore("initIDs", "()V")
        .add("getHandle", "(I)J", |_: &mut Vm| Ok(-1_i64))
        .ignore("getAppend", "(I)Z");
    natives.class("java/io/FileInputStream").ignore("initIDs", "()V");
    natives.class("java/io/FileOutputStream").ignore("initIDs", "()V").add(
        "writeBytes",
        ANY_DESCRIPTOR,
        write_bytes,
    );
}
