//! What happens in a sampled execution when no thread is worth trying: a deadlock, the end of a
//! test, or the passing of time.

use execution::{Execution, Stuck, find_deadlock};
use mc_core::{Scheduler, Task};
use vm::StackFrame;

use super::run::{End, Fault, Run};
use super::script::Note;
use crate::pass::users_place;

/// A longer cycle of locks is found only once every thread stands still.
const LONGEST_QUICK_CYCLE: usize = 8;

impl Run {
    /// Wakes some task, or ends the execution. The scheduler has none.
    pub fn settle(&mut self, scheduler: &mut dyn Scheduler) -> Result<(), End> {
        let Some(stuck) = self.survey(scheduler)? else { return Ok(()) };
        let spinning: Vec<Task> =
            self.living().filter(|&it| self.tasks[it as usize].is_spinning).collect();
        let has_deadline = stuck.iter().any(Stuck::has_deadline);
        // What a test leaves behind may wait for good.
        let is_idle = spinning.is_empty() && !has_deadline && self.pass.execution.has_test_ended();
        self.check_deadlock(&stuck, is_idle || !spinning.is_empty())?;
        if is_idle {
            return Err(End::Whole);
        }
        if spinning.is_empty() {
            self.offer_earliest(&stuck);
        } else if !self.ask_about_spinning(has_deadline)? {
            self.woken.extend(spinning.into_iter().map(|task| (task, None)));
        }
        Ok(())
    }

    /// Tries every thread that has been blocked, and says why each still is. If one moves, that is
    /// a step, and there is no answer.
    pub fn survey(&mut self, scheduler: &mut dyn Scheduler) -> Result<Option<Vec<Stuck>>, End> {
        let blocked: Vec<Task> =
            self.living().filter(|&it| self.tasks[it as usize].stuck.is_some()).collect();
        self.try_again(&blocked, scheduler)
    }

    fn try_again(
        &mut self,
        blocked: &[Task],
        scheduler: &mut dyn Scheduler,
    ) -> Result<Option<Vec<Stuck>>, End> {
        for &task in blocked {
            // An offer to end a wait early is for the scheduler to take.
            let offer = self.tasks[task as usize].offer.take();
            if self.try_task(task, &Note::default(), scheduler)? {
                return Ok(None);
            }
            self.tasks[task as usize].offer = offer;
        }
        Ok(Some(blocked.iter().filter_map(|&it| self.tasks[it as usize].stuck.clone()).collect()))
    }

    /// For a task that has blocked on a lock. Threads that wait for each other's locks are
    /// deadlocked even while others run.
    pub fn check_lock_cycle(
        &mut self,
        task: Task,
        scheduler: &mut dyn Scheduler,
    ) -> Result<(), End> {
        let holder = |&waiter: &Task| {
            Some(
                self.by_number
                    [*self.tasks[waiter as usize].stuck.as_ref()?.wait.holders().first()?],
            )
        };
        let chain = || std::iter::successors(Some(task), holder).take(LONGEST_QUICK_CYCLE);
        let Some(others) = chain().skip(1).position(|it| it == task) else { return Ok(()) };
        // A lock may have been freed since its waiter was last tried.
        let cycle: Vec<Task> = chain().take(others + 1).collect();
        self.try_again(&cycle, scheduler)?.map_or(Ok(()), |stuck| self.check_deadlock(&stuck, true))
    }

    fn check_deadlock(&self, stuck: &[Stuck], can_any_move: bool) -> Result<(), End> {
        let Some(threads) = find_deadlock(stuck, can_any_move) else { return Ok(()) };
        let Execution { vm, rules } = &self.pass.execution;
        if rules.blames_other_test(vm) {
            return Err(End::Abandoned);
        }
        let mut places: Vec<_> = threads.into_iter().filter_map(|it| users_place(vm, it)).collect();
        places.sort_by_cached_key(StackFrame::to_string);
        Err(End::Fault(Fault::Deadlock(places)))
    }
}
