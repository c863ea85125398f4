//! Calls of the access methods of `VarHandle`.
//!
//! `java.util.concurrent` runs on these, so the usual ones take one native and fill no cache.

use std::sync::{Arc, OnceLock};

use classfile::assemble::wrapper_class;
use classfile::code::CallKind;
use classfile::descriptor::{self, BasicType, class_name};
use vm::{ClassRef, Context, FieldRef, Linked, MethodRef, Outcome, Ref, Touches, Trap, Value};

use super::call_site::{OBJECT, generate_method, jdk_field};
use super::linker::PolymorphicCall;
use super::variable::{Variable, fits};
use crate::jdk::lang::AccessMode;

pub const VAR_HANDLE: &str = "java/lang/invoke/VarHandle";
/// How the names of the views of byte arrays and buffers begin.
const VIEWS: &str = "java/lang/invoke/VarHandleByteArrayAs";

pub fn link(
    cx: &mut Context,
    caller: ClassRef,
    method: MethodRef,
    descriptor: &'static str,
) -> Outcome<Linked> {
    let unknown = || Trap::unsupported(format!("the access mode {method:?}"));
    let returned = descriptor::return_type(descriptor);
    let site = Arc::new(Site {
        mode: AccessMode::named(method.name).ok_or_else(unknown)?,
        general: PolymorphicCall::new(cx, caller, method, descriptor)?,
        exact: jdk_field(cx, VAR_HANDLE, "exact")?,
        casts_result: BasicType::of(returned) == BasicType::Reference
            && class_name(returned) != OBJECT,
        plans: Plans::default(),
    });
    let same = Arc::clone(&site);
    Ok(Linked::Private(
        Box::new(move |cx, arguments| site.run(cx, arguments)),
        Box::new(move |touches, arguments| same.reach(touches, Ref::from_register(arguments[0]))),
    ))
}

struct Site {
    mode: AccessMode,
    general: PolymorphicCall,
    exact: FieldRef,
    casts_result: bool,
    plans: Plans,
}

/// How a site serves the handles of one class.
enum Plan {
    /// The method is the JDK's own for this access, which throws if an argument is bad.
    Direct(Variable, MethodRef),
    Call(MethodRef),
    /// The same for a view of a byte array, whose types are exactly the site's.
    View(MethodRef),
    /// A handle that initialises a class, and then acts as another.
    Lazy,
    General,
}

/// A list by handle class that is read without a lock. Nearly every site has one entry.
#[derive(Default)]
struct Plans(OnceLock<Box<(ClassRef, Plan, Plans)>>);

impl Site {
    fn run(&self, cx: &mut Context, arguments: &[u64]) -> Outcome<u64> {
        let handle = Ref::from_register(arguments[0]);
        let (class, is_exact) = (cx.class_of(handle), cx.raw_read(handle, self.exact) != 0);
        if is_exact && !class.name.starts_with(VIEWS) {
            return self.general.run(cx, arguments);
        }
        match self.plan_for(cx, class)? {
            Plan::View(method) => Err(Trap::tail_call(method, arguments)),
            _ if is_exact => self.general.run(cx, arguments),
            Plan::Direct(variable, checked) => match variable.locate(cx, arguments) {
                Some((place, values)) => self.access(cx, place, variable.basic_type, values),
                None => Err(Trap::tail_call(checked, arguments)),
            },
            Plan::Call(method) => Err(Trap::tail_call(method, arguments)),
            Plan::Lazy => {
                cx.initialize(cx.mirrored_class(cx.raw_get(handle, "refc")))?;
                let target = cx.raw_get::<Ref>(handle, "target").to_register();
                self.run(cx, &[&[target], &arguments[1..]].concat())
            }
            Plan::General => self.general.run(cx, arguments),
        }
    }

    /// For the views of byte arrays, through which the JDK's digests read and write.
    fn reach(&self, touches: &Touches, handle: Ref) -> Option<()> {
        let class = touches.class(handle)?;
        let mut plans = std::iter::successors(self.plans.0.get(), |it| it.2.0.get());
        plans.any(|it| it.0 == class && matches!(it.1, Plan::View(_))).then_some(())
    }

    #[inline]
    fn access(
        &self,
        cx: &mut Context,
        place: (Ref, i64),
        of: BasicType,
        values: &[u64],
    ) -> Outcome<u64> {
        if !self.casts_result {
            return self.mode.apply(cx, place, of, values);
        }
        let wanted = *self.general.signature.classes(cx)?.last().expect("there is a return type");
        let result = self.mode.apply(cx, place, of, values)?;
        if fits(cx, result, wanted) {
            return Ok(result);
        }
        let found = cx.class_of(Ref::from_register(result));
        let message = format!("Cannot cast {} to {}", found.java_name(), wanted.java_name());
        Err(Trap::raise("java/lang/ClassCastException", message))
    }

    #[inline]
    fn plan_for(&self, cx: &mut Context, handle: ClassRef) -> Outcome<&Plan> {
        let mut plans = &self.plans;
        loop {
            match plans.0.get().map(Box::as_ref) {
                Some((class, plan, _)) if *class == handle => return Ok(plan),
                Some((.., rest)) => plans = rest,
                None => {
                    let plan = self.make_plan(cx, handle)?;
                    plans.0.get_or_init(|| Box::new((handle, plan, Plans::default())));
                }
            }
        }
    }

    #[cold]
    fn make_plan(&self, cx: &mut Context, handle: ClassRef) -> Outcome<Plan> {
        if handle.name == "java/lang/invoke/LazyInitializingVarHandle" {
            return Ok(Plan::Lazy);
        }
        let variable = Variable::of(handle);
        let is_view = handle.name.starts_with(VIEWS);
        // These classes have a static method for each access mode that they support.
        let mut methods = handle.lineage().flat_map(|class| class.methods());
        let own = methods.find(|it| it.is_static() && it.name == self.general.method.name);
        let Some(own) = own.filter(|_| variable.is_some() || is_view) else {
            return Ok(Plan::General);
        };
        let rest = own.descriptor.strip_prefix("(Ljava/lang/invoke/VarHandle;Ljava/lang/Object;");
        if is_view
            && handle.name.ends_with("$ArrayHandle")
            && rest
                .is_some_and(|it| self.general.signature.descriptor.strip_prefix("([B") == Some(it))
        {
            return Ok(Plan::View(own));
        }
        Ok(match (Fit::between(self.general.signature.descriptor, own.descriptor), variable) {
            (Fit::Same, Some(variable)) => Plan::Direct(variable, own),
            (Fit::Same, None) => Plan::Call(own),
            (Fit::Convertible, _) => Plan::Call(self.adapter(cx, own)?),
            (Fit::Doubtful, _) => Plan::General,
        })
    }

    /// A method that converts the site's arguments to those of `own`, and makes the access anew.
    fn adapter(&self, cx: &mut Context, own: MethodRef) -> Outcome<MethodRef> {
        let (host, site) = (self.general.signature.host, self.general.signature.descriptor);
        let outer = format!("(L{VAR_HANDLE};{}", &site[1..]);
        let wanted: Vec<&str> = descriptor::parameters(own.descriptor).skip(1).collect();
        let (result, returned) =
            (descriptor::return_type(own.descriptor), descriptor::return_type(site));
        generate_method(cx, host, "Access", &outer, |code| {
            code.load_argument(0);
            for (position, (given, wanted)) in descriptor::parameters(site).zip(&wanted).enumerate()
            {
                code.load_argument(position + 1).convert_as_type(given, wanted);
            }
            let inner = format!("({}){result}", wanted.concat());
            code.invoke(CallKind::Virtual, VAR_HANDLE, own.name, &inner);
            code.convert_as_type(result, returned).return_value(BasicType::of(returned));
        })
    }
}

/// How the types of a call site suit those of a handle's class.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The same, but for the classes of references and a result that is dropped.
    Same,
    Convertible,
    /// Wrong, or right for some handles of the class only.
    Doubtful,
}

impl Fit {
    /// `own` takes the handle first, and `site` does not.
    fn between(site: &str, own: &str) -> Self {
        let (given, wanted) = (descriptor::parameters(site), descriptor::parameters(own).skip(1));
        if descriptor::parameters(site).count() + 1 != descriptor::parameters(own).count() {
            return Self::Doubtful;
        }
        let (result, returned) = (descriptor::return_type(own), descriptor::return_type(site));
        let result = match (BasicType::of(result), BasicType::of(returned)) {
            (from, to) if from == to || to == BasicType::Void => Self::Same,
            (BasicType::Void | BasicType::Reference, _) => Self::Doubtful,
            (from, BasicType::Reference) => Self::boxing(from, returned),
            (from, to) => Self::widening(from, to),
        };
        let argument = |(given, wanted)| match (BasicType::of(given), BasicType::of(wanted)) {
            (from, to) if from == to => Self::Same,
            (_, BasicType::Reference) => Self::Doubtful,
            (BasicType::Reference, to) => Self::boxing(to, given),
            (from, to) => Self::widening(from, to),
        };
        given.zip(wanted).map(argument).fold(result, Self::max)
    }

    fn boxing(primitive: BasicType, reference: &str) -> Self {
        let is_box = [OBJECT, wrapper_class(primitive)].contains(&class_name(reference));
        if is_box { Self::Convertible } else { Self::Doubtful }
    }

    /// JLS 5.1.2.
    fn widening(from: BasicType, to: BasicType) -> Self {
        use BasicType::*;
        match (from, to) {
            (Byte, Short)
            | (Byte | Short | Char, Int)
            | (Byte | Short | Char | Int, Long)
            | (Byte | Short | Char | Int | Long, Float)
            | (Byte | Short | Char | Int | Long | Float, Double) => Self::Convertible,
            _ => Self::Doubtful,
        }
    }
}
