//! The stacks of other threads.

use execution::checking;
use vm::{ANY_DESCRIPTOR, CodePlace, Context, Natives, Outcome, Ref, Vm};

use crate::jdk::reflect::stack_trace::{MAX_DEPTH, init_element};
use crate::models::classes::THREAD;

const ELEMENT: &str = "java/lang/StackTraceElement";

/// What a stack trace shows of a thread, the innermost first, each with the depth of its frame.
pub fn shown_places(cx: &mut Context, thread: usize) -> Vec<(usize, CodePlace)> {
    let is_own = thread == cx.running.thread;
    if !is_own {
        checking(cx).see_stack();
    }
    let frames = cx.stack_of(thread).frames.clone();
    // A native has no frame here. A thread at rest is inside the one that it has called.
    let is_in_call = is_own || cx.state.threads[thread].status.shown != 0;
    let native = frames.last().filter(|_| is_in_call).and_then(|&top| cx.called_by(top));
    let native = native.map(|method| (frames.len(), CodePlace { method, bytecode_offset: 0 }));
    let places = frames.iter().map(|it| it.place()).enumerate().chain(native).rev();
    places.filter(|it| !it.1.method.is_hidden()).take(MAX_DEPTH).collect()
}

/// A `StackTraceElement[]`.
pub fn new_trace(cx: &mut Context, places: &[(usize, CodePlace)]) -> Outcome<Ref> {
    let (class, mut elements) = (cx.jdk_class(ELEMENT)?, Vec::new());
    for &(_, place) in places {
        let element = cx.new_object(class)?;
        init_element(cx, element, place);
        elements.push(element);
    }
    Ok(cx.new_reference_array(class, &elements))
}

pub fn living_number(vm: &Vm, thread: Ref) -> Option<usize> {
    vm.thread_number(thread).filter(|_| vm.is_thread_alive(thread))
}

/// Null for a thread that has ended.
fn trace_of(cx: &mut Context, thread: Ref) -> Outcome<Ref> {
    checking(cx).see_threads()?;
    let places = match living_number(cx, thread) {
        Some(number) => shown_places(cx, number),
        // It counts as alive, but never runs.
        None if cx.is_thread_alive(thread) => Vec::new(),
        None => return Ok(Ref::NULL),
    };
    new_trace(cx, &places)
}

fn traces_of(cx: &mut Context, threads: Ref) -> Outcome<Ref> {
    let threads = cx.raw_elements(threads).into_iter();
    let traces = threads.map(|it| trace_of(cx, it)).collect::<Outcome<Vec<_>>>()?;
    let class = cx.array_of(cx.jdk_class(ELEMENT)?);
    Ok(cx.new_reference_array(class, &traces))
}

pub fn register(natives: &mut Natives) {
    natives.class(THREAD).add("dumpThreads", ANY_DESCRIPTOR, traces_of).add(
        "getStackTrace0",
        ANY_DESCRIPTOR,
        trace_of,
    );
}
