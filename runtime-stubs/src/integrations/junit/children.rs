//! Lets a run choose among the tests of a class after the platform has prepared them all.

use execution::rules;
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap, Value};

const CHILDREN: &str = "jdk/internal/heddle/junit/JupiterChildren";
const INVOKE_ALL: &str = "(Ljava/util/List;)V";
const CHOOSING_LIST: &str = "jdk/internal/heddle/junit/JupiterChildren$ChoosingList";

fn invoke_all(cx: &mut Context, executor: Ref, tasks: Ref) -> Outcome<()> {
    if !rules(cx).chooses_children() || cx.class_of(tasks.non_null()?).name == CHOOSING_LIST {
        return Err(Trap::original());
    }
    let method =
        cx.jdk_method(CHILDREN, "invokeChosen", "(Ljava/lang/Object;Ljava/util/List;)V")?;
    Err(Trap::tail_call(method, &[executor, tasks].map(Value::to_register)))
}

fn descriptor_of(cx: &mut Context, task: Ref) -> Outcome<Ref> {
    let field = cx.class_of(task.non_null()?).field_named("testDescriptor");
    let field = field.ok_or_else(|| Trap::unsupported("this version of JUnit's NodeTestTask"))?;
    Ok(cx.raw_get(task, field.name))
}

pub fn register(natives: &mut Natives) {
    natives
        .class("org/junit/platform/engine/support/hierarchical/SameThreadHierarchicalTestExecutorService")
        .add("invokeAll", INVOKE_ALL, invoke_all);
    natives.class(CHILDREN).add("descriptorOf", ANY_DESCRIPTOR, descriptor_of);
}
