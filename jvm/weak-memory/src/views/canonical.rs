//! Drops what no read can tell any more, so that states which behave alike are equal.
//!
//! None of this changes what a read may see, or in which order its choices come. So an execution
//! that stores its states and one that does not give the same answer to the same pick.

use super::Views;
use super::history::{History, Write};
use super::view::{Slot, Slots, View};
use crate::step::{Address, Global, Holder, Part, Role, Variable};

const GLOBALS: [Global; 4] = [Global::Fences, Global::Volatiles, Global::Ends, Global::Outside];
const PARTS: [Part; 6] =
    [Part::Monitor, Part::Model, Part::Permit, Part::End, Part::Initializer, Part::Finals];

impl Views {
    /// Drops the writes that none of the `living` threads can read, and what all of those know.
    pub fn tidy(&mut self, living: &[u16]) {
        self.views
            .retain(|it| !matches!(it.0, Holder::Thread(thread, _) if !living.contains(&thread)));
        let hidden = self.hidden_from_all(living);
        let views = Vec::from_iter(living.iter().map(|&it| self.view(Holder::thread(it))));
        let is_past = |slot| views.iter().all(|view| view.is_some_and(|it| it.is_past(slot)));
        let writes = self.histories.iter().flat_map(|it| &it.writes);
        let past: Slots =
            writes.filter(|it| it.is_first || is_past(it.slot)).map(|it| it.slot).collect();
        let mut settled = Vec::new();
        for history in &mut self.histories {
            history.writes.retain(|it| !hidden.contains(it.slot));
            match &history.writes[..] {
                [only] if past.contains(only.slot) => settled.push(history.variable),
                _ => {}
            }
        }
        settled.into_iter().for_each(|variable| self.settle(variable));
        for (holder, view) in &mut self.views {
            if !matches!(holder, Holder::Thread(_, Role::Current | Role::Cached)) {
                view.known.subtract(&past);
            }
        }
        self.renumber();
    }

    /// Gives each object a new address, and drops those that get none.
    pub fn rename(&mut self, new: impl Fn(Address) -> Option<Address>) {
        let moved = |object: &mut Address| new(*object).map(|it| *object = it).is_some();
        for objects in [&mut self.escaped, &mut self.failed_weakly] {
            objects.retain_mut(moved);
            objects.sort_unstable();
        }
        self.views.retain_mut(|it| match &mut it.0 {
            Holder::Object(object, _) => moved(object),
            _ => true,
        });
        self.views.sort_unstable_by_key(|it| it.0);
        self.histories.retain_mut(|it| moved(&mut it.variable.object));
        self.histories.sort_unstable_by_key(|it| it.variable);
        for history in self.histories.iter_mut().filter(|it| it.holds_references) {
            for write in &mut history.writes {
                write.value = new(write.value as Address).unwrap_or(0).into();
            }
        }
        self.renumber();
    }

    /// Numbers the writes by their places.
    fn renumber(&mut self) {
        let mut numbers = vec![None; self.slots as usize];
        self.slots = 0;
        for write in self.histories.iter_mut().flat_map(|it| &mut it.writes) {
            numbers[std::mem::replace(&mut write.slot, self.slots) as usize] = Some(self.slots);
            self.slots += 1;
        }
        self.counted = self.slots;
        let renumbered =
            |slots: &Slots| slots.iter().filter_map(|it| numbers[it as usize]).collect();
        let renumber = |view: &mut View| {
            view.known.subtract(&view.hidden);
            view.parts_mut().into_iter().for_each(|it| *it = renumbered(it));
        };
        for write in self.histories.iter_mut().flat_map(|it| &mut it.writes) {
            write.earlier = renumbered(&write.earlier);
            renumber(&mut write.carried);
        }
        self.views.iter_mut().for_each(|it| renumber(&mut it.1));
        self.views.retain(|it| !it.1.is_empty());
    }

    /// Appends the words from which [`Views::decode`] makes it again.
    pub fn encode(&self, words: &mut Vec<u32>) {
        if self.is_empty() {
            return;
        }
        for objects in [&self.escaped, &self.failed_weakly] {
            words.push(objects.len() as u32);
            words.extend(objects);
        }
        words.push(self.histories.len() as u32);
        for History { variable, size, holds_references, writes } in &self.histories {
            words.extend([
                variable.object,
                variable.offset,
                *size,
                (*holds_references).into(),
                writes.len() as u32,
            ]);
            for write @ Write { value, earlier, carried, .. } in writes {
                let flags = u32::from(write.is_first)
                    | u32::from(write.is_updated) << 1
                    | u32::from(write.may_be_overtaken) << 2
                    | u32::from(write.is_fenced) << 3;
                words.extend([*value as u32, (value >> 32) as u32, flags]);
                push_slots(earlier, words);
                carried.parts().into_iter().for_each(|it| push_slots(it, words));
            }
        }
        for (holder, view) in &self.views {
            words.extend(holder_words(*holder));
            view.parts().into_iter().for_each(|it| push_slots(it, words));
        }
    }

    /// For the words of views whose writes were numbered by their places.
    pub fn decode(words: &[u32]) -> Self {
        let (mut words, mut views) = (Reader(words), Self::default());
        if words.0.is_empty() {
            return views;
        }
        for objects in [&mut views.escaped, &mut views.failed_weakly] {
            *objects = (0..words.next()).map(|_| words.next()).collect();
        }
        for _ in 0..words.next() {
            let variable = Variable { object: words.next(), offset: words.next() };
            let (size, holds_references) = (words.next(), words.next() != 0);
            let writes = (0..words.next()).map(|_| words.write(views.new_slot())).collect();
            views.histories.push(History { variable, size, holds_references, writes });
        }
        while !words.0.is_empty() {
            views.views.push((holder_of([words.next(), words.next(), words.next()]), words.view()));
        }
        views.counted = views.slots;
        views
    }
}

fn push_slots(slots: &Slots, words: &mut Vec<u32>) {
    words.push(slots.0.len() as u32);
    words.extend(slots.0.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]));
}

fn holder_words(holder: Holder) -> [u32; 3] {
    match holder {
        Holder::Thread(thread, role) => [0, thread.into(), role as u32],
        Holder::Global(global) => [1, 0, global as u32],
        Holder::Object(object, Part::Latest(offset)) => [2, object, offset],
        Holder::Object(object, Part::Volatile(offset)) => [3, object, offset],
        Holder::Object(object, Part::Readers(offset)) => [4, object, offset],
        Holder::Object(object, part) => {
            [5, object, PARTS.iter().take_while(|&&it| it != part).count() as u32]
        }
    }
}

fn holder_of([kind, owner, part]: [u32; 3]) -> Holder {
    match kind {
        0 => Holder::Thread(owner as u16, Role::ALL[part as usize]),
        1 => Holder::Global(GLOBALS[part as usize]),
        2 => Holder::Object(owner, Part::Latest(part)),
        3 => Holder::Object(owner, Part::Volatile(part)),
        4 => Holder::Object(owner, Part::Readers(part)),
        _ => Holder::Object(owner, PARTS[part as usize]),
    }
}

struct Reader<'a>(&'a [u32]);

impl Reader<'_> {
    fn next(&mut self) -> u32 {
        *self.0.split_off_first().expect("the words are those of `encode`")
    }

    fn wide(&mut self) -> u64 {
        u64::from(self.next()) | u64::from(self.next()) << 32
    }

    fn slots(&mut self) -> Slots {
        Slots((0..self.next()).map(|_| self.wide()).collect())
    }

    fn view(&mut self) -> View {
        let [known, hidden, before, caused] = std::array::from_fn(|_| self.slots());
        View { known, hidden, before, caused }
    }

    fn write(&mut self, slot: Slot) -> Write {
        let (value, flags, earlier, carried) =
            (self.wide(), self.next(), self.slots(), self.view());
        Write {
            value,
            slot,
            earlier,
            carried,
            is_first: flags & 1 != 0,
            is_updated: flags & 2 != 0,
            may_be_overtaken: flags & 4 != 0,
            is_fenced: flags & 8 != 0,
        }
    }
}
