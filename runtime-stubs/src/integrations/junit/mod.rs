//! The natives of the support classes that drive JUnit and TestNG, in `jdk.internal.heddle.junit`.

mod annotations;
mod children;
mod foreign;
mod inert;
mod repetitions;
mod set_ups;
mod testng;
mod time_limits;

use classfile::access::{PUBLIC, SUPER};
use classfile::assemble::ClassBuilder;
use classfile::code::CallKind;
use classfile::descriptor::BasicType;
use execution::{FoundTest, TestNote, checking, rules};
pub use set_ups::may_share_set_ups;
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap, Value, Vm};

use crate::models::swallowed;

/// The main class of a test suite.
pub const TEST_DRIVER: &str = "jdk.internal.heddle.junit.Tests";

/// The frameworks' own packages. Their bookkeeping between two of the user's methods is atomic.
pub const PACKAGES: &[&str] = &["org/junit/", "junit/", "org/testng/"];

const TESTS: &str = "jdk/internal/heddle/junit/Tests";

/// Whether the test with this unique id is declared in a class, or in one nested in it.
pub fn is_declared_in(id: &str, class: &str) -> bool {
    id.contains(&format!(":{class}]"))
}

/// The support classes are compiled without JUnit, so they cannot bear its annotations.
fn define_sample(cx: &mut Context, loader: Ref, module: Ref) -> Outcome<Ref> {
    let object = "java/lang/Object";
    let mut class = ClassBuilder::new("jdk/internal/heddle/Sample", object, PUBLIC | SUPER);
    class.method(PUBLIC, "<init>", "()V", |code| {
        code.load_argument(0).invoke(CallKind::Special, object, "<init>", "()V");
        code.return_value(BasicType::Void);
    });
    for (name, annotations) in [
        (
            "setUp",
            [
                "Lorg/junit/jupiter/api/BeforeEach;",
                "Lorg/junit/Before;",
                "Lorg/testng/annotations/BeforeMethod;",
            ],
        ),
        (
            "test",
            ["Lorg/junit/jupiter/api/Test;", "Lorg/junit/Test;", "Lorg/testng/annotations/Test;"],
        ),
        (
            "tearDown",
            [
                "Lorg/junit/jupiter/api/AfterEach;",
                "Lorg/junit/After;",
                "Lorg/testng/annotations/AfterMethod;",
            ],
        ),
    ] {
        class.annotated_method(PUBLIC, name, "()V", &annotations, |code| {
            code.return_value(BasicType::Void);
        });
    }
    let file = cx.parse_class(&class.finish())?;
    let class = cx.define_class(file, loader, module, None)?;
    Ok(cx.mirror(class))
}

fn run_in_regions(cx: &mut Context, frameworks: Ref, run: Ref) -> Outcome<()> {
    let method =
        cx.jdk_method(TESTS, "run", "(Ljava/util/List;Ljdk/internal/heddle/junit/Run;)V")?;
    Err(Trap::tail_call(method, &[frameworks, run].map(Value::to_register)).as_framework_regions())
}

fn note_test(
    cx: &mut Context,
    id: Ref,
    name: Ref,
    is_repeated: bool,
    is_ordered: bool,
    lists: Ref,
) -> Outcome<()> {
    let [path, tags, predecessors] = [0, 1, 2].map(|it| texts(cx, cx.raw_element(lists, it)));
    rules(cx).note_test(
        cx,
        TestNote::Found(FoundTest {
            id: cx.text(id),
            name: cx.text(name),
            is_repeated,
            is_ordered,
            path,
            tags,
            predecessors,
        }),
    );
    Ok(())
}

fn note_reached(cx: &mut Context, is_container: bool) -> Outcome<()> {
    rules(cx).note_test(cx, if is_container { TestNote::IsContainer } else { TestNote::Reached });
    if is_container { Err(checking(cx).halt(0)?) } else { Ok(()) }
}

fn texts(vm: &Vm, strings: Ref) -> Vec<String> {
    vm.raw_elements::<Ref>(strings).into_iter().map(|string| vm.text(string)).collect()
}

pub fn register(natives: &mut Natives) {
    let noting = |note: TestNote| {
        move |cx: &mut Context| {
            rules(cx).note_test(cx, note.clone());
            Ok(())
        }
    };
    natives
        .class(TESTS)
        .add("noteProblem", "(Ljava/lang/String;)V", |cx: &mut Context, description: Ref| {
            rules(cx).note_test(cx, TestNote::Problem(cx.text(description)));
            Ok(())
        })
        .add("defineSample", ANY_DESCRIPTOR, define_sample)
        .add("awaitRequest", ANY_DESCRIPTOR, |cx: &mut Context| checking(cx).await_request())
        .add("classesToList", ANY_DESCRIPTOR, |cx: &mut Context| Ok(checking(cx).classes_to_list()))
        .add("choosesChildren", "()Z", |cx: &mut Context| Ok(rules(cx).chooses_children()))
        .add("runInRegions", ANY_DESCRIPTOR, run_in_regions)
        .add("judgeUnreadFailures", "()V", swallowed::judge_after_test)
        .add("endTest", "()V", |cx: &mut Context| checking(cx).end_test());
    natives
        .class("jdk/internal/heddle/junit/Listing")
        .add("noteTest", ANY_DESCRIPTOR, note_test)
        .add("noteListed", "()V", noting(TestNote::Listed));
    let fail = ["jdk/internal/heddle/Threads", "fail", "(Ljava/lang/Throwable;)V"];
    natives
        .class("jdk/internal/heddle/junit/Run")
        .add("awaitChild", ANY_DESCRIPTOR, |cx: &mut Context, position: i32| {
            checking(cx).await_child(position as usize)
        })
        .add("isLastChild", "(I)Z", |cx: &mut Context, position: i32| {
            Ok(rules(cx).is_last_child(position as usize))
        })
        .add("noteReached", "(Z)V", note_reached)
        .add("noteSkipped", "()V", |cx: &mut Context| checking(cx).skip_test())
        .add("beginSharedTeardown", "()V", |cx: &mut Context| {
            checking(cx).begin_shared_teardown();
            Ok(())
        })
        .add("noteDisabled", "()V", noting(TestNote::Disabled))
        .add("notePassed", "()V", |cx: &mut Context| {
            checking(cx).require_end_of_set_up()?;
            rules(cx).note_test(cx, TestNote::Passed);
            Ok(())
        })
        .add("setOtherTestRunning", "(Z)V", |cx: &mut Context, it: bool| {
            checking(cx).set_other_test_running(it)
        })
        .forward("fail", ANY_DESCRIPTOR, fail);
    annotations::register(natives);
    children::register(natives);
    foreign::register(natives);
    repetitions::register(natives);
    set_ups::register(natives);
    testng::register(natives);
    time_limits::register(natives);
}
