//! How long a walk may be.

/// A walk that was cut off may have been part of a long execution or of an endless one. So the
/// limits follow Luby's sequence 1 1 2 1 1 2 4, which spends equal effort on every scale.
#[derive(Clone)]
pub(super) struct Length {
    unit: u32,
    /// The position in the sequence, as Knuth's pair. The second is the term.
    luby: (u32, u32),
}

impl Length {
    pub fn new(steps: u32) -> Self {
        Self { unit: steps.max(1), luby: (1, 1) }
    }

    pub fn limit(&self) -> u32 {
        self.unit.saturating_mul(self.luby.1)
    }

    pub fn ended(&mut self, steps: u32) {
        if steps > self.unit {
            (self.unit, self.luby) = (steps.saturating_mul(2), (1, 1));
        }
    }

    pub fn cut_off(&mut self, distinct_states: usize) {
        // A walk that went round in circles would have gained nothing from more steps.
        let (count, term) = self.luby;
        self.luby = match distinct_states < self.limit() as usize / 4 {
            true => (count, 1),
            false if 1 << count.trailing_zeros() <= term => (count + 1, 1),
            false => (count, 2 * term),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_grow_only_while_executions_are_longer() {
        let mut length = Length::new(100);
        let limits = [(); 7].map(|()| {
            let limit = length.limit();
            length.cut_off(limit as usize);
            limit
        });
        assert_eq!(limits, [100, 100, 200, 100, 100, 200, 400]);
        length.ended(300);
        assert_eq!(length.limit(), 600);
        for _ in 0..10 {
            length.cut_off(5);
            assert_eq!(length.limit(), 600);
        }
    }
}
