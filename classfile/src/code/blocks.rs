//! Splits bytecode into basic blocks.

use std::ops::Range;

use super::bytecode::{Bytecode, Catch};

/// The blocks of a method in bytecode order. A handler covers all of a block or none of it.
///
/// The number after the last block's stands for the end of the code.
pub(super) struct Blocks {
    /// The position of each block's first instruction, then the end of the code.
    starts: Vec<u32>,
    /// The block of each position.
    numbers: Vec<u32>,
    /// For each position, the jumps that lead there, plus one if control can flow in.
    arrivals: Vec<u8>,
}

impl Blocks {
    pub fn of(code: &Bytecode) -> Self {
        let end = code.instructions.len();
        // Until the last step, one marks the start of a block.
        let mut numbers = vec![0; end + 1];
        let mut arrivals = vec![0_u8; end + 1];
        let mut arrive =
            |position: usize| arrivals[position] = arrivals[position].saturating_add(1);
        arrive(0);
        for (position, instruction) in code.instructions.iter().enumerate() {
            instruction.targets(|target| {
                numbers[target as usize] = 1;
                numbers[position + 1] = 1;
                arrive(target as usize);
            });
            if instruction.falls_through() {
                arrive(position + 1);
            } else {
                numbers[position + 1] = 1;
            }
        }
        let boundaries =
            code.catches.iter().flat_map(|catch| [catch.start, catch.end, catch.target]);
        for position in boundaries.chain([0, end as u32]) {
            numbers[position as usize] = 1;
        }

        let mut starts = Vec::with_capacity(numbers.iter().sum::<u32>() as usize);
        for (position, number) in numbers.iter_mut().enumerate() {
            if *number == 1 {
                starts.push(position as u32);
            }
            *number = starts.len() as u32 - 1;
        }
        Self { starts, numbers, arrivals }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The block that holds the instruction at `position`.
    pub fn at(&self, position: u32) -> usize {
        self.numbers[position as usize] as usize
    }

    pub fn positions(&self, block: usize) -> Range<usize> {
        self.starts[block] as usize..self.starts[block + 1] as usize
    }

    /// In how many ways the block can be entered, exceptions aside.
    pub fn arrivals(&self, block: usize) -> u8 {
        self.arrivals[self.starts[block] as usize]
    }

    /// Visits the blocks that may run next, exceptions aside.
    pub fn successors(&self, code: &Bytecode, block: usize, mut visit: impl FnMut(usize)) {
        let last = &code.instructions[self.positions(block).end - 1];
        last.targets(|target| visit(self.at(target)));
        if last.falls_through() {
            visit(block + 1);
        }
    }

    pub fn catches<'a>(
        &self,
        code: &'a Bytecode,
        block: usize,
    ) -> impl Iterator<Item = &'a Catch> + use<'a> {
        let start = self.starts[block];
        code.catches.iter().filter(move |catch| catch.covers(start))
    }
}
