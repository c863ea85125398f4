//! Builds the classes that the virtual machine makes for itself, such as those of lambdas.
//!
//! They have no `StackMapTable`, since [`crate::code::Code::translate`] needs none.

mod code;
mod convert;
mod pool;

pub use code::{CodeBuilder, Label, Local};
pub use convert::wrapper_class;

use pool::Pool;

/// Java 11: the first version with nestmates, whose private methods take `invokevirtual`.
const MAJOR_VERSION: u16 = 55;

/// A class file under construction. Names are in internal form.
pub struct ClassBuilder {
    pool: Pool,
    access: u16,
    this_class: u16,
    super_class: u16,
    interfaces: Table,
    fields: Table,
    methods: Table,
}

impl ClassBuilder {
    pub fn new(name: &str, super_name: &str, access: u16) -> Self {
        let mut pool = Pool::default();
        Self {
            access,
            this_class: pool.class(name),
            super_class: pool.class(super_name),
            pool,
            interfaces: Table::default(),
            fields: Table::default(),
            methods: Table::default(),
        }
    }

    pub fn interface(&mut self, name: &str) -> &mut Self {
        put(self.interfaces.add(), &[self.pool.class(name)]);
        self
    }

    pub fn field(&mut self, access: u16, name: &str, descriptor: &str) -> &mut Self {
        put(self.fields.add(), &[access, self.pool.utf8(name), self.pool.utf8(descriptor), 0]);
        self
    }

    pub fn method(
        &mut self,
        access: u16,
        name: &str,
        descriptor: &str,
        body: impl FnOnce(&mut CodeBuilder),
    ) -> &mut Self {
        self.annotated_method(access, name, descriptor, &[], body)
    }

    /// `annotations` are descriptors. Their elements keep their defaults.
    pub fn annotated_method(
        &mut self,
        access: u16,
        name: &str,
        descriptor: &str,
        annotations: &[&str],
        body: impl FnOnce(&mut CodeBuilder),
    ) -> &mut Self {
        let mut code = CodeBuilder::new(std::mem::take(&mut self.pool), access, descriptor);
        body(&mut code);
        let (mut pool, attribute) = code.finish();
        let out = self.methods.add();
        let attributes = 1 + u16::from(!annotations.is_empty());
        put(out, &[access, pool.utf8(name), pool.utf8(descriptor), attributes, pool.utf8("Code")]);
        out.extend((attribute.len() as u32).to_be_bytes());
        out.extend(attribute);
        if !annotations.is_empty() {
            let count = annotations.len() as u16;
            put(out, &[pool.utf8("RuntimeVisibleAnnotations"), 0, 2 + 4 * count, count]);
            annotations.iter().for_each(|annotation| put(out, &[pool.utf8(annotation), 0]));
        }
        self.pool = pool;
        self
    }

    /// Declares a method that is native or abstract.
    pub fn method_without_code(&mut self, access: u16, name: &str, descriptor: &str) -> &mut Self {
        put(self.methods.add(), &[access, self.pool.utf8(name), self.pool.utf8(descriptor), 0]);
        self
    }

    pub fn finish(&self) -> Vec<u8> {
        let mut out = Vec::new();
        put(&mut out, &[0xcafe, 0xbabe, 0, MAJOR_VERSION]);
        self.pool.write(&mut out);
        put(&mut out, &[self.access, self.this_class, self.super_class]);
        for table in [&self.interfaces, &self.fields, &self.methods, &Table::default()] {
            put(&mut out, &[table.count]);
            out.extend(&table.bytes);
        }
        out
    }
}

/// Encoded entries and their number.
#[derive(Default)]
struct Table {
    count: u16,
    bytes: Vec<u8>,
}

impl Table {
    /// Counts an entry, which the caller then appends.
    fn add(&mut self) -> &mut Vec<u8> {
        self.count += 1;
        &mut self.bytes
    }
}

fn put(out: &mut Vec<u8>, values: &[u16]) {
    out.extend(values.iter().flat_map(|value| value.to_be_bytes()));
}
