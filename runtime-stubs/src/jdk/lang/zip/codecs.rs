//! `Inflater` and `Deflater`. Their Java code locks a stream while it uses it.

use libz_sys::{Z_DATA_ERROR, Z_NEED_DICT, Z_OK, Z_STREAM_END, Z_SYNC_FLUSH};
use vm::{ANY_DESCRIPTOR, ClassNatives, Context, Mode, Natives, Outcome, Ref, Trap, Value};

use super::history::History;
use super::zlib::{Operation, Progress};
use crate::jdk::lang::handles::Handles;
use crate::jdk::lang::memory::Span;

/// Each is an `Object[]` that holds a [`History`]. Its address is one more than its number.
const STREAMS: Handles = Handles("zlib streams");

fn start(cx: &mut Context, operation: Operation) -> Outcome<i64> {
    let holder = cx.new_array_from(&[Ref::NULL]);
    check_arguments(apply(cx, holder, operation, Span::EMPTY, Span::EMPTY)?)?;
    Ok(STREAMS.open(cx, holder) as i64 + 1)
}

fn end(cx: &mut Context, address: i64) -> Outcome<()> {
    STREAMS.close(cx, (address as usize).wrapping_sub(1));
    Ok(())
}

fn set_dictionary(cx: &mut Context, address: i64, dictionary: Span) -> Outcome<()> {
    check_arguments(apply(
        cx,
        holder(cx, address)?,
        Operation::SetDictionary,
        dictionary,
        Span::EMPTY,
    )?)
}

fn inflate(cx: &mut Context, call: Call) -> Outcome<u64> {
    let operation = Operation::Process { flush: Z_SYNC_FLUSH };
    let progress = apply(cx, call.holder, operation, call.input, call.output)?;
    if progress.status == Z_DATA_ERROR {
        cx.raw_set(call.receiver, "inputConsumed", progress.consumed as i32);
        cx.raw_set(call.receiver, "outputConsumed", progress.output.len() as i32);
        return Err(exception("java/util/zip/DataFormatException", progress));
    }
    Ok(packed(&progress, progress.status == Z_NEED_DICT))
}

fn deflate(cx: &mut Context, call: Call) -> Outcome<u64> {
    let [flush, parameters] = [0, 1].map(|position| i32::from_register(call.rest[position]));
    let sets_parameters = parameters & 1 != 0;
    let operation = match sets_parameters {
        true => Operation::SetParameters { level: parameters >> 3, strategy: parameters >> 1 & 3 },
        false => Operation::Process { flush },
    };
    let progress = apply(cx, call.holder, operation, call.input, call.output)?;
    Ok(packed(&progress, sets_parameters && progress.status != Z_OK))
}

/// An inflater that has been reset is as new, so its history need not grow.
fn reset_inflater(cx: &mut Context, address: i64) -> Outcome<()> {
    let holder = holder(cx, address)?;
    let beginning = History(cx.raw_element(holder, 0)).beginning(cx);
    cx.raw_set_element(holder, 0, beginning.0);
    Ok(())
}

fn apply(
    cx: &mut Context,
    holder: Ref,
    operation: Operation,
    from: Span,
    to: Span,
) -> Outcome<Progress> {
    from.announce(cx, Mode::Read)?;
    let history = History(cx.raw_element(holder, 0));
    let step = history.try_step(cx, operation, from.bytes(cx), to.length());
    if !step.progress.output.is_empty() {
        to.write(cx, &step.progress.output)?;
    }
    let longer = history.followed_by(cx, &step);
    cx.raw_set_element(holder, 0, longer.0);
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

fn holder(cx: &Context, address: i64) -> Outcome<Ref> {
    let holder = STREAMS.get(cx, (address as usize).wrapping_sub(1));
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
    fn take(self, cx: &Context, arguments: &mut &[u64]) -> Outcome<Span> {
        let all = *arguments;
        let int = |position: usize| i32::from_register(all[position]);
        let (span, used) = match self {
            Self::Bytes => (Span::in_bytes(cx, Ref::from_register(all[0]), int(1), int(2)), 3),
            Self::Buffer => (Span::at_address(cx, all[0] as i64, int(1)), 2),
        };
        *arguments = &all[used..];
        span
    }
}

/// `names` are for bytes to bytes, bytes to buffer, buffer to bytes and buffer to buffer.
fn register_codec(
    natives: &mut ClassNatives,
    names: [&'static str; 4],
    process: fn(&mut Context, Call) -> Outcome<u64>,
) {
    use Storage::{Buffer, Bytes};
    let storages = [(Bytes, Bytes), (Bytes, Buffer), (Buffer, Bytes), (Buffer, Buffer)];
    for (name, (from, to)) in names.into_iter().zip(storages) {
        let native = move |cx: &mut Context, arguments: &[u64]| {
            let (receiver, mut rest) = (Ref::from_register(arguments[0]), &arguments[2..]);
            let holder = holder(cx, arguments[1] as i64)?;
            let (input, output) = (from.take(cx, &mut rest)?, to.take(cx, &mut rest)?);
            process(cx, Call { receiver, holder, input, output, rest })
        };
        natives.add_raw(name, ANY_DESCRIPTOR, Box::new(native));
    }
    natives
        .add(
            "setDictionary",
            "(J[BII)V",
            |cx: &mut Context, stream: i64, array: Ref, at: i32, n: i32| {
                set_dictionary(cx, stream, Span::in_bytes(cx, array, at, n)?)
            },
        )
        .add(
            "setDictionaryBuffer",
            "(JJI)V",
            |cx: &mut Context, stream: i64, address: i64, n: i32| {
                set_dictionary(cx, stream, Span::at_address(cx, address, n)?)
            },
        )
        .add("getAdler", "(J)I", |cx: &mut Context, address: i64| {
            Ok(History(cx.raw_element(holder(cx, address)?, 0)).checksum(cx))
        })
        .add("end", "(J)V", end);
}

pub fn register(natives: &mut Natives) {
    let mut inflater = natives.class("java/util/zip/Inflater");
    inflater
        .ignore("initIDs", "()V")
        .add("init", "(Z)J", |cx: &mut Context, is_raw: bool| {
            start(cx, Operation::StartInflating { is_raw })
        })
        .add("reset", "(J)V", reset_inflater);
    let names =
        ["inflateBytesBytes", "inflateBytesBuffer", "inflateBufferBytes", "inflateBufferBuffer"];
    register_codec(&mut inflater, names, inflate);

    let mut deflater = natives.class("java/util/zip/Deflater");
    deflater
        .add("init", "(IIZ)J", |cx: &mut Context, level: i32, strategy: i32, is_raw: bool| {
            start(cx, Operation::StartDeflating { is_raw, level, strategy })
        })
        .add("reset", "(J)V", |cx: &mut Context, address: i64| {
            apply(cx, holder(cx, address)?, Operation::Reset, Span::EMPTY, Span::EMPTY).map(drop)
        });
    let names =
        ["deflateBytesBytes", "deflateBytesBuffer", "deflateBufferBytes", "deflateBufferBuffer"];
    register_codec(&mut deflater, names, deflate);
}
