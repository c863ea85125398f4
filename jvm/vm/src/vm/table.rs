//! A map that is part of the state, for what the VM and natives must remember in one execution.
//!
//! It lives in the heap: an array of chains, each sorted by key, so that its shape does not depend
//! on the order of insertion. An entry is an `Object[]` of key, value and next entry.

use classfile::descriptor::BasicType;

use super::Vm;
use crate::value::{Ref, Value};

const CHAINS: usize = 256;
const KEY: usize = 0;
const VALUE: usize = 1;
const NEXT: usize = 2;

impl Vm {
    /// The object stored under a key, or null. Start keys with a word that names their purpose.
    pub fn table_get(&self, key: &str) -> Ref {
        let symbol = self.program.symbol(key) as i32;
        let (holder, position) = self.find_link(symbol);
        let entry = self.raw_element::<Ref>(holder, position);
        if self.has_key(entry, symbol) { self.raw_element(entry, VALUE) } else { Ref::NULL }
    }

    /// Stores an object, which becomes shared, or removes the key for null. The runtime does not
    /// see this, so if the order of two threads matters, announce [`crate::Operation::Visible`] first.
    pub fn table_put(&mut self, key: &str, value: Ref) {
        let symbol = self.program.symbol(key) as i32;
        let (holder, position) = self.find_link(symbol);
        let mut rest = self.raw_element::<Ref>(holder, position);
        if self.has_key(rest, symbol) {
            rest = self.raw_element(rest, NEXT);
        }
        if !value.is_null() {
            let key = self.new_array_from(&[symbol]);
            rest = self.new_array_from(&[key, value, rest]);
        }
        self.raw_set_element(holder, position, rest);
    }

    /// The elements of the array under a key. There are none if it has no array.
    pub fn table_list<T: Value>(&self, key: &str) -> Vec<T> {
        match self.table_get(key) {
            Ref::NULL => Vec::new(),
            array => self.raw_elements(array),
        }
    }

    /// Stores what [`Vm::table_list`] gives.
    pub fn table_put_list<T: Value>(&mut self, key: &str, list: &[T]) {
        let array = if list.is_empty() { Ref::NULL } else { self.new_array_from(list) };
        self.table_put(key, array);
    }

    /// Whether there is anything under a key.
    pub fn has_flag(&self, key: &str) -> bool {
        !self.table_get(key).is_null()
    }

    /// [`Vm::table_put`], for a key whose presence is all that matters.
    pub fn set_flag(&mut self, key: &str, is_set: bool) {
        self.table_put(key, if is_set { self.state.base.table } else { Ref::NULL });
    }

    pub(crate) fn new_table(&mut self) -> Ref {
        self.allocate_array(self.basic_class(BasicType::Reference), CHAINS)
    }

    /// The array and position of the link to the first entry whose key is not less than `symbol`.
    fn find_link(&self, symbol: i32) -> (Ref, usize) {
        let mut link = (self.state.base.table, symbol as usize % CHAINS);
        loop {
            let entry = self.raw_element::<Ref>(link.0, link.1);
            if entry.is_null() || self.key_of(entry) >= symbol {
                return link;
            }
            link = (entry, NEXT);
        }
    }

    fn has_key(&self, entry: Ref, symbol: i32) -> bool {
        !entry.is_null() && self.key_of(entry) == symbol
    }

    fn key_of(&self, entry: Ref) -> i32 {
        self.raw_element(self.raw_element(entry, KEY), 0)
    }
}
