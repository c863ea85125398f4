//! Finds the fields that nothing depends on, such as statistics, so that they can leave the state.
//!
//! A write to a *sliced* field of a shared object stores nothing. So its reads see nonsense, which
//! does no harm for as long as each flows only into other sliced fields of the same object. Every
//! read is checked for that, before anything can be done with it.

use std::collections::BTreeSet;
use std::sync::Arc;

use classfile::Constant;
use classfile::code::{Op, Pc};
use classfile::descriptor::BasicType;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use vm::{Body, FieldRef, Location, LocationId, Program};

use crate::assumptions::{Refinement, Site};

/// A field that has had fewer values than these is not worth a restart.
const MANY_VALUES: usize = 4;

#[derive(Clone, Default)]
pub struct Slicing {
    pub is_on: bool,
    /// By location.
    statuses: Vec<Status>,
    /// The first values that have been written to each idle field.
    values: FxHashMap<LocationId, SmallVec<[u64; MANY_VALUES]>>,
    /// The fields into which the read at each site flows. `None` if anything else can see it.
    sinks: FxHashMap<Site, Option<Arc<[LocationId]>>>,
    /// Those of a trace.
    names: BTreeSet<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Status {
    #[default]
    Unknown,
    /// No read has mattered so far.
    Idle,
    Sliced,
    Needed,
}

impl Slicing {
    /// For a replay, in which a cycle closes only without these fields.
    pub fn of_names(names: BTreeSet<String>) -> Self {
        Self { is_on: !names.is_empty(), names, ..Self::default() }
    }

    pub fn names(&self, program: &Program) -> BTreeSet<String> {
        self.sliced().map(|location| program.location(location).to_string()).collect()
    }

    pub(crate) fn sliced(&self) -> impl Iterator<Item = LocationId> {
        (0..).zip(&self.statuses).filter(|it| *it.1 == Status::Sliced).map(|it| it.0)
    }

    /// The idle fields that have had many values.
    pub fn proposals(&self) -> Vec<Refinement> {
        let varying = self.values.iter().filter(|(_, values)| values.len() == MANY_VALUES);
        let mut idle: Vec<_> = varying.map(|(&location, _)| location).collect();
        idle.retain(|&location| self.statuses[location as usize] == Status::Idle);
        idle.sort_unstable();
        idle.into_iter().map(Refinement::Sliced).collect()
    }

    /// The reads of a sliced field must be watched, so none stays sliced when that is forgotten.
    pub(crate) fn forget(&mut self) {
        self.statuses.clear();
        self.values.clear();
    }

    /// Whether an access to the location needs a closer look.
    #[inline(always)]
    pub(crate) fn concerns(&self, location: LocationId) -> bool {
        self.is_on && self.statuses.get(location as usize) != Some(&Status::Needed)
    }

    /// Says whether the write is to store nothing.
    pub(crate) fn write(&mut self, program: &Program, location: LocationId, value: u64) -> bool {
        let status = *self.status(program, location);
        if status == Status::Idle {
            let values = self.values.entry(location).or_default();
            if values.len() < MANY_VALUES && !values.contains(&value) {
                values.push(value);
            }
        }
        status == Status::Sliced
    }

    /// For a read by the op at `pc`. It must not be made if this returns refinements.
    pub(crate) fn read(
        &mut self,
        program: &Program,
        location: LocationId,
        (body, pc): (&'static Body, Pc),
    ) -> Vec<Refinement> {
        let status = *self.status(program, location);
        let Location::Field(field) = program.location(location) else { return Vec::new() };
        if status == Status::Needed {
            return Vec::new();
        }
        let sinks = self.sinks.entry((body.method.id, pc));
        let sinks = sinks.or_insert_with(|| sinks_of(body, pc, field)).clone();
        let is_needed = |sink: &LocationId| *self.status(program, *sink) == Status::Needed;
        match (sinks.filter(|sinks| !sinks.iter().any(is_needed)), status) {
            (Some(sinks), Status::Sliced) => {
                let kept = sinks.iter().filter(|&&it| self.statuses[it as usize] != Status::Sliced);
                kept.map(|&sink| Refinement::Sliced(sink)).collect()
            }
            (Some(_), _) => Vec::new(),
            (None, Status::Sliced) => vec![Refinement::Needed(location)],
            (None, _) => {
                *self.status(program, location) = Status::Needed;
                Vec::new()
            }
        }
    }

    pub(crate) fn slice(&mut self, program: &Program, location: LocationId) {
        let status = self.status(program, location);
        if *status == Status::Idle {
            *status = Status::Sliced;
        }
    }

    /// Fields that seemed idle together are often read together, as by a test's last assertions.
    /// So the others are no longer sliced either, which spares a restart for each.
    pub(crate) fn need(&mut self, program: &Program, location: LocationId) {
        let sliced = self.statuses.iter_mut().filter(|status| **status == Status::Sliced);
        sliced.for_each(|status| *status = Status::Idle);
        *self.status(program, location) = Status::Needed;
    }

    fn status(&mut self, program: &Program, location: LocationId) -> &mut Status {
        if self.statuses.len() <= location as usize {
            self.statuses.resize(location as usize + 1, Status::Unknown);
        }
        let (status, location) =
            (&mut self.statuses[location as usize], program.location(location));
        if *status == Status::Unknown {
            *status = match location {
                Location::Field(field) if !can_be_sliced(field) => Status::Needed,
                Location::Field(_) if self.names.contains(&location.to_string()) => Status::Sliced,
                Location::Field(_) => Status::Idle,
                Location::Elements(_) => Status::Needed,
            };
        }
        status
    }
}

/// Natives read final fields and those of the platform unseen, and a reference keeps its object alive.
fn can_be_sliced(field: FieldRef) -> bool {
    (field.class.is_user_code || field.class.is_library())
        && field.basic_type != BasicType::Reference
        && !field.is_final()
}

/// Only fields of the same object qualify, since the writes to an unshared one would go unseen.
fn sinks_of(body: &Body, pc: Pc, source: FieldRef) -> Option<Arc<[LocationId]>> {
    let (code, pool) = (&body.code, body.method.source);
    let member = |index: u16| match pool.constant(index) {
        Ok(Constant::Field(member)) => Some(member),
        _ => None,
    };
    let (holder, read) = match code.ops[pc as usize] {
        Op::GetField { object, index, .. } => (Some(object), member(index)?),
        Op::GetStatic { index, .. } => (None, member(index)?),
        _ => return None,
    };
    let sink = |&store: &Pc| {
        let index = match (&code.ops[store as usize], holder) {
            (&Op::PutField { object, index, .. }, Some(holder))
                if object == holder && code.keeps(holder, pc, store) =>
            {
                index
            }
            (&Op::PutStatic { index, .. }, None) => index,
            _ => return None,
        };
        let written = member(index).filter(|it| it.class == read.class)?;
        // Below the declaring class, another name could be that of a field which hides this one.
        let is_sure = written.name == read.name || read.class == source.class.name;
        let mut fields = source.class.fields().iter().filter(|_| is_sure);
        let field =
            fields.find(|it| (it.name, it.descriptor) == (written.name, written.descriptor));
        Some(field?.location)
    };
    let fate = code.fate(body.liveness(), pc).filter(|fate| !fate.is_returned)?;
    fate.stores.iter().map(sink).collect()
}
