//! The natives of the support classes that drive JUnit, in `jdk.internal.heddle.junit`.

mod annotations;
mod foreign;
mod time_limits;

use classfile::access::{PUBLIC, SUPER};
use classfile::assemble::ClassBuilder;
use classfile::code::CallKind;
use classfile::descriptor::BasicType;
use jvm::{ANY_DESCRIPTOR, FoundTest, Natives, Outcome, Ref, TestNote, Trap, Value, Vm};

/// The main class of a test suite.
pub const TEST_DRIVER: &str = "jdk.internal.heddle.junit.Tests";

/// JUnit's own packages. Its bookkeeping between two of the user's methods is atomic.
pub const PACKAGES: &[&str] = &["org/junit/", "junit/"];

const TESTS: &str = "jdk/internal/heddle/junit/Tests";

/// The support classes are compiled without JUnit, so they cannot bear its annotations.
fn define_sample(vm: &mut Vm, loader: Ref, module: Ref) -> Outcome<Ref> {
    let object = "java/lang/Object";
    let mut class = ClassBuilder::new("jdk/internal/heddle/Sample", object, PUBLIC | SUPER);
    class.method(PUBLIC, "<init>", "()V", |code| {
        code.load_argument(0).invoke(CallKind::Special, object, "<init>", "()V");
        code.return_value(BasicType::Void);
    });
    for (name, annotations) in [
        ("setUp", ["Lorg/junit/jupiter/api/BeforeEach;", "Lorg/junit/Before;"]),
        ("test", ["Lorg/junit/jupiter/api/Test;", "Lorg/junit/Test;"]),
        ("tearDown", ["Lorg/junit/jupiter/api/AfterEach;", "Lorg/junit/After;"]),
    ] {
        class.annotated_method(PUBLIC, name, "()V", &annotations, |code| {
            code.return_value(BasicType::Void);
        });
    }
    let file = vm.parse_class(&class.finish())?;
    let class = vm.define_class(file, loader, module, None)?;
    Ok(vm.mirror(class))
}

fn run_in_steps(vm: &mut Vm, frameworks: Ref, run: Ref) -> Outcome<()> {
    let method =
        vm.jdk_method(TESTS, "run", "(Ljava/util/List;Ljdk/internal/heddle/junit/Run;)V")?;
    Err(Trap::tail_call(method, &[frameworks, run].map(Value::to_register)).as_steps_of_framework())
}

fn note_test(
    vm: &mut Vm,
    id: Ref,
    name: Ref,
    is_repeated: bool,
    is_ordered: bool,
    tags: Ref,
    predecessors: Ref,
) -> Outcome<()> {
    vm.note_test(TestNote::Found(FoundTest {
        id: vm.text(id),
        name: vm.text(name),
        is_repeated,
        is_ordered,
        tags: texts(vm, tags),
        predecessors: texts(vm, predecessors),
    }));
    Ok(())
}

fn note_reached(vm: &mut Vm, is_container: bool) -> Outcome<()> {
    vm.note_test(if is_container { TestNote::IsContainer } else { TestNote::Reached });
    if is_container { Err(vm.halt(0)?) } else { Ok(()) }
}

fn texts(vm: &Vm, strings: Ref) -> Vec<String> {
    vm.elements::<Ref>(strings).into_iter().map(|string| vm.text(string)).collect()
}

pub fn register(natives: &mut Natives) {
    let noting = |note: TestNote| {
        move |vm: &mut Vm| {
            vm.note_test(note.clone());
            Ok(())
        }
    };
    natives
        .class(TESTS)
        .add("noteProblem", "(Ljava/lang/String;)V", |vm: &mut Vm, description: Ref| {
            vm.note_test(TestNote::Problem(vm.text(description)));
            Ok(())
        })
        .add("defineSample", ANY_DESCRIPTOR, define_sample)
        .add("awaitErrand", ANY_DESCRIPTOR, Vm::await_errand)
        .add("classesToList", ANY_DESCRIPTOR, |vm: &mut Vm| Ok(vm.classes_to_list()))
        .add("runInSteps", ANY_DESCRIPTOR, run_in_steps)
        .add("endTest", "()V", Vm::end_test);
    natives
        .class("jdk/internal/heddle/junit/Listing")
        .add("noteTest", ANY_DESCRIPTOR, note_test)
        .add("noteListed", "()V", noting(TestNote::Listed));
    let fail = ["jdk/internal/heddle/Threads", "fail", "(Ljava/lang/Throwable;)V"];
    natives
        .class("jdk/internal/heddle/junit/Run")
        .add("noteReached", "(Z)V", note_reached)
        .add("noteSkipped", "()V", Vm::skip_test)
        .add("notePassed", "()V", noting(TestNote::Passed))
        .add("setOtherTestRunning", "(Z)V", Vm::set_other_test_running)
        .forward("fail", ANY_DESCRIPTOR, fail);
    annotations::register(natives);
    foreign::register(natives);
    time_limits::register(natives);
}
