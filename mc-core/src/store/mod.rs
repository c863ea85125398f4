//! Lossless tables that give equal values equal small ids. No hash stands in for a value.

/// Interns runs of words. Long runs are split into chunks, so that similar ones share memory.
#[derive(Default)]
pub struct Records {}

impl Records {
    /// Ids are below `u32::MAX - 16`.
    pub fn intern(&mut self, _words: &[u32]) -> u32 {
        todo!()
    }

    /// The words of a record. A long one is put together in `scratch`.
    pub fn get<'a>(&'a self, _id: u32, _scratch: &'a mut Vec<u32>) -> &'a [u32] {
        todo!()
    }

    pub fn memory(&self) -> usize {
        todo!()
    }
}

/// Interns sparse maps from word to word, as tries that share their unchanged parts.
#[derive(Default)]
pub struct Maps {}

impl Maps {
    pub const EMPTY: u32 = 0;

    /// The map after setting (`Some`) or removing (`None`) each of the distinct keys in `changes`,
    /// which it may reorder. The cost follows the changes, not the size of the map.
    pub fn update(&mut self, _map: u32, _changes: &mut [(u32, Option<u32>)]) -> u32 {
        todo!()
    }

    /// Appends the changes that turn `from` into `to`.
    pub fn difference(&self, _from: u32, _to: u32, _changes: &mut Vec<(u32, Option<u32>)>) {
        todo!()
    }

    pub fn memory(&self) -> usize {
        todo!()
    }
}

/// Interns whole states, each a short vector of the ids of its parts, by tree compression.
#[derive(Default)]
pub struct States {}

impl States {
    pub fn intern(&mut self, _parts: &[u32]) -> crate::StateId {
        todo!()
    }

    /// Replaces the content of `parts`.
    pub fn get(&self, _state: crate::StateId, _parts: &mut Vec<u32>) {
        todo!()
    }

    pub fn memory(&self) -> usize {
        todo!()
    }
}
