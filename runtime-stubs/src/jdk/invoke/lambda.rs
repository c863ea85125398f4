//! Lambdas and method references: what `LambdaMetafactory` would link.

use classfile::assemble::{ClassBuilder, CodeBuilder};
use classfile::code::CallKind;
use classfile::descriptor::{self, BasicType, class_name};
use classfile::{Constant, access};
use vm::{ClassRef, Context, Linked, MethodRef, Operation, Outcome, Touches, Value};

use super::call_site::{CallSite, OBJECT, kind};
use super::signature::is_fixed;

const SERIALIZABLE: &str = "java/io/Serializable";

pub fn link(cx: &mut Context, site: &CallSite) -> Outcome<Option<Linked>> {
    let Some(lambda) = Lambda::read(cx, site)? else { return Ok(None) };
    let (host, bytes) = (site.host, lambda.assemble());
    let first = cx.generate_class(host, &bytes)?;
    let varying: Vec<ClassRef> =
        first.interfaces.iter().copied().filter(|interface| !is_fixed(host, interface)).collect();
    let is_fixed = varying.is_empty();
    let reach = move |touches: &mut Touches, captured: &[u64]| {
        is_fixed.then(|| touches.initialize(first))??;
        if captured.is_empty() { touches.sole_instance(first) } else { Some(()) }
    };
    let make = move |cx: &mut Context, captured: &[u64]| {
        let mut class = first;
        for &interface in &varying {
            if cx.load_class(host, interface.name)? != interface {
                class = cx.generate_class(host, &bytes)?;
            }
        }
        cx.initialize(class)?;
        if captured.is_empty() {
            return Ok(cx.sole_instance(class).to_register());
        }
        let instance = cx.allocate(class);
        for (field, &value) in class.fields().iter().zip(captured) {
            cx.raw_write(instance, field, value);
        }
        if cx.running.watched_reads.all {
            cx.synchronize(Operation::Constructed(instance))?;
        }
        Ok(instance.to_register())
    };
    Ok(Some(Linked::Private(Box::new(make), Box::new(reach))))
}

struct Lambda<'a> {
    site: &'a CallSite,
    name: String,
    captured: Vec<&'static str>,
    /// The descriptor of the interface's method.
    erased: &'static str,
    /// The same with its type arguments filled in, which calls are checked against.
    instantiated: &'static str,
    target: Target,
    extras: Extras,
}

/// The method that a lambda calls.
struct Target {
    kind: u8,
    /// The class in which it is looked up.
    class: ClassRef,
    method: MethodRef,
    /// With the receiver, if there is one.
    parameters: Vec<String>,
    result: String,
}

/// What only `altMetafactory` can ask for.
#[derive(Default)]
struct Extras {
    is_serializable: bool,
    markers: Vec<&'static str>,
    bridges: Vec<&'static str>,
}

impl<'a> Lambda<'a> {
    fn read(cx: &mut Context, site: &'a CallSite) -> Outcome<Option<Self>> {
        use Constant::MethodType;
        let [MethodType(erased), handle, MethodType(instantiated), ref rest @ ..] =
            site.bootstrap.arguments[..]
        else {
            return Ok(None);
        };
        let interface = cx.load_type(site.host, descriptor::return_type(site.descriptor))?;
        let (Some(target), Some(mut extras)) =
            (Target::resolve(cx, site.host, handle)?, Extras::read(rest))
        else {
            return Ok(None);
        };
        let captured: Vec<_> = descriptor::parameters(site.descriptor).collect();
        let mut descriptors = [erased, instantiated].into_iter().chain(extras.bridges.clone());
        let fits = descriptors.all(|it| {
            captured.len() + descriptor::parameters(it).count() == target.parameters.len()
        });
        if !fits || !interface.is_interface() {
            return Ok(None);
        }
        if extras.is_serializable && !interface.is_subtype_of(cx.jdk_class(SERIALIZABLE)?) {
            extras.markers.push(SERIALIZABLE);
        }
        let name = format!("{}$$Lambda${}", site.host.name, site.number);
        Ok(Some(Self { site, name, captured, erased, instantiated, target, extras }))
    }

    fn interface(&self) -> &'static str {
        class_name(descriptor::return_type(self.site.descriptor))
    }

    fn assemble(&self) -> Vec<u8> {
        let flags = access::FINAL | access::SUPER | access::SYNTHETIC;
        let mut class = ClassBuilder::new(&self.name, OBJECT, flags);
        for interface in distinct(self.interface(), &self.extras.markers) {
            class.interface(interface);
        }
        for (position, captured) in self.captured.iter().enumerate() {
            class.field(access::PRIVATE | access::FINAL, &field_name(position), captured);
        }
        let constructor = format!("({})V", self.captured.concat());
        class.method(access::PRIVATE, "<init>", &constructor, |code| self.construct(code));
        for descriptor in distinct(self.erased, &self.extras.bridges) {
            let name = self.site.name;
            class.method(access::PUBLIC, name, descriptor, |code| self.forward(code, descriptor));
        }
        if self.extras.is_serializable {
            let flags = access::PRIVATE | access::FINAL;
            class.method(flags, "writeReplace", "()Ljava/lang/Object;", |it| self.serialize(it));
        }
        class.finish()
    }

    /// Only reflection calls the constructor; the call site fills in the fields itself.
    fn construct(&self, code: &mut CodeBuilder) {
        for (position, captured) in self.captured.iter().enumerate() {
            code.load_argument(0).load_argument(position + 1);
            code.put_field(&self.name, &field_name(position), captured);
        }
        code.return_value(BasicType::Void);
    }

    fn forward(&self, code: &mut CodeBuilder, descriptor: &str) {
        let Target { kind, class, method, ref parameters, ref result } = self.target;
        if kind == kind::NEW_INVOKE_SPECIAL {
            code.new_object(class.name).dup();
        }
        for position in 0..self.captured.len() {
            self.load_captured(code, position);
        }
        let given =
            descriptor::parameters(descriptor).zip(descriptor::parameters(self.instantiated));
        let wanted = &parameters[self.captured.len()..];
        for (position, ((erased, instantiated), wanted)) in given.zip(wanted).enumerate() {
            code.load_argument(position + 1).convert(erased, instantiated);
            // The instantiated type is a subtype of what the target takes.
            if [instantiated, wanted].map(BasicType::of) != [BasicType::Reference; 2] {
                code.convert(instantiated, wanted);
            }
        }
        let call = match kind {
            kind::INVOKE_STATIC => CallKind::Static,
            kind::INVOKE_VIRTUAL => CallKind::Virtual,
            kind::INVOKE_INTERFACE => CallKind::Interface,
            _ => CallKind::Special,
        };
        let returned = descriptor::return_type(descriptor);
        code.invoke_on(call, class.name, method.name, method.descriptor, class.is_interface());
        code.convert(result, returned).return_value(BasicType::of(returned));
    }

    fn serialize(&self, code: &mut CodeBuilder) {
        const SERIALIZED: &str = "java/lang/invoke/SerializedLambda";
        const CONSTRUCTOR: &str = "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;\
            Ljava/lang/String;ILjava/lang/String;Ljava/lang/String;Ljava/lang/String;\
            Ljava/lang/String;[Ljava/lang/Object;)V";
        let method = self.target.method;
        // As `MethodHandleInfo` tells it, which is what `$deserializeLambda$` expects.
        let kind = match self.target.kind {
            kind::INVOKE_INTERFACE if !method.class.is_interface() => kind::INVOKE_VIRTUAL,
            kind => kind,
        };
        let is_inherited_default = kind == kind::INVOKE_VIRTUAL && method.class.is_interface();
        let declaring = if is_inherited_default { self.target.class } else { method.class };
        code.new_object(SERIALIZED).dup().push_class(self.site.host.name);
        code.push_string(self.interface()).push_string(self.site.name).push_string(self.erased);
        code.push_int(kind.into()).push_string(declaring.name).push_string(method.name);
        code.push_string(method.descriptor).push_string(self.instantiated);
        let element = BasicType::Reference;
        code.push_int(self.captured.len() as i32).new_array(element.descriptor());
        for (position, captured) in self.captured.iter().enumerate() {
            self.load_captured(code.dup().push_int(position as i32), position);
            code.convert(captured, element.descriptor()).array_store(element);
        }
        code.invoke(CallKind::Special, SERIALIZED, "<init>", CONSTRUCTOR).return_value(element);
    }

    fn load_captured(&self, code: &mut CodeBuilder, position: usize) {
        code.load_argument(0).get_field(&self.name, &field_name(position), self.captured[position]);
    }
}

impl Target {
    fn resolve(cx: &mut Context, host: ClassRef, handle: Constant) -> Outcome<Option<Self>> {
        let Constant::MethodHandle { kind: kind @ kind::INVOKE_VIRTUAL.., index, member, .. } =
            handle
        else {
            return Ok(None);
        };
        let method = cx.resolve_method(host, index)?;
        let named = cx.resolve_class(host, member.class_index)?;
        if method.is_static() != (kind == kind::INVOKE_STATIC) || method.is_signature_polymorphic()
        {
            return Ok(None);
        }
        // A call of a superclass's method starts at the direct superclass.
        let is_super_call = kind == kind::INVOKE_SPECIAL && named != host && !named.is_interface();
        let class = host.superclass.filter(|_| is_super_call).unwrap_or(named);
        let has_receiver = !matches!(kind, kind::INVOKE_STATIC | kind::NEW_INVOKE_SPECIAL);
        let receiver = has_receiver.then(|| class.descriptor());
        let declared = descriptor::parameters(method.descriptor).map(str::to_owned);
        let parameters = receiver.into_iter().chain(declared).collect();
        let result = match kind {
            kind::NEW_INVOKE_SPECIAL => class.descriptor(),
            _ => descriptor::return_type(method.descriptor).to_owned(),
        };
        Ok(Some(Self { kind, class, method, parameters, result }))
    }
}

impl Extras {
    fn read(arguments: &[Constant]) -> Option<Self> {
        const FLAG_SERIALIZABLE: i32 = 1;
        const FLAG_MARKERS: i32 = 2;
        const FLAG_BRIDGES: i32 = 4;
        let &[Constant::Integer(flags), ref rest @ ..] = arguments else {
            return arguments.is_empty().then(Self::default);
        };
        let mut rest = rest.iter().copied();
        let mut list = |flag: i32| -> Option<Vec<&'static str>> {
            if flags & flag == 0 {
                return Some(Vec::new());
            }
            let Constant::Integer(count) = rest.next()? else { return None };
            let entry = |_| match (flag, rest.next()?) {
                (FLAG_MARKERS, Constant::Class(text))
                | (FLAG_BRIDGES, Constant::MethodType(text)) => Some(text),
                _ => None,
            };
            (0..count).map(entry).collect()
        };
        let is_serializable = flags & FLAG_SERIALIZABLE != 0;
        Some(Self { is_serializable, markers: list(FLAG_MARKERS)?, bridges: list(FLAG_BRIDGES)? })
    }
}

fn field_name(position: usize) -> String {
    format!("arg${}", position + 1)
}

fn distinct<'a>(first: &'a str, others: &[&'a str]) -> Vec<&'a str> {
    let mut all = vec![first];
    for other in others {
        if !all.contains(other) {
            all.push(other);
        }
    }
    all
}
