//! The part of a state that is neither an object nor a thread: the clock, the output and the
//! views of weak memory.

use vm::{Clock, Vm};

use super::{Store, push_wide, wide};

/// They are kept in the heap map, at the address of null, while they differ from the freeze.
pub(super) const KEY: u32 = 0;

#[derive(Clone)]
pub(super) struct LoadedGlobals {
    frozen: (Clock, usize),
    clock: Clock,
    output_length: usize,
    pub keeps_output: bool,
}

/// The words of a record before the output, which is the text written since the freeze. The views
/// come last.
const FIXED_WORDS: usize = 13;

impl LoadedGlobals {
    pub fn new(vm: &Vm, keeps_output: bool) -> Self {
        let (clock, output_length) = (vm.state.clock, vm.state.output.len());
        Self { frozen: (clock, output_length), clock, output_length, keeps_output }
    }
}

impl Store {
    pub(super) fn encode_globals(&mut self, clock: Clock, output: &[u8]) {
        let length =
            if self.globals.keeps_output { output.len() } else { self.globals.output_length };
        if (clock, length) == (self.globals.clock, self.globals.output_length)
            && !self.views.have_changed()
        {
            return;
        }
        let output = &output[self.globals.frozen.1..length];
        self.words.clear();
        let Clock {
            now,
            overtaken,
            spun,
            spun_at,
            stalled,
            drift,
            has_been_read,
            has_woken_spuriously,
        } = clock;
        for nanos in [now, overtaken, spun, stalled, drift] {
            push_wide(&mut self.words, nanos);
        }
        let flags = u32::from(has_been_read) | u32::from(has_woken_spuriously) << 1;
        self.words.extend([flags, output.len() as u32, spun_at]);
        self.words.resize(FIXED_WORDS + output.len().div_ceil(4), 0);
        bytemuck::cast_slice_mut(&mut self.words[FIXED_WORDS..])[..output.len()]
            .copy_from_slice(output);
        self.words.extend(&self.views.words);
        let differs = (clock, length) != self.globals.frozen || !self.views.words.is_empty();
        self.changes.push((KEY, differs.then(|| self.records.intern(&self.words))));
    }

    pub(super) fn load_globals(&mut self, vm: &mut Vm, record: Option<u32>) {
        vm.state.output.truncate(self.globals.frozen.1);
        self.globals.clock = self.globals.frozen.0;
        self.views.load(&[]);
        if let Some(record) = record {
            let words = self.records.get(record, &mut self.words);
            self.globals.clock = Clock {
                now: wide(words),
                overtaken: wide(&words[2..]),
                spun: wide(&words[4..]),
                spun_at: words[12],
                stalled: wide(&words[6..]),
                drift: wide(&words[8..]),
                has_been_read: words[10] & 1 != 0,
                has_woken_spuriously: words[10] & 2 != 0,
            };
            let output: &[u8] = bytemuck::cast_slice(&words[FIXED_WORDS..]);
            vm.state.output.extend_from_slice(&output[..words[11] as usize]);
            self.views.load(&words[FIXED_WORDS + words[11].div_ceil(4) as usize..]);
        }
        self.globals.output_length = vm.state.output.len();
    }

    /// Undoes what the VM has done to them since they were loaded.
    #[inline]
    pub(super) fn restore_globals(&self, clock: &mut Clock, output: &mut Vec<u8>) {
        *clock = self.globals.clock;
        output.truncate(self.globals.output_length);
    }
}
