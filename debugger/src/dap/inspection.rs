//! The requests that look at the current step: threads, stacks, variables and sources.

use explain::inspect::{Cell, FrameId, ObjectId, Status, ThreadId, Value as Held, present};
use serde_json::{Value, json};

use super::Adapter;
use super::wire::Request;
use crate::command::{Command, Refusal};

/// What a `variablesReference` stands for. Zero means nothing, as it does for every id here.
#[derive(Clone, Copy)]
pub(super) enum Container {
    Statics,
    Locals(FrameId),
    Object(ObjectId),
}

impl Container {
    fn reference(self) -> usize {
        match self {
            Self::Statics => 1,
            Self::Locals(frame) => 2 * frame + 2,
            Self::Object(object) => 2 * object + 3,
        }
    }
}

impl<'a> Adapter<'a> {
    pub(super) fn threads(&self) -> Value {
        let (session, threads) = (&self.session, &self.loaded.recording.threads);
        let is_shown = |&id: &ThreadId| {
            id == session.thread || threads[id].state.at(session.step).status != Status::Ended
        };
        let shown = session.started_threads().filter(is_shown);
        let shown = shown.map(|id| json!({"id": id + 1, "name": session.thread_heading(id)}));
        json!({"threads": Value::from_iter(shown)})
    }

    pub(super) fn stack_trace(&self, request: &Request) -> Result<Value, Refusal> {
        let (recording, step) = (&self.loaded.recording, self.session.step);
        let stack =
            || Ok::<_, Refusal>(recording.stack(self.thread_of(request.get("threadId")?)?, step));
        let start = request.get::<Option<usize>>("startFrame")?.unwrap_or(0);
        let levels = request.get::<Option<usize>>("levels")?.filter(|&it| it > 0);
        let frames = stack()?.skip(start).take(levels.unwrap_or(usize::MAX)).map(|frame| {
            let place = recording.place(frame, step);
            let source =
                self.source(recording.frames[frame].method).filter(|_| place.line.is_some());
            let line = place.line.filter(|_| source.is_some());
            let mut shown = json!({
                "id": frame + 1,
                "name": format!("{}.{}", place.class, place.method),
                "line": line.map_or(0, |it| it.saturating_sub(1) + self.first_line),
                "column": u8::from(line.is_some()),
                "presentationHint": if place.is_user_code { "normal" } else { "subtle" },
            });
            source.into_iter().for_each(|source| shown["source"] = source);
            shown
        });
        Ok(json!({"stackFrames": Value::from_iter(frames), "totalFrames": stack()?.count()}))
    }

    pub(super) fn scopes(&self, request: &Request) -> Result<Value, Refusal> {
        let locals = Container::Locals(self.frame_of(request.get("frameId")?)?);
        let scopes = [("Locals", locals), ("Statics", Container::Statics)].map(|(name, it)| {
            json!({"name": name, "variablesReference": it.reference(), "expensive": false})
        });
        Ok(json!({"scopes": scopes}))
    }

    pub(super) fn variables(&self, request: &Request) -> Result<Value, Refusal> {
        let (session, objects) = (&self.session, &self.loaded.recording.objects);
        let container = self.container_of(request.get("variablesReference")?)?;
        let named: Vec<(String, Held)> = match container {
            Container::Statics => (session.known_objects())
                .filter_map(|id| Some((objects[id].statics_of.clone()?, Held::Object(id))))
                .collect(),
            _ => present(self.cells_of(container), session.step)
                .map(|(cell, value)| (session.key_text(&cell.key), value.clone()))
                .collect(),
        };
        let variables = named.iter().map(|(name, value)| {
            let (value, reference) = self.show(value);
            json!({"name": name, "value": value, "variablesReference": reference})
        });
        Ok(json!({"variables": Value::from_iter(variables)}))
    }

    /// In the console, what is no expression may be a command of the terminal's that only looks.
    pub(super) fn evaluate(&mut self, request: &Request) -> Result<Value, Refusal> {
        let text = request.get::<&str>("expression")?.trim();
        if let Some(frame) = request.get("frameId")? {
            self.session.frame = Some(self.frame_of(frame)?);
        }
        let (result, reference) = match (self.session.evaluate(text), Command::parse(text)) {
            (Ok((value, _)), _) => self.show(&value),
            (Err(_), Ok(command))
                if request.arguments["context"] == "repl" && command.only_looks() =>
            {
                (self.session.obey(command)?.into(), 0)
            }
            (Err(refusal), _) => return Err(refusal),
        };
        Ok(json!({"result": result, "variablesReference": reference}))
    }

    pub(super) fn source_text(&self, request: &Request) -> Result<Value, Refusal> {
        let method = request.get::<usize>("sourceReference")?.wrapping_sub(1);
        let method = self.loaded.recording.methods.get(method);
        let file = method
            .and_then(|it| self.loaded.sources.of_frame(it))
            .ok_or("there is no such source")?;
        Ok(json!({"content": file.lines.join("\n")}))
    }

    /// That of a method, by its position. An editor cannot open a file in a jar by its path.
    fn source(&self, method: usize) -> Option<Value> {
        let (methods, sources) = (&self.loaded.recording.methods, &self.loaded.sources);
        let file = sources.of_frame(&methods[method])?;
        let name = file.path.file_name()?.to_string_lossy();
        let path = std::path::absolute(&file.path).ok()?;
        let mut source = json!({"name": name, "path": path.to_string_lossy()});
        if file.is_in_jar {
            let first = methods
                .iter()
                .position(|it| sources.of_frame(it).is_some_and(|it| it.path == file.path));
            source["sourceReference"] = (first? + 1).into();
        }
        Some(source)
    }

    /// A value's text, and the reference to what is in it.
    fn show(&self, value: &Held) -> (String, usize) {
        let reference =
            if let &Held::Object(id) = value { Container::Object(id).reference() } else { 0 };
        (self.session.summary(value), reference)
    }

    pub(super) fn cells_of(&self, container: Container) -> &'a [Cell] {
        match container {
            Container::Statics => &[],
            Container::Locals(frame) => &self.loaded.recording.frames[frame].locals,
            Container::Object(object) => &self.loaded.recording.objects[object].cells,
        }
    }

    pub(super) fn container_of(&self, reference: usize) -> Result<Container, Refusal> {
        let (recording, position) = (&self.loaded.recording, (reference / 2).wrapping_sub(1));
        match reference % 2 {
            _ if reference == 1 => Ok(Container::Statics),
            0 if position < recording.frames.len() => Ok(Container::Locals(position)),
            1 if position < recording.objects.len() => Ok(Container::Object(position)),
            _ => Err(format!("there are no variables {reference}")),
        }
    }

    pub(super) fn thread_of(&self, id: usize) -> Result<ThreadId, Refusal> {
        position(id, self.loaded.recording.threads.len(), "thread")
    }

    fn frame_of(&self, id: usize) -> Result<FrameId, Refusal> {
        position(id, self.loaded.recording.frames.len(), "frame")
    }
}

fn position(id: usize, count: usize, kind: &str) -> Result<usize, Refusal> {
    id.checked_sub(1).filter(|&it| it < count).ok_or_else(|| format!("there is no {kind} {id}"))
}
