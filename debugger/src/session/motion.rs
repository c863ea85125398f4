//! Moves from step to step.

use explain::inspect::FrameId;

use super::Session;
use crate::command::{Direction, Motion, Refusal, Stride};

impl Session<'_> {
    pub(crate) fn travel(&mut self, motion: Motion) -> Result<(), Refusal> {
        let (start, last) = (self.step, self.recording.last_step());
        let goal = match motion {
            Motion::To(number) if (1..=last + 1).contains(&number) => number - 1,
            Motion::To(number) => {
                return Err(format!("there is no step {number}; they go from 1 to {}", last + 1));
            }
            Motion::End => last,
            Motion::Failure => self.recording.failure,
            Motion::By { direction, stride, times } => self.stride_along(direction, stride, times),
        };
        self.arrive(goal);
        self.show_changes(start);
        Ok(())
    }

    pub(super) fn arrive(&mut self, step: usize) {
        self.stand_at(step);
        self.show_step();
    }

    fn stand_at(&mut self, step: usize) {
        let running = self.recording.steps[step];
        (self.step, self.thread, self.frame) = (step, running.thread, running.frame);
    }

    /// A breakpoint cuts every stride short. Only `continue` and `reverse` count it as one.
    fn stride_along(&mut self, direction: Direction, stride: Stride, times: usize) -> usize {
        let edge = if direction == Direction::Forward { self.recording.last_step() } else { 0 };
        for done in 1..=times {
            if self.step == edge {
                break;
            }
            let callers: Vec<FrameId> = self.recording.callers(self.frame).collect();
            let mut step = self.step;
            let hit = loop {
                step = if direction == Direction::Forward { step + 1 } else { step - 1 };
                let hit = self.breakpoints.hit(self.recording, step, direction);
                if hit.is_some() || step == edge || self.ends_stride(stride, step, &callers) {
                    break hit.map(|(number, what)| format!("breakpoint {number}: {what}"));
                }
            };
            self.stand_at(step);
            if let Some(hit) = hit.filter(|_| stride != Stride::Breakpoint || done == times) {
                self.say(hit);
                break;
            }
        }
        self.step
    }

    /// `callers` starts with the frame that the stride began in.
    fn ends_stride(&self, stride: Stride, step: usize, callers: &[FrameId]) -> bool {
        let recording = self.recording;
        let here = recording.steps[step];
        // A caller has a lower id than its callee, so a search by id is short.
        let is_inside =
            |frame: FrameId| recording.callers(here.frame).find(|&it| it <= frame) == Some(frame);
        let is_own = here.thread == self.thread;
        let has_left = || recording.threads[self.thread].top.at(step).is_none();
        match (stride, callers.first()) {
            (Stride::Line, _) => true,
            (Stride::Breakpoint, _) => false,
            (Stride::Switch, _) => step > 0 && recording.steps[step - 1].thread != here.thread,
            (_, None) => is_own || has_left(),
            (Stride::OverCalls, Some(&frame)) if here.frame == Some(frame) => here.begins_line,
            (_, Some(&frame)) => is_own && !is_inside(frame) || has_left(),
        }
    }
}
