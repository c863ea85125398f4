//! A call of a mock in a few atomic regions, where Mockito's own locks and volatile fields would
//! make dozens of transitions.
//!
//! The regions end where another thread could tell: a call gets its place in the order of all
//! calls, is recorded for `verify`, and is answered.

use vm::{Context, Operation, Outcome, Ref, Trap, TypedNative};

use super::mockito::ADVICE;
use crate::table::Model;
use crate::table::atomicity::Rule::{AfterSwitch, Atomic, Custom, NeverAtomic, OwnRegion};
use crate::table::atomicity::original_apart;
use crate::table::invalidation::Invalidation::CallIf;
use crate::table::methods::of;

pub static STUBBED_ALONE: Model = Model::new(
    "mock-calls",
    "No mock of Mockito's is stubbed or reset while another thread could be calling it.",
)
.rules(&[
    OwnRegion(of(ADVICE, "handle handleStatic")),
    // The mock of an interface or an abstract class comes here. It has moved between versions.
    OwnRegion(of("org/mockito/internal/creation/bytebuddy/MockMethodInterceptor", "doIntercept")),
    OwnRegion(of(
        "org/mockito/internal/creation/bytebuddy/access/MockMethodInterceptor",
        "doIntercept",
    )),
    Custom(of(CONTAINER, "setInvocationForPotentialStubbing"), || record.erase(), "after a switch"),
    AfterSwitch(of(CONTAINER, "findAnswerFor")),
    // These call real objects, which may be the JDK's and shared.
    NeverAtomic(of("org/mockito/internal/invocation/InterceptedInvocation", "callRealMethod")),
    NeverAtomic(of("org/mockito/internal/stubbing/defaultanswers/ForwardsInvocations", "answer")),
    Custom(
        of("org/mockito/internal/matchers/Equality", "areEqual"),
        || compare_arguments.erase(),
        "never atomically, except for strings and numbers",
    ),
])
.invalidated_by(&[
    CallIf(
        of(CONTAINER, "addAnswer setAnswersForStubbing clearInvocations"),
        has_other_threads,
        HAS_OTHER_THREADS,
    ),
    CallIf(
        of("org/mockito/internal/util/MockUtil", "resetMock"),
        has_other_threads,
        HAS_OTHER_THREADS,
    ),
]);

pub static GENERATED_CLASSES: Model =
    Model::new("generated-classes", "Nobody can tell which thread made the class for a mock.")
        .rules(&[Atomic(of(CLASS_CACHE, "mockClass mockClassStatic mockClassConstruction"))])
        .never_invalidated("Mockito keeps the class in a cache, and gives every thread the same.");

const CLASS_CACHE: &str = "org/mockito/internal/creation/bytebuddy/TypeCachingBytecodeGenerator";
const CONTAINER: &str = "org/mockito/internal/stubbing/InvocationContainerImpl";

const HAS_OTHER_THREADS: &str = "another thread is alive";

fn has_other_threads(cx: &mut Context, _arguments: &[u64]) -> bool {
    cx.live_threads().len() > 1
}

fn record(cx: &mut Context, container: Ref) -> Outcome<()> {
    cx.end_region();
    cx.synchronize(Operation::Visible)?;
    super::polling::note_call(cx, container);
    Err(Trap::original())
}

/// An argument may be a collection that another thread is changing.
fn compare_arguments(cx: &mut Context, wanted: Ref) -> Outcome<bool> {
    let is_value = wanted.is_null() || {
        let class = cx.class_of(wanted);
        class.name == "java/lang/String"
            || class.package() == "java/lang" && class.extends("java/lang/Number")
    };
    Err(if is_value { Trap::original() } else { original_apart(false) })
}
