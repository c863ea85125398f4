//! A parsed class file.

/// Why bytes are not a class file that can be run.
#[derive(Clone, Debug, thiserror::Error, PartialEq, Eq)]
pub enum FormatError {
    #[error("{0}")]
    Malformed(String),
    #[error("{0}")]
    Unverifiable(String),
}

/// A class file whose structure, names and descriptors have been checked.
///
/// Names are in internal form (`java/lang/Object`).
#[derive(Debug)]
pub struct ClassFile {
    pub bytes: &'static [u8],
    pub major_version: u16,
    pub minor_version: u16,
    pub access: u16,
    pub name: &'static str,
    pub super_name: Option<&'static str>,
    pub interfaces: Vec<&'static str>,
    pub fields: Vec<Member>,
    pub methods: Vec<Member>,
    pub attributes: Attributes,
    pub pool: ConstantPool,
}

/// A field or a method.
#[derive(Debug)]
pub struct Member {
    pub access: u16,
    pub name: &'static str,
    pub descriptor: &'static str,
    pub attributes: Attributes,
}

/// The undecoded attributes of a class or member.
#[derive(Debug, Default)]
pub struct Attributes {}

impl Attributes {
    /// The content of the attribute, without its name and length.
    pub fn get(&self, _name: &str) -> Option<&'static [u8]> {
        todo!()
    }
}

#[derive(Debug)]
pub struct ConstantPool {}

impl ConstantPool {
    /// One more than the highest index.
    pub fn size(&self) -> usize {
        todo!()
    }

    pub fn get(&self, _index: u16) -> Result<Constant, FormatError> {
        todo!()
    }
}

/// A constant pool entry, with the entries that it points to filled in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    Utf8(JavaText),
    Integer(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    String(JavaText),
    /// An internal name, or the descriptor of an array.
    Class(&'static str),
    Field(MemberRef),
    Method(MemberRef),
    InterfaceMethod(MemberRef),
    NameAndType(&'static str, &'static str),
    /// `kind` is a reference kind of JVMS 5.4.3.5, and `index` is where `member` is in the pool.
    MethodHandle {
        kind: u8,
        index: u16,
        member: MemberRef,
        is_interface: bool,
    },
    MethodType(&'static str),
    Dynamic(DynamicRef),
    InvokeDynamic(DynamicRef),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberRef {
    pub class_index: u16,
    pub class: &'static str,
    pub name: &'static str,
    pub descriptor: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DynamicRef {
    /// An index for [`ClassFile::bootstrap_method`].
    pub bootstrap: u16,
    pub name: &'static str,
    pub descriptor: &'static str,
}

/// Text in modified UTF-8, which may hold lone surrogates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct JavaText(pub &'static [u8]);

impl JavaText {
    pub fn to_utf16(self) -> Vec<u16> {
        todo!()
    }
}

/// Pool indexes of a bootstrap method's handle and static arguments.
#[derive(Clone, Debug)]
pub struct BootstrapMethod {
    pub handle: u16,
    pub arguments: Vec<u16>,
}

impl ClassFile {
    pub fn parse(_bytes: &'static [u8]) -> Result<Self, FormatError> {
        todo!()
    }

    pub fn source_file(&self) -> Option<&'static str> {
        todo!()
    }

    pub fn nest_host(&self) -> Option<&'static str> {
        todo!()
    }

    pub fn nest_members(&self) -> Vec<&'static str> {
        todo!()
    }

    /// `None` unless the class is sealed.
    pub fn permitted_subclasses(&self) -> Option<Vec<&'static str>> {
        todo!()
    }

    pub fn bootstrap_method(&self, _index: u16) -> Result<BootstrapMethod, FormatError> {
        todo!()
    }

    /// The `ConstantValue` of a field.
    pub fn constant_value(&self, _field: &Member) -> Option<Constant> {
        todo!()
    }

    /// Whether a member has the run-time visible annotation with this descriptor.
    pub fn has_annotation(&self, _member: &Member, _descriptor: &str) -> bool {
        todo!()
    }
}
