//! The table of natives.

use std::sync::OnceLock;

use classfile::descriptor::{self, BasicType};
use rustc_hash::FxHashMap;

use super::Context;
use crate::class::{MethodRef, NativeId};
use crate::interpreter::{Reach, Touches};
use crate::trap::{Outcome, Trap};
use crate::value::Value;

/// A native over raw registers, one for each argument.
pub type Native = Box<dyn Fn(&mut Context, &[u64]) -> Outcome<u64> + Send + Sync>;

/// Natives by class, name and descriptor.
///
/// One may also stand in front of a JDK method that has bytecode, and then decides whether to run
/// that with [`crate::Trap::original`]. It does not take the method's monitor.
#[derive(Default)]
pub struct Natives {
    classes: FxHashMap<&'static str, Vec<(&'static str, &'static str, NativeId)>>,
    /// Linking a call site may add one at any time.
    all: boxcar::Vec<Registered>,
}

type Registered = (Native, OnceLock<Reach>);

/// The natives of one class.
pub struct ClassNatives<'a> {
    class: &'static str,
    methods: &'a mut Vec<(&'static str, &'static str, NativeId)>,
    all: &'a boxcar::Vec<Registered>,
}

/// A descriptor that stands for every descriptor which has no native of its own.
pub const ANY_DESCRIPTOR: &str = "*";

impl Natives {
    /// `class` is an internal name.
    pub fn class(&mut self, class: &'static str) -> ClassNatives<'_> {
        ClassNatives { class, methods: self.classes.entry(class).or_default(), all: &self.all }
    }

    pub(crate) fn find(&self, method: MethodRef) -> Option<NativeId> {
        let methods = self.classes.get(method.class.name)?;
        let with = |wanted| methods.iter().find(|it| it.0 == method.name && it.1 == wanted);
        with(method.descriptor).or_else(|| with(ANY_DESCRIPTOR)).map(|it| it.2)
    }

    /// Keeps a native that no name leads to.
    pub(crate) fn keep(&self, native: Native, reach: Option<Reach>) -> NativeId {
        NativeId(self.all.push((native, reach.map_or_else(OnceLock::new, OnceLock::from))) as u32)
    }

    #[inline]
    pub(crate) fn get(&self, id: NativeId) -> &Native {
        &self.all[id.0 as usize].0
    }

    pub(crate) fn reach(&self, id: NativeId) -> Option<&Reach> {
        self.all[id.0 as usize].1.get()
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

    /// Gives the native that was added last its [`Reach`]. A guard in front of it has none.
    pub fn reaching(
        &mut self,
        reach: impl Fn(&mut Touches, &[u64]) -> Option<()> + Send + Sync + 'static,
    ) -> &mut Self {
        let &(name, _, id) = self.methods.last().expect("a native has been added");
        let is_first = self.all[id.0 as usize].1.set(Box::new(reach)).is_ok();
        assert!(is_first, "two reaches for {}.{name}", self.class);
        self
    }

    /// The same for one that depends on its arguments alone.
    pub fn pure(&mut self) -> &mut Self {
        self.reaching(|_, _| Some(()))
    }

    /// Adds a native that does nothing, and returns zero, false or null.
    pub fn ignore(&mut self, name: &'static str, descriptor: &'static str) -> &mut Self {
        self.add_raw(name, descriptor, Box::new(|_, _| Ok(0))).pure()
    }

    /// Makes a method call another with the same arguments, the receiver first. `target` is a
    /// class of the JDK or a support class, a name and a descriptor.
    pub fn forward(
        &mut self,
        name: &'static str,
        descriptor: &'static str,
        target: [&'static str; 3],
    ) -> &mut Self {
        let native = move |cx: &mut Context, arguments: &[u64]| {
            let method = cx.jdk_method(target[0], target[1], target[2])?;
            cx.initialize(method.class)?;
            Err(Trap::tail_call(method, arguments))
        };
        self.add_raw(name, descriptor, Box::new(native))
    }

    /// Has `guard` run first at each call of a method, or with [`ANY_DESCRIPTOR`] of each overload.
    /// The method's own native, if it has one, must have been added.
    pub fn guard(
        &mut self,
        name: &'static str,
        descriptor: &'static str,
        guard: impl Fn(&mut Context, &[u64]) -> Outcome<()> + Copy + Send + Sync + 'static,
    ) {
        let has = |wanted| self.methods.iter().any(|it| it.0 == name && it.1 == wanted);
        if !has(descriptor) {
            assert!(!has(ANY_DESCRIPTOR), "a guard hides the native of {}.{name}", self.class);
            self.add_raw(name, descriptor, Box::new(|_, _| Err(Trap::original())));
        }
        for method in self.methods.iter_mut() {
            if method.0 == name && [method.1, ANY_DESCRIPTOR].contains(&descriptor) {
                let guarded = method.2;
                let native: Native = Box::new(move |cx, arguments| {
                    guard(cx, arguments)?;
                    cx.library.natives.get(guarded)(cx, arguments)
                });
                method.2 = NativeId(self.all.push((native, OnceLock::new())) as u32);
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
        self.methods.push((
            name,
            descriptor,
            NativeId(self.all.push((native, OnceLock::new())) as u32),
        ));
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

/// A function `(&mut Context, A, B, ...) -> Outcome<R>` over [`Value`]s.
pub trait TypedNative<Signature> {
    fn signature(&self) -> (Vec<BasicType>, BasicType);
    fn erase(self) -> Native;
}

macro_rules! typed_natives {
    ($(($($argument:ident $position:literal)*))*) => {$(
        impl<Function, R: Value, $($argument: Value),*> TypedNative<(R, $($argument),*)> for Function
        where
            Function: Fn(&mut Context, $($argument),*) -> Outcome<R> + Send + Sync + 'static,
        {
            fn signature(&self) -> (Vec<BasicType>, BasicType) {
                (vec![$($argument::TYPE),*], R::TYPE)
            }

            fn erase(self) -> Native {
                Box::new(move |cx, _registers| {
                    self(cx, $($argument::from_register(_registers[$position])),*)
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
