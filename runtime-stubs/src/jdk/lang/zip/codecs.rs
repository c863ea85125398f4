//! `Inflater` and `Deflater`. Their Java code locks a stream while it uses it.

use jvm::{ANY_DESCRIPTOR, ClassNatives, Mode, Natives, Outcome, Ref, Trap, Value, Vm};
use libz_sys::{Z_DATA_ERROR, Z_NEED_DICT, Z_OK, Z_STREAM_END, Z_SYNC_FLUSH};

use super::history::History;
use super::zlib::{Operation, Progress};
use crate::jdk::lang::handles::Handles;
use crate::jdk::lang::memory::Span;

/// Each is an `Object[]` that holds a [`History`]. Its address is one more than its number.
const STREAMS: Handles = Handles("zlib streams");

fn start(vm: &mut Vm, operation: Operation) -> Outcome<i64> {
    let holder = vm.new_array_from(&[Ref::NULL]);
    check_arguments(apply(vm, holder, operation, Span::EMPTY, Span::EMPTY)?)?;
    Ok(STREAMS.open(vm, holder) as i64 + 1)
}

fn end(vm: &mut Vm, address: i64) -> Outcome<()> {
    STREAMS.close(vm, (address as usize).wrapping_sub(1));
    Ok(())
}

fn set_dictionary(vm: &mut Vm, address: i64, dictionary: Span) -> Outcome<()> {
    check_arguments(apply(
        vm,
        holder(vm, address)?,
        Operation::SetDictionary,
        dictionary,
        Span::EMPTY,
    )?)
}

fn inflate(vm: &mut Vm, call: Call) -> Outcome<u64> {
    let operation = Operation::Process { flush: Z_SYNC_FLUSH };
    let progress = apply(vm, call.holder, operation, call.input, call.output)?;
    if progress.status == Z_DATA_ERROR {
        vm.set(call.receiver, "inputConsumed", progress.consumed as i32);
        vm.set(call.receiver, "outputConsumed", progress.output.len() as i32);
        return Err(exception("java/util/zip/DataFormatException", progress));
    }
    Ok(packed(&progress, progress.status == Z_NEED_DICT))
}

fn deflate(vm: &mut Vm, call: Call) -> Outcome<u64> {
    let [flush, parameters] = [0, 1].map(|position| i32::from_register(call.rest[position]));
    let sets_parameters = parameters & 1 != 0;
    let operation = match sets_parameters {
        true => Operation::SetParameters { level: parameters >> 3, strategy: parameters >> 1 & 3 },
        false => Operation::Process { flush },
    };
    let progress = apply(vm, call.holder, operation, call.input, call.output)?;
    Ok(packed(&progress, sets_parameters && progress.status != Z_OK))
}

/// An inflater that has been reset is as new, so its history need not grow.
fn reset_inflater(vm: &mut Vm, address: i64) -> Outcome<()> {
    let holder = holder(vm, address)?;
    vm.set_element(holder, 0, History(vm.element(holder, 0)).beginning(vm).0);
    Ok(())
}

fn apply(
    vm: &mut Vm,
    holder: Ref,
    operation: Operation,
    from: Span,
    to: Span,
) -> Outcome<Progress> {
    from.announce(vm, Mode::Read)?;
    let history = History(vm.element(holder, 0));
    let step = history.try_step(vm, operation, from.bytes(vm), to.length());
    if !step.progress.output.is_empty() {
        to.write(vm, &step.progress.output)?;
    }
    let longer = history.followed_by(vm, &step);
    vm.set_element(holder, 0, longer.0);
    Ok(step.progress)
}

/// The `long` in which the JDK expects the counts and two flags.
fn packed(progress: &Progress, last_flag: bool) -> u64 {
    progress.consumed as u64
        | (progress.output.len() as u64) << 31
        | u64::from(progress.status == Z_STREAM_END) << 62
        | u64::from(last_flag) << 63
}

fn check_arguments(progress: Progress) -> Outcome<()> {
    match progress.status {
        Z_OK => Ok(()),
        _ => Err(exception("java/lang/IllegalArgumentException", progress)),
    }
}

fn exception(class: &'static str, progress: Progress) -> Trap {
    progress.message.map_or_else(|| Trap::raise_plain(class), |text| Trap::raise(class, text))
}

fn holder(vm: &Vm, address: i64) -> Outcome<Ref> {
    let holder = STREAMS.get(vm, (address as usize).wrapping_sub(1));
    holder.ok_or_else(|| Trap::unsupported("a zlib stream that has been ended"))
}

/// The arguments of a native that turns input into output.
struct Call<'a> {
    receiver: Ref,
    holder: Ref,
    input: Span,
    output: Span,
    rest: &'a [u64],
}

#[derive(Clone, Copy)]
enum Storage {
    /// An array, a start and a length.
    Bytes,
    /// An address and a length.
    Buffer,
}

impl Storage {
    fn take(self, vm: &Vm, arguments: &mut &[u64]) -> Outcome<Span> {
        let all = *arguments;
        let int = |position: usize| i32::from_register(all[position]);
        let (span, used) = match self {
            Self::Bytes => (Span::in_bytes(vm, Ref::from_register(all[0]), int(1), int(2)), 3),
            Self::Buffer => (Span::at_address(vm, all[0] as i64, int(1)), 2),
        };
        *arguments = &all[used..];
        span
    }
}

/// `names` are for bytes to bytes, bytes to buffer, buffer to bytes and buffer to buffer.
fn register_codec(
    natives: &mut ClassNatives,
    names: [&'static str; 4],
    process: fn(&mut Vm, Call) -> Outcome<u64>,
) {
    use Storage::{Buffer, Bytes};
    let storages = [(Bytes, Bytes), (Bytes, Buffer), (Buffer, Bytes), (Buffer, Buffer)];
    for (name, (from, to)) in names.into_iter().zip(storages) {
        let native = move |vm: &mut Vm, arguments: &[u64]| {
            let (receiver, mut rest) = (Ref::from_register(arguments[0]), &arguments[2..]);
            let holder = holder(vm, arguments[1] as i64)?;
            let (input, output) = (from.take(vm, &mut rest)?, to.take(vm, &mut rest)?);
            process(vm, Call { receiver, holder, input, output, rest })
        };
        natives.add_raw(name, ANY_DESCRIPTOR, Box::new(native));
    }
    natives
        .add(
            "setDictionary",
            "(J[BII)V",
            |vm: &mut Vm, stream: i64, array: Ref, at: i32, n: i32| {
                set_dictionary(vm, stream, Span::in_bytes(vm, array, at, n)?)
            },
        )
        .add("setDictionaryBuffer", "(JJI)V", |vm: &mut Vm, stream: i64, address: i64, n: i32| {
            set_dictionary(vm, stream, Span::at_address(vm, address, n)?)
        })
        .add("getAdler", "(J)I", |vm: &mut Vm, address: i64| {
            Ok(History(vm.element(holder(vm, address)?, 0)).checksum(vm))
        })
        .add("end", "(J)V", end);
}

pub fn register(natives: &mut Natives) {
    let mut inflater = natives.class("java/util/zip/Inflater");
    inflater
        .ignore("initIDs", "()V")
        .add("init", "(Z)J", |vm: &mut Vm, is_raw: bool| {
            start(vm, Operation::StartInflating { is_raw })
        })
        .add("reset", "(J)V", reset_inflater);
    let names =
        ["inflateBytesBytes", "inflateBytesBuffer", "inflateBufferBytes", "inflateBufferBuffer"];
    register_codec(&mut inflater, names, inflate);

    let mut deflater = natives.class("java/util/zip/Deflater");
    deflater
        .add("init", "(IIZ)J", |vm: &mut Vm, level: i32, strategy: i32, is_raw: bool| {
            start(vm, Operation::StartDeflating { is_raw, level, strategy })
        })
        .add("reset", "(J)V", |vm: &mut Vm, address: i64| {
            apply(vm, holder(vm, address)?, Operation::Reset, Span::EMPTY, Span::EMPTY).map(drop)
        });
    let names =
        ["deflateBytesBytes", "deflateBytesBuffer", "deflateBufferBytes", "deflateBufferBuffer"];
    register_codec(&mut deflater, names, deflate);
}
