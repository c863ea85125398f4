//! Finds the monitors that a thread holds. Its frames tell this by themselves.

use classfile::code::{Op, Pc, Reg};

use super::Vm;
use crate::class::CodePlace;
use crate::thread::Frame;
use crate::value::Ref;

/// One entry of a monitor that has not been left.
pub struct HeldMonitor {
    pub object: Ref,
    /// That of the frame which has entered it, and keeps it in `register`.
    pub depth: usize,
    pub register: Reg,
    pub entry: CodePlace,
}

impl Vm {
    /// The outermost first. A thread that waits on a monitor has given it up.
    pub fn held_monitors(&self, thread: usize) -> Vec<HeldMonitor> {
        let (stack, mut held) = (self.stack_of(thread), Vec::new());
        for (depth, frame) in stack.frames.iter().enumerate() {
            for (register, entry) in synchronized_regions(frame) {
                if let Some(object) = stack.live_reference(depth, register)
                    && self.monitor(object).0 == Some(thread)
                {
                    let entry = Frame { pc: entry, ..*frame }.place();
                    held.push(HeldMonitor { object, depth, register, entry });
                }
            }
        }
        held
    }
}

/// The register and the `MonitorEnter` of each region that the frame is in, the outermost first.
/// Such a region has a handler for all throwables, which begins by leaving the monitor.
fn synchronized_regions(frame: &Frame) -> Vec<(Reg, Pc)> {
    let code = &frame.body.code;
    let around = code
        .handlers
        .iter()
        .filter(|it| it.catch_index == 0 && (it.start..it.end).contains(&frame.pc));
    let mut regions: Vec<(Reg, Pc)> = around
        .filter_map(|handler| {
            let mut ops = code.ops[handler.target as usize..].iter();
            let first = ops.find(|op| !matches!(op, Op::Probe { .. } | Op::Move { .. }))?;
            let &Op::MonitorExit { object } = first else { return None };
            let is_entry = |op: &Op| matches!(op, Op::MonitorEnter { .. });
            let start =
                code.handlers.iter().filter(|it| it.target == handler.target).map(|it| it.start);
            Some((object, code.ops[..start.min()? as usize].iter().rposition(is_entry)? as Pc))
        })
        .collect();
    regions.sort_by_key(|region| region.1);
    regions
}
