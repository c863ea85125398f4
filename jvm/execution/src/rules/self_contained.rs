//! Tells from its code that a library's class initialiser does the same whenever it runs, and on
//! whichever thread, so that it may run before the search.
//!
//! Such code uses no static field but its own class's, no native and no lock, and every method that
//! it calls is known. So it can reach only the objects that it makes. That covers most enums,
//! constants and sentinels; it leaves out loggers, registries and cycles of initialisers.

use classfile::Constant;
use classfile::code::{Call, CallKind, Op};
use rustc_hash::FxHashSet;
use vm::{ClassRef, Context, MethodRef, Origin};

use super::Checking;

/// The scan gives up beyond this many methods.
const MAX_METHODS: usize = 200;

/// What an initialiser may use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scope {
    Library,
    /// The user's code too, and the constants of the JDK.
    Program,
}

impl Checking<'_> {
    pub(super) fn has_self_contained_initializer(&mut self, class: ClassRef) -> bool {
        self.stays_within(class, Scope::Library)
    }

    /// Whether it can neither read nor change what the rest of the program has written.
    pub(super) fn builds_only_its_own(&mut self, class: ClassRef) -> bool {
        self.stays_within(class, Scope::Program)
    }

    fn stays_within(&mut self, class: ClassRef, scope: Scope) -> bool {
        if let Some(&known) = self.rules.tables.self_contained.lock().get(&(class.id, scope)) {
            return known;
        }
        let found =
            Scan { cx: self.context(), class, scope, seen: FxHashSet::default() }.initializer();
        // The first answer stands, whichever worker gave it.
        *self.rules.tables.self_contained.lock().entry((class.id, scope)).or_insert(found.is_some())
    }
}

/// Each method gives `None` for what might depend on the rest of the program.
struct Scan<'a> {
    cx: Context<'a>,
    class: ClassRef,
    scope: Scope,
    seen: FxHashSet<u32>,
}

impl Scan<'_> {
    fn initializer(&mut self) -> Option<()> {
        let class = self.class;
        require(matches!(class.origin, Origin::ClassPath { .. }))?;
        let mut supertypes = class.superclass.iter().chain(&class.all_interfaces);
        require(supertypes.all(|supertype| !supertype.needs_initialization))?;
        self.method(class.methods().iter().find(|method| method.name == "<clinit>")?)
    }

    fn method(&mut self, method: MethodRef) -> Option<()> {
        let owner = method.class;
        let is_fixed = owner.name == "java/lang/Class" && method.name == "desiredAssertionStatus";
        if is_fixed || !self.seen.insert(method.id) {
            return Some(());
        }

        require(
            !self.cx.has_native(method)
                && (self.scope == Scope::Program || !owner.is_user_code)
                && self.seen.len() <= MAX_METHODS,
        )?;
        method.code()?.code.ops.iter().try_for_each(|op| self.op(owner, op))
    }

    fn op(&mut self, owner: ClassRef, op: &Op) -> Option<()> {
        match op {
            Op::GetStatic { index, .. } | Op::PutStatic { index, .. } => {
                let field = self.cx.resolve_field(owner, *index).ok()?;
                let is_of_jdk = field.is_constant && field.class.is_system;
                require(field.class == self.class || self.scope == Scope::Program && is_of_jdk)
            }
            // A mirror is the one older object with fields that change.
            Op::GetField { index, .. } | Op::PutField { index, .. } => {
                require(self.cx.resolve_field(owner, *index).ok()?.class.name != "java/lang/Class")
            }
            Op::LoadConstant { index, .. } => require(matches!(
                owner.constant(*index),
                Ok(Constant::String(_) | Constant::Class(_))
            )),
            Op::New { index, .. } => {
                let made = self.cx.resolve_class(owner, *index).ok()?;
                self.initializes(made)
            }
            Op::Invoke { call, .. } => self.call(owner, call),
            Op::MonitorEnter { .. } => None,
            _ => Some(()),
        }
    }

    fn call(&mut self, owner: ClassRef, call: &Call) -> Option<()> {
        require(call.kind != CallKind::Dynamic)?;
        let callee = self.cx.resolve_method(owner, call.index).ok()?;
        if callee.is_static() {
            self.initializes(callee.class)?;
        } else {
            require(callee.name == "<init>" || callee.is_never_overridden())?;
        }
        self.method(callee)
    }

    /// Whether one of the JDK's initialisers may run early is found out by running it.
    fn initializes(&self, class: ClassRef) -> Option<()> {
        require(class == self.class || class.is_system || !class.needs_initialization)
    }
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}
