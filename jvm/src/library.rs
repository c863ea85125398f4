//! What the VM needs beside the JDK's class files: natives, support classes and linkers.

use classfile::code::InstructionFilter;
use classfile::descriptor::{self, BasicType};
use rustc_hash::FxHashMap;

use crate::{ClassRef, Launch, MethodRef, Outcome, Value, Vm};

/// Everything that completes a JDK for the VM.
pub struct Library {
    pub natives: Natives,
    /// Support classes by internal name. They join `java.base`, may use private members of any
    /// class, and do not show in stack traces.
    pub classes: &'static [(&'static str, &'static [u8])],
    /// The beginnings of the internal names of classes whose code, like the JDK's, is part of its
    /// caller's step.
    pub framework_packages: Vec<&'static str>,
    /// Sees the bytecode of each class that is loaded or defined, before anything else does.
    pub instruction_filter: InstructionFilter,
    /// All but the JDK that a boot depends on while [`Vm::defers_launch`]. The upcall `applyLaunch`
    /// adds the rest afterwards. `None` if this launch cannot be deferred.
    pub boot_key: fn(&Launch) -> Option<String>,
    /// Links the `invokedynamic` at a pool index in the running method. The answer is kept for all
    /// executions, so it must not depend on the state, nor hold a [`crate::Ref`].
    pub link_call_site: fn(&mut Vm, MethodRef, u16) -> Outcome<Linked>,
    /// Links a signature-polymorphic method for a calling class and the descriptor that it uses.
    /// The same rule holds.
    pub link_polymorphic: fn(&mut Vm, ClassRef, MethodRef, &'static str) -> Outcome<Linked>,
    /// The register for a method type, method handle or dynamic constant at a pool index. It is
    /// asked at every use.
    pub load_constant: fn(&mut Vm, ClassRef, u16) -> Outcome<u64>,
    pub vocabulary: crate::Vocabulary,
    /// The roles of a method, by its class, name and descriptor. It is asked when the class is linked.
    pub roles: fn(&str, &str, &str) -> Roles,
}

/// A mark that the library puts on methods, to know their frames later. Its number is below 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Role(pub u8);

#[derive(Clone, Copy, Default)]
pub struct Roles(u32);

impl Roles {
    pub fn contains(self, role: Role) -> bool {
        self.0 & 1 << role.0 != 0
    }
}

impl FromIterator<Role> for Roles {
    fn from_iter<I: IntoIterator<Item = Role>>(roles: I) -> Self {
        Self(roles.into_iter().fold(0, |bits, role| bits | 1 << role.0))
    }
}

/// What a linked call site runs. It gets the site's arguments, the receiver first.
pub enum Linked {
    /// A static method, whose class is initialised first.
    Method(MethodRef),
    Native(Native),
}

/// A native over raw registers, one for each argument.
pub type Native = Box<dyn Fn(&mut Vm, &[u64]) -> Outcome<u64> + Send + Sync>;

/// Natives by class, name and descriptor.
///
/// One may also stand in front of a JDK method that has bytecode, and then decides whether to run
/// that with [`crate::Trap::original`]. It does not take the method's monitor.
#[derive(Default)]
pub struct Natives {
    classes: FxHashMap<&'static str, Vec<(&'static str, &'static str, Native)>>,
}

/// The natives of one class.
pub struct ClassNatives<'a> {
    class: &'static str,
    methods: &'a mut Vec<(&'static str, &'static str, Native)>,
}

/// A descriptor that stands for every descriptor which has no native of its own.
pub const ANY_DESCRIPTOR: &str = "*";

impl Natives {
    /// `class` is an internal name.
    pub fn class(&mut self, class: &'static str) -> ClassNatives<'_> {
        ClassNatives { class, methods: self.classes.entry(class).or_default() }
    }

    pub(crate) fn find(&self, class: &str, name: &str, descriptor: &str) -> Option<&Native> {
        let methods = self.classes.get(class)?;
        let with = |wanted| methods.iter().find(|method| method.0 == name && method.1 == wanted);
        with(descriptor).or_else(|| with(ANY_DESCRIPTOR)).map(|method| &method.2)
    }
}

impl ClassNatives<'_> {
    /// Adds a typed function. It takes the receiver, if any, then the arguments, and may leave out
    /// trailing ones.
    pub fn add<Signature>(
        &mut self,
        name: &'static str,
        descriptor: &'static str,
        function: impl TypedNative<Signature>,
    ) -> &mut Self {
        assert!(
            descriptor == ANY_DESCRIPTOR || fits(descriptor, function.signature()),
            "the native for {}.{name}{descriptor} has other types",
            self.class
        );
        self.add_raw(name, descriptor, function.erase())
    }

    /// Adds a native that does nothing, and returns zero, false or null.
    pub fn ignore(&mut self, name: &'static str, descriptor: &'static str) -> &mut Self {
        self.add_raw(name, descriptor, Box::new(|_, _| Ok(0)))
    }

    /// Makes a method call another with the same arguments, the receiver first. `target` is a
    /// class of the JDK or a support class, a name and a descriptor.
    pub fn forward(
        &mut self,
        name: &'static str,
        descriptor: &'static str,
        target: [&'static str; 3],
    ) -> &mut Self {
        let native = move |vm: &mut Vm, arguments: &[u64]| {
            let method = vm.jdk_method(target[0], target[1], target[2])?;
            vm.initialize(method.class)?;
            Err(crate::Trap::tail_call(method, arguments))
        };
        self.add_raw(name, descriptor, Box::new(native))
    }

    /// Has `guard` run first at each call of a method, or with [`ANY_DESCRIPTOR`] of each overload.
    /// The method's own native, if it has one, must have been added.
    pub fn guard(
        &mut self,
        name: &'static str,
        descriptor: &'static str,
        guard: impl Fn(&mut Vm, &[u64]) -> Outcome<()> + Copy + Send + Sync + 'static,
    ) {
        let original = || -> Native { Box::new(|_, _| Err(crate::Trap::original())) };
        let has = |wanted| self.methods.iter().any(|it| it.0 == name && it.1 == wanted);
        if !has(descriptor) {
            assert!(!has(ANY_DESCRIPTOR), "a guard hides the native of {}.{name}", self.class);
            self.add_raw(name, descriptor, original());
        }
        for method in self.methods.iter_mut() {
            if method.0 == name && [method.1, ANY_DESCRIPTOR].contains(&descriptor) {
                let native = std::mem::replace(&mut method.2, original());
                method.2 = Box::new(move |vm, arguments| {
                    guard(vm, arguments)?;
                    native(vm, arguments)
                });
            }
        }
    }

    pub fn add_raw(
        &mut self,
        name: &'static str,
        descriptor: &'static str,
        native: Native,
    ) -> &mut Self {
        assert!(
            !self.methods.iter().any(|method| method.0 == name && method.1 == descriptor),
            "two natives for {}.{name}{descriptor}",
            self.class
        );
        self.methods.push((name, descriptor, native));
        self
    }
}

/// Whether a function's types suit a static or an instance method with this descriptor.
fn fits(method: &str, (taken, result): (Vec<BasicType>, BasicType)) -> bool {
    let mut given = vec![BasicType::Reference];
    given.extend(descriptor::parameters(method).map(BasicType::of));
    result == BasicType::of(descriptor::return_type(method))
        && (given.starts_with(&taken) || given[1..].starts_with(&taken))
}

/// A function `(&mut Vm, A, B, ...) -> Outcome<R>` over [`Value`]s.
pub trait TypedNative<Signature> {
    fn signature(&self) -> (Vec<BasicType>, BasicType);
    fn erase(self) -> Native;
}

macro_rules! typed_natives {
    ($(($($argument:ident $position:literal)*))*) => {$(
        impl<Function, R: Value, $($argument: Value),*> TypedNative<(R, $($argument),*)> for Function
        where
            Function: Fn(&mut Vm, $($argument),*) -> Outcome<R> + Send + Sync + 'static,
        {
            fn signature(&self) -> (Vec<BasicType>, BasicType) {
                (vec![$($argument::TYPE),*], R::TYPE)
            }

            fn erase(self) -> Native {
                Box::new(move |vm, _registers| {
                    self(vm, $($argument::from_register(_registers[$position])),*)
                        .map(Value::to_register)
                })
            }
        }
    )*};
}

typed_natives! {
    ()
    (A 0)
    (A 0 B 1)
    (A 0 B 1 C 2)
    (A 0 B 1 C 2 D 3)
    (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9)
}
