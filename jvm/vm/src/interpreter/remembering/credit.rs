//! Keeps the cost of remembering below a fixed share of the interpreter's time, unless it pays.
//! All amounts are in the time of one instruction.

/// One instruction in so many pays for tries that may come to nothing.
const SHARE: i64 = 256;
/// A check that is shorter than this has nothing to gain.
const WARM_UP: i64 = 1 << 21;
/// What recording adds to each instruction, and to each stretch.
const RECORDING: i64 = 4;
const STRETCH: i64 = 1 << 10;
/// A recording that may take more ticks must be paid for beforehand, at a guess.
const FREE_TICKS: u64 = 1 << 14;
const INSTRUCTIONS_OF_TICK: u64 = 6;
/// The debt that may be run up for stretches whose beginning looks familiar.
const TRUST: i64 = 1 << 22;
/// Lookups go on while recordings are being paid off.
const OVERDRAFT: i64 = 2 * TRUST;
/// A stretch that has come back suggests that others will. So it pays for several more recordings
/// at once, up to a total.
const ADVANCED_RECORDINGS: i64 = 32;
const ALL_ADVANCES: i64 = 1 << 28;

#[derive(Default)]
pub(super) struct Credit {
    interpreted: i64,
    balance: i64,
    advances: i64,
}

impl Credit {
    #[inline]
    pub fn earn(&mut self, instructions: u64) {
        self.interpreted += instructions as i64;
    }

    pub fn spend(&mut self, work: u64) {
        self.balance -= work as i64;
    }

    pub fn pay_for_recording(&mut self, instructions: u64) {
        self.earn(instructions);
        self.balance -= cost_of_recording(instructions);
    }

    /// Half of what a stretch saves may go into further tries.
    pub fn save(&mut self, instructions: u64, work: u64, is_first: bool) {
        let saved = instructions as i64 - work as i64;
        self.balance += saved.min(saved / 2);
        if is_first {
            let advance = ADVANCED_RECORDINGS * cost_of_recording(instructions);
            self.advances = ALL_ADVANCES.min(self.advances + advance);
        }
    }

    /// For a stretch of at most so many ticks.
    pub fn may_record(&self, ticks: u64, is_familiar: bool) -> bool {
        let deposit = cost_of_recording(ticks.saturating_sub(FREE_TICKS) * INSTRUCTIONS_OF_TICK);
        self.total() - deposit > if is_familiar { -TRUST } else { 0 }
    }

    pub fn may_look_up(&self) -> bool {
        self.interpreted > WARM_UP && self.total() > -OVERDRAFT
    }

    fn total(&self) -> i64 {
        (self.interpreted - WARM_UP) / SHARE + self.balance + self.advances
    }
}

fn cost_of_recording(instructions: u64) -> i64 {
    STRETCH + RECORDING * instructions as i64
}
