//! Calls a model's method in place of its target's.

use classfile::code::CallKind;
use classfile::descriptor::BasicType;
use execution::{Premise, checking};
use vm::{
    ANY_DESCRIPTOR, ClassRef, Context, LoaderId, MethodRef, Native, Natives, Operation, Outcome,
    Ref, SiteName, Trap, Value, Vm,
};

use super::discovery::Replacement;
use crate::TEST_DRIVER;
use crate::jdk::invoke::generate_method;
use crate::table::receiver;

const COMPANIONS: &str = "jdk/internal/heddle/Companions";
const OBJECT: &str = "Ljava/lang/Object;";

pub fn native(replacement: &'static Replacement, method: MethodRef) -> Native {
    let stand_in = replacement.stand_in_for(method);
    Box::new(move |cx, arguments| {
        if !has_program_begun(cx) {
            return cx.call_own_native(method, arguments);
        }
        let model = cx.program.find(LoaderId::APPLICATION, replacement.model)?;
        let model = model.expect("it was found on the class path");
        let stand_in = stand_in.map(|it| &model.methods()[it.slot]);
        if stand_in == Some(cx.top().body.method) {
            return cx.call_own_native(method, arguments);
        }
        cx.initialize(model)?;
        let premise = Premise::Model { model: replacement.model, target: replacement.target };
        checking(cx).rules.notes.premises.insert(premise);
        let mut passed = arguments.to_vec();
        // A constructor makes the companion while no other thread can have the object.
        if !method.is_static() && replacement.has_companions() {
            let companion = companion_of(cx, model, method.class, receiver(arguments))?;
            if stand_in.is_some_and(|it| !it.is_static()) {
                passed[0] = companion.to_register();
            }
        }
        match stand_in {
            Some(stand_in) => Err(Trap::tail_call(stand_in, &passed)),
            None => cx.call_own_native(method, arguments),
        }
    })
}

/// The boot, and a suite's warming up of its framework, run none of the user's code.
fn has_program_begun(vm: &Vm) -> bool {
    vm.is_booted() && (vm.launch().main_class != TEST_DRIVER || vm.has_branched())
}

/// Under it is an array of each object that has a companion, followed by that.
fn companions_key(model: ClassRef) -> String {
    format!("companions {}", model.name)
}

fn pairs(vm: &Vm, model: ClassRef) -> Vec<Ref> {
    vm.table_list(&companions_key(model))
}

fn find_companion(vm: &Vm, model: ClassRef, object: Ref) -> Option<Ref> {
    pairs(vm, model).chunks_exact(2).find(|pair| pair[0] == object).map(|pair| pair[1])
}

fn companion_of(cx: &mut Context, model: ClassRef, target: ClassRef, object: Ref) -> Outcome<Ref> {
    if let Some(companion) = find_companion(cx, model, object) {
        return Ok(companion);
    }
    let descriptors = [format!("({})V", target.descriptor()), "()V".to_owned()];
    let constructor = descriptors.iter().find_map(|it| model.declared_method("<init>", it));
    let Some(constructor) = constructor else {
        return Err(checking(cx).misuse(format!(
            "the model {model:?} needs a constructor that takes nothing, or only the {target:?}; \
             a nested model must be static"
        )));
    };
    // No method has this number.
    let name = format!("{}${}", SiteName::WRAPPER, u32::MAX);
    let make = generate_method(cx, model, &name, &format!("({OBJECT})V"), |code| {
        code.load_argument(0).new_object(model.name).dup();
        if constructor.descriptor != "()V" {
            code.load_argument(0);
        }
        code.invoke(CallKind::Special, model.name, "<init>", constructor.descriptor);
        code.invoke(CallKind::Static, COMPANIONS, "link", &format!("({OBJECT}{OBJECT})V"));
        code.return_value(BasicType::Void);
    })?;
    Err(Trap::call_and_retry(make, &[object.to_register()]))
}

fn link(cx: &mut Context, object: Ref, companion: Ref) -> Outcome<()> {
    cx.synchronize(Operation::Visible)?;
    let model = cx.class_of(companion);
    if find_companion(cx, model, object).is_none() {
        let grown = [pairs(cx, model), vec![object, companion]].concat();
        cx.table_put_list(&companions_key(model), &grown);
    }
    Ok(())
}

pub fn register(natives: &mut Natives) {
    natives.class(COMPANIONS).add("link", ANY_DESCRIPTOR, link);
}
