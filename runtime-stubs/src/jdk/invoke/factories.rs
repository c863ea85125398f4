//! The methods that make method types and handles, each of which is atomic.
//!
//! They share nothing but caches whose content no caller can tell apart, so their interleavings
//! would add states and no behaviour.

use vm::{ANY_DESCRIPTOR, Natives, Trap};

/// Class names, each with the names of methods.
const FACTORIES: [(&str, &str); 6] = [
    ("java/lang/invoke/MethodType", "makeImpl"),
    ("java/lang/invoke/LambdaForm", "prepare compileToBytecode"),
    (
        "java/lang/invoke/VarHandle",
        "accessModeType isAccessModeSupported toMethodHandle getMethodHandle",
    ),
    ("java/lang/invoke/MethodHandle", "asType asSpreader asCollector asVarargsCollector bindTo"),
    (
        "java/lang/invoke/MethodHandles$Lookup",
        "findStatic findVirtual findConstructor findSpecial findGetter findSetter findStaticGetter \
         findStaticSetter findVarHandle findStaticVarHandle bind unreflect unreflectSpecial \
         unreflectConstructor unreflectGetter unreflectSetter unreflectVarHandle revealDirect",
    ),
    (
        "java/lang/invoke/MethodHandles",
        "arrayConstructor arrayLength arrayElementGetter arrayElementSetter arrayElementVarHandle \
         byteArrayViewVarHandle byteBufferViewVarHandle spreadInvoker exactInvoker invoker \
         varHandleExactInvoker varHandleInvoker explicitCastArguments permuteArguments constant \
         identity zero empty insertArguments dropArguments dropArgumentsToMatch dropReturn \
         filterArguments collectArguments filterReturnValue foldArguments guardWithTest \
         catchException throwException loop whileLoop doWhileLoop countedLoop iteratedLoop \
         tryFinally tableSwitch",
    ),
];

pub fn register(natives: &mut Natives) {
    for (class, names) in FACTORIES {
        let mut class = natives.class(class);
        for name in names.split(' ') {
            class.add_raw(
                name,
                ANY_DESCRIPTOR,
                Box::new(|_, _| Err(Trap::original().atomically())),
            );
        }
    }
}
