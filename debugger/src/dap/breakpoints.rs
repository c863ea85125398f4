//! The requests that set breakpoints. Each replaces all of its file, or all of its kind.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};
use vm::StackFrame;

use super::Adapter;
use super::inspection::Container;
use super::wire::Request;
use crate::command::Refusal;
use crate::session::{Address, Condition};

#[derive(Deserialize)]
struct Source {
    path: PathBuf,
}

#[derive(Deserialize)]
struct AtLine {
    line: u16,
}

#[derive(Deserialize)]
struct AtFunction {
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OnData {
    data_id: String,
}

impl Adapter<'_> {
    pub(super) fn set_line_breakpoints(&mut self, request: &Request) -> Result<Value, Refusal> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let file = real(&request.get::<Source>("source")?.path);
        let is_in_file = |method: &StackFrame| {
            self.loaded.sources.of_frame(method).is_some_and(|it| real(&it.path) == file)
        };
        let lines = request.get::<Option<Vec<AtLine>>>("breakpoints")?.unwrap_or_default();
        let conditions = lines.iter().map(|it| {
            let line = it.line.saturating_add(1 - self.first_line);
            reached(self.session.steps_at_line(line, &is_in_file))
        });
        Ok(self.replace(file.to_string_lossy().into_owned(), conditions.collect()))
    }

    pub(super) fn set_function_breakpoints(&mut self, request: &Request) -> Result<Value, Refusal> {
        let functions = request.get::<Vec<AtFunction>>("breakpoints")?;
        let conditions = functions.iter().map(|it| reached(self.session.entries_of(&it.name)));
        Ok(self.replace(request.command.clone(), conditions.collect()))
    }

    /// A variable's id is its container's reference and its position there.
    pub(super) fn describe_data_breakpoint(&self, request: &Request) -> Result<Value, Refusal> {
        let name = request.get::<&str>("name")?;
        let reference = request.get::<Option<usize>>("variablesReference")?;
        let cells =
            reference.map(|it| self.container_of(it)).transpose()?.map(|it| self.cells_of(it));
        let position = cells
            .and_then(|cells| Some(self.session.find(cells, name.trim_matches(['[', ']']))?.0));
        Ok(match reference.zip(position) {
            Some((reference, position)) => json!({
                "dataId": format!("{reference} {position}"),
                "description": format!("{name} is written"),
                "accessTypes": ["write"],
            }),
            None => {
                json!({"dataId": null, "description": "choose a variable, a field or an element"})
            }
        })
    }

    pub(super) fn set_data_breakpoints(&mut self, request: &Request) -> Result<Value, Refusal> {
        let condition = |data: &OnData| {
            let (reference, position) = data.data_id.split_once(' ')?;
            let container = self.container_of(reference.parse().ok()?).ok()?;
            let position =
                position.parse().ok().filter(|&it| it < self.cells_of(container).len())?;
            match container {
                Container::Locals(frame) => {
                    Some(Condition::Change(Address::Local(frame, position)))
                }
                Container::Object(id) => Some(Condition::Change(Address::Member(id, position))),
                Container::Statics => None,
            }
        };
        let conditions = request.get::<Vec<OnData>>("breakpoints")?.iter().map(condition).collect();
        Ok(self.replace(request.command.clone(), conditions))
    }

    /// A breakpoint without a condition is one that this trace never comes to.
    fn replace(&mut self, group: String, conditions: Vec<Option<Condition>>) -> Value {
        let (numbers, all) = (self.groups.entry(group).or_default(), &mut self.session.breakpoints);
        numbers.drain(..).for_each(|number| _ = all.delete(Some(number)));
        let answers = conditions.into_iter().map(|condition| match condition {
            Some(condition) => {
                let number = all.add("one of the editor's".to_owned(), condition);
                numbers.push(number);
                json!({"id": number, "verified": true})
            }
            None => {
                json!({"verified": false, "message": "this schedule never comes here in your code"})
            }
        });
        json!({"breakpoints": Value::from_iter(answers)})
    }
}

fn reached(steps: Vec<usize>) -> Option<Condition> {
    (!steps.is_empty()).then_some(Condition::Steps(steps))
}
