//! Members as HotSpot's linkage errors name them. Users search the web for these messages.

use classfile::descriptor::{self, BasicType};

/// Such as `void a.B.run(int, java.lang.String[])`. `name` may have its class in front.
pub fn method_declaration(name: &str, descriptor: &str) -> String {
    let parameters: Vec<String> = descriptor::parameters(descriptor).map(source_type).collect();
    let result = source_type(descriptor::return_type(descriptor));
    format!("{result} {name}({})", parameters.join(", "))
}

/// A field or return descriptor as source code has it.
pub fn source_type(descriptor: &str) -> String {
    match (descriptor.strip_prefix('['), BasicType::of(descriptor)) {
        (Some(component), _) => source_type(component) + "[]",
        (None, BasicType::Reference) => descriptor::class_name(descriptor).replace('/', "."),
        (None, primitive) => primitive.keyword().to_owned(),
    }
}
