//! Decides whether the next op can be part of a stretch, and notes what it will touch.
//!
//! An op is admitted only if the runtime will hear nothing of it but a branch or an allocation. One
//! that is not linked yet is not, since linking may load classes. If an op throws after all, the
//! recording is dropped.

use std::sync::atomic::Ordering::{Acquire, Relaxed};

use classfile::code::{Call, Kind, Op, Reg};
use classfile::descriptor::BasicType;
use smallvec::SmallVec;

use super::inputs::Condition;
use super::log::Log;
use super::reach::Touches;
use crate::class::{ClassRef, Entry, Guard, LocationId};
use crate::context::Context;
use crate::header;
use crate::interpreter::cache::{self, StaticCache};
use crate::memory::Mode;
use crate::value::{Ref, Value};
use crate::vm::Vm;

/// A field or an element.
struct Place {
    holder: Ref,
    word: u32,
    kind: Kind,
}

#[inline(always)]
pub(super) fn admit(
    cx: &Context,
    log: &mut Log,
    op: &Op,
    register: impl Fn(Reg) -> u64,
) -> Option<()> {
    let heap = &cx.state.heap;
    let non_null = |it: Reg| Some(Ref::from_register(register(it))).filter(|it| !it.is_null());
    let mode = |is_write: bool| if is_write { Mode::Write } else { Mode::Read };
    match *op {
        Op::Const { .. }
        | Op::Move { .. }
        | Op::IntAdd { .. }
        | Op::IntAddConst { .. }
        | Op::IntSub { .. }
        | Op::IntMul { .. }
        | Op::IntAnd { .. }
        | Op::IntAndConst { .. }
        | Op::IntXor { .. }
        | Op::Unary { .. }
        | Op::Binary { .. }
        | Op::BinaryConst { .. }
        | Op::If { .. }
        | Op::IfConst { .. }
        | Op::Goto { .. }
        | Op::Switch { .. }
        | Op::Probe { .. }
        | Op::Return { .. }
        | Op::ReturnVoid
        | Op::NewPrimitiveArray { .. } => Some(()),
        Op::Throw { .. } => None,
        Op::LoadConstant { ref cache, .. } => log.constant(heap, Ref(cache.load(Relaxed))),
        Op::LoadOwnClass { .. } => Touches { cx, log }.mirror(cx.top().body.method.class),
        Op::GetField { object, kind, ref cache, .. }
        | Op::PutField { object, kind, ref cache, .. } => {
            let (holder, cached) = (non_null(object)?, cache.load(Relaxed));
            let (place, mode) = (
                Place { holder, word: cached as u32, kind },
                mode(matches!(op, Op::PutField { .. })),
            );
            (cached != 0).then_some(())?;
            log.unwatched(cx, heap.slot(holder), || (cached >> 32) as LocationId, mode)?;
            access(cx, log, place, mode)
        }
        Op::GetStatic { kind, ref cache, .. } | Op::PutStatic { kind, ref cache, .. } => {
            // SAFETY: the dispatch loop uses the cache through this type too.
            let field = unsafe { StaticCache::new(cache) }.get()?;
            let (holder, mode) =
                (*field.class.mirror.get()?, mode(matches!(op, Op::PutStatic { .. })));
            if field.class.needs_initialization {
                log.ready(cx, holder)?;
            }
            log.constant(heap, holder)?;
            if !field.is_constant || mode == Mode::Write {
                log.unwatched(cx, heap.slot(holder), || field.location, mode)?;
            }
            access(cx, log, Place { holder, word: field.word, kind }, mode)
        }
        Op::ArrayLength { array, .. } => non_null(array).map(drop),
        Op::ArrayLoad { array, position, element, .. } => {
            let place =
                element_at(cx, log, non_null(array)?, register(position), element, Mode::Read)?;
            access(cx, log, place, Mode::Read)
        }
        Op::ArrayStore { array, position, element, .. } => {
            let place =
                element_at(cx, log, non_null(array)?, register(position), element, Mode::Write)?;
            if element.size() < 4 {
                log.read(heap, place.holder, place.word, false)?;
            }
            access(cx, log, place, Mode::Write)
        }
        Op::New { ref cache, .. } => {
            Touches { cx, log }.initialize(cx.program.class(cache.load(Acquire).checked_sub(1)?))
        }
        Op::NewReferenceArray { index, .. } | Op::NewMultiArray { index, .. } => settled(cx, index),
        Op::CheckCast { src, index, ref cache } | Op::InstanceOf { src, index, ref cache, .. } => {
            if cache.load(Relaxed) != 0 || non_null(src).is_none() {
                Some(())
            } else {
                settled(cx, index)
            }
        }
        Op::MonitorEnter { object } | Op::MonitorExit { object } => {
            let object = non_null(object).filter(|&it| !heap.is_shared(it))?;
            log.require(Condition::Thread(cx.running.thread));
            log.read(heap, object, header::MONITOR, false)?;
            log.write(heap, object, header::MONITOR, false)
        }
        Op::Invoke { ref call, .. } => invoke(cx, log, call, register),
    }
}

#[inline(always)]
fn element_at(
    vm: &Vm,
    log: &mut Log,
    array: Ref,
    position: u64,
    element: BasicType,
    mode: Mode,
) -> Option<Place> {
    let position = position as u32 as usize;
    (position < vm.array_length(array)).then_some(())?;
    log.unwatched(vm, vm.state.heap.slot(array), || vm.class_of(array).elements, mode)?;
    let word = header::ELEMENTS + (position * element.size() / 4) as u32;
    Some(Place { holder: array, word, kind: Kind::of_value(element) })
}

#[inline(always)]
fn access(vm: &Vm, log: &mut Log, Place { holder, word, kind }: Place, mode: Mode) -> Option<()> {
    let (heap, is_reference) = (&vm.state.heap, kind == Kind::Reference);
    let mut touch = |word| match mode {
        Mode::Read => log.read(heap, holder, word, is_reference),
        // That would share what it refers to.
        Mode::Write if is_reference && heap.is_shared(holder) => None,
        Mode::Write => log.write(heap, holder, word, is_reference),
    };
    touch(word)?;
    if kind == Kind::Wide { touch(word + 1) } else { Some(()) }
}

/// Whether the class at a pool index of the top frame is known, and the same in every execution.
fn settled(cx: &Context, index: u16) -> Option<()> {
    let referrer: ClassRef = cx.running_class();
    cx.is_settled(referrer, index).then_some(())
}

#[inline]
fn invoke(cx: &Context, log: &mut Log, call: &Call, register: impl Fn(Reg) -> u64) -> Option<()> {
    let receiver =
        || call.arguments.first().map_or(Ref::NULL, |&it| Ref::from_register(register(it)));
    let target = match cache::target(call)? {
        target if cx.holds(target.guard, receiver) => target,
        target if matches!(target.guard, Guard::Class(_)) && !receiver().is_null() => {
            let class = cx.state.heap.word(receiver(), header::CLASS);
            *cx.caches.targets.get(&(class, target.resolved?.id))?
        }
        _ => return None,
    };
    if let Guard::Initialized(mirror) = target.guard {
        log.ready(cx, mirror)?;
    }
    let Entry::Native(native, _) = target.entry else { return Some(()) };
    let arguments: SmallVec<[u64; 8]> = call.arguments.iter().map(|&it| register(it)).collect();
    cx.library.natives.reach(native)?(&mut Touches { cx, log }, &arguments)
}
