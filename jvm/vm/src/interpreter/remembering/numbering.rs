//! Names the objects of a stretch by the order in which it comes to them, since their addresses
//! differ from one execution to the next.

use crate::value::Ref;

/// Null has the number zero.
pub(super) type Number = u32;

#[derive(Default)]
pub(super) struct Numbering {
    /// By address. Zero for an object that has no number.
    numbers: Vec<Number>,
    objects: Vec<Ref>,
}

impl Numbering {
    /// Starts anew, for a heap with so many addresses.
    pub fn begin(&mut self, addresses: usize) {
        self.clear();
        self.cover(addresses);
        self.objects.push(Ref::NULL);
    }

    pub fn cover(&mut self, addresses: usize) {
        if self.numbers.len() < addresses {
            self.numbers.resize(addresses, 0);
        }
    }

    pub fn clear(&mut self) {
        for object in self.objects.drain(..) {
            if let Some(number) = self.numbers.get_mut(object.index()) {
                *number = 0;
            }
        }
    }

    #[inline(always)]
    pub fn number_of(&self, object: Ref) -> Option<Number> {
        Some(self.numbers[object.index()]).filter(|&it| it != 0 || object.is_null())
    }

    #[inline(always)]
    pub fn object(&self, number: Number) -> Ref {
        self.objects[number as usize]
    }

    /// The number that the next object gets.
    #[inline(always)]
    pub fn next(&self) -> Number {
        self.objects.len() as Number
    }

    #[inline(always)]
    pub fn add(&mut self, object: Ref) -> Number {
        let number = self.next();
        self.numbers[object.index()] = number;
        self.objects.push(object);
        number
    }

    /// Gives the next number to an object that will only be asked for by that.
    #[inline(always)]
    pub fn append(&mut self, object: Ref) {
        self.objects.push(object);
    }

    pub fn bytes(&self) -> usize {
        (self.numbers.capacity() + self.objects.capacity()) * size_of::<u32>()
    }
}
