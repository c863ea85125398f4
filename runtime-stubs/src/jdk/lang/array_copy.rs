//! `System.arraycopy`, and the comparison of arrays in bulk.

use execution::{checking, rules};
use vm::{
    ClassRef, Context, Mode, Natives, Order, Outcome, Ref, Touches, Trap, Value, Variable, Vm,
};

use super::COPIES;
use crate::models::program::ATOMIC_COPIES;

fn array_copy(
    cx: &mut Context,
    from: Ref,
    start: i32,
    to: Ref,
    at: i32,
    count: i32,
) -> Outcome<()> {
    let (source, destination) = components(cx, from.non_null()?, to.non_null()?)?;
    check_bounds(cx, [("source", from, start), ("destination", to, at)], count)?;
    checking(cx).announce_filling(to);
    // Only an access to one element can be stale.
    let may_be_stale = count == 1 && checking(cx).reorders_call();
    if may_be_stale && cx.is_shared(from) != cx.is_shared(to) {
        let element =
            |array, position| Variable::element(array, position as usize, source.basic_type);
        let value = cx.load(element(from, start), Order::Plain)?;
        if !source.is_primitive() && !fits(cx, Ref::from_register(value), destination) {
            return Err(element_mismatch(source, destination));
        }
        return cx.store(element(to, at), Order::Plain, value);
    }
    let is_divisible = count > 1 || may_be_stale;
    if is_divisible && (is_copied_by_element(cx, from) || is_copied_by_element(cx, to)) {
        let by_element = COPIES.method(cx, "copyElements")?;
        let [from, to] = [from, to].map(Value::to_register);
        let [start, at, count] = [start, at, count].map(Value::to_register);
        return Err(Trap::tail_call(by_element, &[from, start, to, at, count]));
    }
    let [start, at, count] = [start, at, count].map(|value| value as usize);
    cx.announce_elements(from, start..start + count, Mode::Read)?;
    let is_fit = |&position: &usize| fits(cx, cx.raw_element(from, position), destination);
    let fitting = match source.is_subtype_of(destination) {
        true => count,
        false => (start..start + count).take_while(is_fit).count(),
    };
    cx.announce_elements(to, at..at + fitting, Mode::Write)?;
    if fitting > 0 {
        cx.raw_copy_elements((from, start), (to, at), fitting);
    }
    if fitting < count { Err(element_mismatch(source, destination)) } else { Ok(()) }
}

fn reach_of_copy(touches: &mut Touches, arguments: &[u64]) -> Option<()> {
    let [from, to] = [0, 2].map(|position| Ref::from_register(arguments[position]));
    let [start, at, count] = [1, 3, 4].map(|position| i32::from_register(arguments[position]));
    let (source, destination) =
        (touches.elements(from, start, count)?, touches.elements(to, at, count)?);
    reach_of_source(touches, from)?;
    touches.read_bytes(from, source)?;
    touches.write_bytes(to, destination)
}

/// For an array that is copied, which must be done at once and unseen.
pub fn reach_of_source(touches: &mut Touches, array: Ref) -> Option<()> {
    if touches.is_shared(array) {
        touches.rely_on(|cx| ATOMIC_COPIES.would_hold(cx))?;
    }
    touches.unwatched(array)
}

/// Whether other threads may run between the elements of a copy to or from this array.
pub fn is_copied_by_element(cx: &mut Context, array: Ref) -> bool {
    rules(cx).is_searching(cx) && cx.is_shared(array) && !ATOMIC_COPIES.holds(cx)
}

fn fits(vm: &Vm, element: Ref, component: ClassRef) -> bool {
    element.is_null() || vm.is_instance(element, component)
}

fn components(vm: &Vm, from: Ref, to: Ref) -> Outcome<(ClassRef, ClassRef)> {
    let component = |role: &str, array: Ref| {
        let class = vm.class_of(array);
        class.component.ok_or_else(|| refusal(format!("{role} type {class:?} is not an array")))
    };
    let (source, destination) = (component("source", from)?, component("destination", to)?);
    if source.basic_type != destination.basic_type {
        let (from, to) = (kind(source), kind(destination));
        return Err(refusal(format!("type mismatch: can not copy {from}[] into {to}[]")));
    }
    Ok((source, destination))
}

fn check_bounds(vm: &Vm, ends: [(&str, Ref, i32); 2], count: i32) -> Outcome<()> {
    let describe = |array: Ref| {
        let component = vm.class_of(array).component.expect("it was checked to be an array");
        format!("{}[{}]", kind(component), vm.array_length(array))
    };
    let end = |start: i32| start as usize + count as usize;
    let problem = if let Some(&(role, array, start)) = ends.iter().find(|it| it.2 < 0) {
        format!("{role} index {start} out of bounds for {}", describe(array))
    } else if count < 0 {
        format!("length {count} is negative")
    } else if let Some(&(role, array, start)) =
        ends.iter().find(|it| end(it.2) > vm.array_length(it.1))
    {
        format!("last {role} index {} out of bounds for {}", end(start), describe(array))
    } else {
        return Ok(());
    };
    Err(Trap::raise("java/lang/ArrayIndexOutOfBoundsException", format!("arraycopy: {problem}")))
}

fn element_mismatch(source: ClassRef, destination: ClassRef) -> Trap {
    let (from, to) = (source.java_name(), destination.java_name());
    refusal(if destination.is_subtype_of(source) {
        format!(
            "element type mismatch: can not cast one of the elements of {from}[] \
             to the type of the destination array, {to}"
        )
    } else {
        format!("type mismatch: can not copy {from}[] into {to}[]")
    })
}

/// How HotSpot's messages name an array's elements.
fn kind(component: ClassRef) -> &'static str {
    if component.is_primitive() { component.name } else { "object array" }
}

fn refusal(problem: String) -> Trap {
    Trap::raise("java/lang/ArrayStoreException", format!("arraycopy: {problem}"))
}

/// Leaves all elements to the caller's own loop if they may be stale, since each has its own writes.
fn mismatch(cx: &mut Context, _: Ref, _: i64, _: Ref, _: i64, length: i32) -> Outcome<i32> {
    if checking(cx).reorders_call() { Ok(!length) } else { Err(Trap::original()) }
}

pub fn register(natives: &mut Natives) {
    natives
        .class("jdk/internal/util/ArraysSupport")
        .add("vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I", mismatch)
        .pure();
    natives
        .class("java/lang/System")
        .add("arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", array_copy)
        .reaching(reach_of_copy);
}
