//! Finds the places at which a schedule stops again, after the classes have been compiled anew.

use classfile::code::actions;
use classfile::{ClassFile, Member, access};
use execution::Point;
use serde::{Deserialize, Serialize};
use vm::{Launch, Program, SiteName, Support};
use xxhash_rust::xxh3::Xxh3;

use super::{Schedule, Until};

/// Says what the instruction at a place does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Landmark {
    /// As a step has them. For a class that is generated for a call site, the other fields describe
    /// that site.
    class: String,
    method: String,
    offset: u16,
    /// The method that holds the instruction, with its descriptor.
    host: String,
    /// A hash of all that method's actions. It tells lambdas apart, whose numbers may change.
    body: String,
    action: String,
    /// How many earlier instructions of the method do the same.
    earlier: usize,
}

impl Schedule {
    /// The same, with a landmark for each place that can have one.
    pub fn with_landmarks(self, program: &Program) -> Self {
        let places = self.steps.iter().filter_map(|step| match &step.until {
            Until::Before(Point { class, method, offset, .. }) => Some((class, method, *offset)),
            _ => None,
        });
        let places = std::collections::BTreeSet::from_iter(places).into_iter();
        let landmarks = places.filter_map(|it| Landmark::at(it.0, it.1, it.2, program)).collect();
        Self { landmarks, ..self }
    }

    /// The same, with each stop moved to where its landmark is now. One that is gone stays put.
    pub fn fitted_to(&self, launch: &Launch, support: &Support) -> Self {
        let moves = self.landmarks.iter().filter_map(|landmark| {
            Some((
                (&landmark.class, &landmark.method, landmark.offset),
                landmark.find(launch, support)?,
            ))
        });
        let moves = std::collections::BTreeMap::from_iter(moves);
        let mut fitted = self.clone();
        for step in &mut fitted.steps {
            if let Until::Before(Point { class, method, offset, .. }) = &mut step.until
                && let Some(now) = moves.get(&(&*class, &*method, *offset)).cloned()
            {
                (*class, *method, *offset) = now;
            }
        }
        fitted
    }
}

impl Landmark {
    fn at(class: &str, method: &str, offset: u16, program: &Program) -> Option<Self> {
        let generated = SiteName::parse(class);
        let name = generated.as_ref().map_or(class, |it| it.host);
        let file = program.classes.iter().find(|(_, it)| it.name == name)?.1.file.as_ref()?;
        let (host, site) = match generated {
            Some(site) => (file.methods.get(site.method_slot)?, site.offset),
            None => (file.methods.iter().find(|it| signature(it) == method)?, offset),
        };
        let all = actions(file, host).ok()?;
        // A synchronized method takes its lock at offset zero, whatever instruction is there.
        let is_entry = site == 0 && host.access & access::SYNCHRONIZED != 0;
        let position = all.iter().position(|it| it.0 == site).filter(|_| !is_entry)?;
        let action = all[position].1.clone();
        Some(Self {
            class: class.to_owned(),
            method: method.to_owned(),
            offset,
            host: signature(host),
            body: fingerprint(&all),
            earlier: all[..position].iter().filter(|it| it.1 == action).count(),
            action,
        })
    }

    /// The class, the method and the offset that it has now.
    fn find(&self, launch: &Launch, support: &Support) -> Option<(String, String, u16)> {
        let generated = SiteName::parse(&self.class);
        let file =
            read_class(generated.as_ref().map_or(&self.class, |it| it.host), launch, support)?;
        let slot = self.find_host(&file)?;
        let all = actions(&file, &file.methods[slot]).ok()?;
        let &(offset, _) = all.iter().filter(|it| it.1 == self.action).nth(self.earlier)?;
        Some(match generated {
            Some(old) => {
                let class = SiteName { method_slot: slot, offset, ..old }.to_string();
                (class, self.method.clone(), self.offset)
            }
            None => (self.class.clone(), signature(&file.methods[slot]), offset),
        })
    }

    fn find_host(&self, file: &ClassFile) -> Option<usize> {
        let named = file.methods.iter().position(|it| signature(it) == self.host);
        let is_twin = |&slot: &usize| {
            let method = &file.methods[slot];
            self.host.starts_with("lambda$")
                && method.name.starts_with("lambda$")
                && self.host.ends_with(method.descriptor)
                && actions(file, method).is_ok_and(|all| fingerprint(&all) == self.body)
        };
        named.into_iter().chain(0..file.methods.len()).find(is_twin).or(named)
    }
}

fn read_class(name: &str, launch: &Launch, support: &Support) -> Option<ClassFile> {
    let of_jdk = launch.jdk.find_class(name).ok()?.map(|class| class.bytes);
    let bytes = of_jdk.or_else(|| Some(launch.class_path.find_class(name).ok()??.bytes))?;
    ClassFile::parse_with_filter(bytes, support.instruction_filter).ok()
}

fn signature(method: &Member) -> String {
    format!("{}{}", method.name, method.descriptor)
}

fn fingerprint(actions: &[(u16, String)]) -> String {
    let mut hash = Xxh3::new();
    actions.iter().for_each(|(_, text)| hash.update(format!("{text}\n").as_bytes()));
    format!("{:016x}", hash.digest())
}
