//! Mockito's inline mock maker needs an agent that rewrites classes. Its subclass mock maker stands
//! in, and is made to behave like it. Where that cannot be done, the check is `unsupported`.

use classfile::access;
use execution::{Premise, checking};
use vm::{
    ANY_DESCRIPTOR, ClassRef, Context, Launch, Natives, Origin, Outcome, Ref, Role, Trap, Value, Vm,
};

use crate::table::methods::{Methods, all_of};
use crate::table::roles::MOCK_GENERATOR;

pub(super) const SUBCLASS_MAKER: &str =
    "org/mockito/internal/creation/bytebuddy/SubclassByteBuddyMockMaker";
const GENERATOR: &str = "org/mockito/internal/creation/bytebuddy/SubclassBytecodeGenerator";

pub const ROLES: &[(Role, Methods)] = &[(MOCK_GENERATOR, all_of(GENERATOR))];

/// A plugin that needs the agent, and the one that stands in for it.
struct Substitution {
    alias: &'static str,
    original: &'static str,
    substitute: &'static str,
}

const MAKER: Substitution = Substitution {
    alias: "mock-maker-inline",
    original: "org.mockito.internal.creation.bytebuddy.InlineByteBuddyMockMaker",
    substitute: "org.mockito.internal.creation.bytebuddy.ByteBuddyMockMaker",
};

const ACCESSOR: Substitution = Substitution {
    alias: "member-accessor-module",
    original: "org.mockito.internal.util.reflection.ModuleMemberAccessor",
    substitute: "org.mockito.internal.util.reflection.ReflectionMemberAccessor",
};

/// The final classes that the inline mock maker refuses too.
const UNMOCKABLE: [&str; 10] = [
    "Boolean",
    "Byte",
    "Character",
    "Class",
    "Double",
    "Float",
    "Integer",
    "Long",
    "Short",
    "String",
];

/// The methods of `MockUtil` that only the inline mock maker can serve.
const INLINE_ONLY: [(&str, &str); 3] = [
    ("createStaticMock", "Mockito's mocks of static methods"),
    ("createConstructionMock", "Mockito's mocks of constructors"),
    ("createSingletonMock", "Mockito's mocks of singletons"),
];

impl Substitution {
    /// The substitute's name, if `name` asks for the original.
    fn apply(vm: &mut Vm, name: Ref) -> Outcome<Ref> {
        let name = if name.is_null() { String::new() } else { vm.text(name) };
        let is_asked_for = |it: &&Self| [it.alias, it.original].contains(&name.as_str());
        let found =
            [&MAKER, &ACCESSOR].into_iter().find(is_asked_for).ok_or_else(Trap::original)?;
        let substitute = vm.literal(found.substitute);
        vm.table_put(found.alias, substitute);
        Ok(substitute)
    }

    /// Leaves the method to Mockito's own code if the project has chosen another plugin.
    fn require(&self, vm: &Vm) -> Outcome<()> {
        if vm.table_get(self.alias).is_null() { Err(Trap::original()) } else { Ok(()) }
    }
}

/// Whether a class of this name is a mock, or helps one. On HotSpot the mocked class would be
/// rewritten instead, so it may extend a final class and override final methods.
pub fn is_mock(name: &str) -> bool {
    name.contains("$MockitoMock$")
}

/// Whether Mockito or Byte Buddy has made a class of this name.
pub fn is_generated(name: &str) -> bool {
    is_mock(name) || name.contains("$ByteBuddy$")
}

pub fn is_on_class_path(launch: &Launch) -> bool {
    matches!(launch.class_path.find_class("org/mockito/Mockito"), Ok(Some(_)))
}

/// What `getClass` returns. The inline mock maker makes an instance of the mocked class itself,
/// unless that is abstract or more interfaces are asked for.
fn apparent_class(vm: &Vm, class: ClassRef) -> ClassRef {
    let is_plain_mock = matches!(class.origin, Origin::Defined)
        && is_mock(class.name)
        && matches!(class.interfaces[..], [only] if only.name.ends_with("/MockAccess"))
        && MAKER.require(vm).is_ok();
    class
        .superclass
        .filter(|it| is_plain_mock && it.access & access::ABSTRACT == 0)
        .unwrap_or(class)
}

fn get_class(cx: &mut Context, object: Ref) -> Outcome<Ref> {
    let class = apparent_class(cx, cx.class_of(object));
    Ok(cx.mirror(class))
}

/// Calls the receiver's method again, with other arguments.
fn call_again(vm: &Vm, name: &str, arguments: &[Ref]) -> Outcome<Ref> {
    let mut methods = vm.class_of(arguments[0]).lineage().flat_map(|class| class.methods());
    let method = methods.find(|method| method.name == name).expect("its native is running");
    Err(Trap::tail_call(method, &arguments.iter().map(|it| it.to_register()).collect::<Vec<_>>()))
}

fn create_plugin(cx: &mut Context, plugins: Ref, kind: Ref, name: Ref) -> Outcome<Ref> {
    let substitute = Substitution::apply(cx, name)?;
    call_again(cx, "create", &[plugins, kind, substitute])
}

fn mockability(cx: &mut Context, maker: Ref, mocked: Ref) -> Outcome<Ref> {
    // An extension may be what makes the mock, with no frame of the program's.
    checking(cx).rules.notes.premises.insert(Premise::Mocks);
    MAKER.require(cx)?;
    let class = cx.mirrored_class(mocked.non_null()?);
    let Some(file) = &class.file else { return Err(Trap::original()) };
    if file.permitted_subclasses().is_some() {
        return Err(Trap::unsupported(format!("a mock of the sealed type {class:?}")));
    }
    let foreign = class.lineage().filter(|it| it.is_user_code && !it.is_in_package_of(class));
    let visible = access::PUBLIC | access::PROTECTED | access::PRIVATE | access::STATIC;
    let mut methods = foreign.flat_map(|it| it.methods()).filter(|it| it.name != "<init>");
    if let Some(hidden) = methods.find(|method| method.access & (visible | access::SYNTHETIC) == 0)
    {
        let what =
            format!("a mock of {class:?}, which cannot override the package's own {hidden:?}");
        return Err(Trap::unsupported(what));
    }
    let is_refused =
        class.name.strip_prefix("java/lang/").is_some_and(|it| UNMOCKABLE.contains(&it));
    if class.access & access::FINAL == 0 || is_refused {
        return Err(Trap::original());
    }
    // A final class gets the answer for any other.
    let class = cx.program.core().object;
    let object = cx.mirror(class);
    call_again(cx, "isTypeMockable", &[maker, object])
}

fn generation_failed(cx: &mut Context, _maker: Ref, settings: Ref) -> Outcome<Ref> {
    MAKER.require(cx)?;
    let class = cx.mirrored_class(cx.raw_get(settings, "typeToMock"));
    Err(Trap::unsupported(format!("a mock of {class:?}, of which Mockito can make no subclass")))
}

/// What Byte Buddy is told of a member or class of `owner`: that a mock may override or extend it.
fn without_final(vm: &Vm, owner: ClassRef, modifiers: u16) -> Outcome<i32> {
    let is_hidden =
        modifiers & access::FINAL != 0 && owner.superclass.is_some() && is_generating(vm);
    if is_hidden { Ok((modifiers & !access::FINAL).into()) } else { Err(Trap::original()) }
}

fn is_generating(vm: &Vm) -> bool {
    vm.frames().any(|place| place.method.has_role(MOCK_GENERATOR))
}

fn class_modifiers(cx: &mut Context, description: Ref) -> Outcome<i32> {
    MAKER.require(cx)?;
    let class = cx.mirrored_class(cx.raw_get(description, "type"));
    without_final(cx, class, class.modifiers())
}

fn method_modifiers(cx: &mut Context, description: Ref) -> Outcome<i32> {
    MAKER.require(cx)?;
    let is_old = cx.class_of(description).field_named("executable").is_none();
    let method = cx.raw_get(description, if is_old { "method" } else { "executable" });
    let owner = cx.mirrored_class(cx.raw_get(method, "clazz"));
    without_final(cx, owner, cx.raw_get::<i32>(method, "modifiers") as u16)
}

/// `SynchronizationState.getRange`: the modifiers that the generator clears. An inline mock's
/// `synchronized` methods stay so.
fn cleared_modifiers(cx: &mut Context) -> Outcome<i32> {
    MAKER.require(cx)?;
    if is_generating(cx) { Ok(0) } else { Err(Trap::original()) }
}

/// With the agent, Mockito would open any module, as a spy on one of the JDK's classes needs.
fn may_set_accessible(cx: &mut Context, _member: Ref, caller: Ref) -> Outcome<bool> {
    let is_accessor = |it: ClassRef| it.name.ends_with("/ReflectionMemberAccessor");
    if caller.is_null() || !is_accessor(cx.mirrored_class(caller)) {
        return Err(Trap::original());
    }
    ACCESSOR.require(cx).map(|()| true)
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/Object").add("getClass", "()Ljava/lang/Class;", get_class);
    natives
        .class("org/mockito/internal/configuration/plugins/DefaultMockitoPlugins")
        .add("create", ANY_DESCRIPTOR, create_plugin)
        .add_raw(
            "getDefaultPluginClass",
            ANY_DESCRIPTOR,
            // It is static in some versions only.
            Box::new(|cx, arguments| {
                let name = Ref::from_register(arguments[arguments.len() - 1]);
                Substitution::apply(cx, name).map(Value::to_register)
            }),
        );
    natives.class(SUBCLASS_MAKER).add("isTypeMockable", ANY_DESCRIPTOR, mockability).add(
        "prettifyFailure",
        ANY_DESCRIPTOR,
        generation_failed,
    );
    for (name, what) in INLINE_ONLY {
        natives.class("org/mockito/internal/util/MockUtil").add(
            name,
            ANY_DESCRIPTOR,
            move |cx: &mut Context| MAKER.require(cx).and(Err::<Ref, _>(Trap::unsupported(what))),
        );
    }
    natives.class("net/bytebuddy/description/type/TypeDescription$ForLoadedType").add(
        "getModifiers",
        "()I",
        class_modifiers,
    );
    natives.class("net/bytebuddy/description/method/MethodDescription$ForLoadedMethod").add(
        "getModifiers",
        "()I",
        method_modifiers,
    );
    natives.class("net/bytebuddy/description/modifier/SynchronizationState").add(
        "getRange",
        "()I",
        cleared_modifiers,
    );
    natives.class("java/lang/reflect/AccessibleObject").add(
        "checkCanSetAccessible",
        "(Ljava/lang/Class;Ljava/lang/Class;Z)Z",
        may_set_accessible,
    );
}
