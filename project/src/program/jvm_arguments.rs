//! What the arguments of `java` mean to a checked program.

use std::num::NonZeroU32;
use std::path::Path;

use classpath::Jdk;

use crate::error::Error;

/// The options that change the graph of modules.
#[derive(Clone, Copy, PartialEq)]
pub enum ModuleOption {
    AddOpens,
    AddExports,
    AddModules,
}

/// Those that do not only tune HotSpot.
#[derive(Default)]
pub struct JvmArguments {
    pub properties: Vec<(String, String)>,
    pub module_options: Vec<(ModuleOption, String)>,
    pub processors: Option<NonZeroU32>,
    pub has_module_path: bool,
}

impl JvmArguments {
    /// Those of a build. Its modules run on the class path here, and so in the unnamed module.
    pub fn of_build(arguments: &[String]) -> Self {
        let mut found = Self::default();
        let mut words = arguments.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (option, attached) =
                word.split_once('=').map_or((word, None), |it| (it.0, Some(it.1)));
            if let Some(key) = option.strip_prefix("-D").filter(|key| !key.is_empty()) {
                found.properties.push((key.to_owned(), attached.unwrap_or_default().to_owned()));
            } else if let Some(kind) = ModuleOption::named(option) {
                found.add_for_jdk(kind, attached.or_else(|| words.next()).unwrap_or_default());
            } else if option == "-XX:ActiveProcessorCount" {
                found.processors = attached.and_then(|it| it.parse().ok());
            }
            found.has_module_path |= matches!(option, "--module-path" | "-p");
        }
        found
    }

    fn add_for_jdk(&mut self, kind: ModuleOption, value: &str) {
        let values: Vec<String> = match value.split_once('=') {
            Some((package, _readers)) => vec![format!("{package}=ALL-UNNAMED")],
            None => value.split(',').map(str::to_owned).collect(),
        };
        let starts = ["java.", "jdk.", "ALL-SYSTEM", "ALL-DEFAULT"];
        let of_jdk =
            values.into_iter().filter(|it| starts.iter().any(|start| it.starts_with(start)));
        self.module_options.extend(of_jdk.map(|value| (kind, value)));
    }
}

impl ModuleOption {
    fn named(option: &str) -> Option<Self> {
        [Self::AddOpens, Self::AddExports, Self::AddModules]
            .into_iter()
            .find(|it| it.names().0 == option)
    }

    /// The option, and the start of the properties in which HotSpot hands it to the JDK.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::AddOpens => ("--add-opens", "jdk.module.addopens."),
            Self::AddExports => ("--add-exports", "jdk.module.addexports."),
            Self::AddModules => ("--add-modules", "jdk.module.addmods."),
        }
    }

    pub(super) fn add_to(self, properties: &mut Vec<(String, String)>, value: String) {
        let prefix = self.names().1;
        let number = properties.iter().filter(|it| it.0.starts_with(prefix)).count();
        properties.push((format!("{prefix}{number}"), value));
    }

    /// Those among the properties that `java Main.java` would pass on to the compiler.
    pub(super) fn for_javac(properties: &[(String, String)]) -> Vec<String> {
        let given = |kind: Self| {
            let (option, prefix) = kind.names();
            let values = properties.iter().filter(move |it| it.0.starts_with(prefix));
            // The compiler does not know that name, and reads those modules anyway.
            values.filter(|it| it.1 != "ALL-DEFAULT").map(move |it| format!("{option}={}", it.1))
        };
        given(Self::AddExports).chain(given(Self::AddModules)).collect()
    }
}

/// What `java -jar` takes from a manifest. It passes over a package that the JDK does not have.
pub fn of_manifest(jar: &Path, jdk: &Jdk) -> Result<Vec<(ModuleOption, String)>, Error> {
    let jar = classpath::Jar::open(jar, jdk.release())?;
    let mut options = Vec::new();
    for (kind, name) in
        [(ModuleOption::AddOpens, "Add-Opens"), (ModuleOption::AddExports, "Add-Exports")]
    {
        for item in jar.attribute(name).unwrap_or_default().split_whitespace() {
            let Some((module, package)) = item.split_once('/') else { continue };
            let folder = package.replace('.', "/");
            let is_in_it = |class: &String| class.rsplit_once('/').is_some_and(|it| it.0 == folder);
            if jdk.class_names(module)?.iter().any(is_in_it) {
                options.push((kind, format!("{item}=ALL-UNNAMED")));
            }
        }
    }
    Ok(options)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn properties_processors_and_the_modules_of_the_jdk_count() {
        let line = "-Xmx1g -Da=b=c -Dflag --add-opens java.base/java.lang=app -javaagent:x.jar=y \
                    --add-opens=app/app.inner=junit --add-opens=java.base/java.util=ALL-UNNAMED \
                    -XX:ActiveProcessorCount=3 --add-modules ALL-MODULE-PATH,jdk.incubator.vector \
                    --add-exports";
        let words: Vec<String> = line.split(' ').map(Into::into).collect();
        let JvmArguments { mut properties, module_options, processors, .. } =
            JvmArguments::of_build(&words);
        module_options.into_iter().for_each(|(kind, value)| kind.add_to(&mut properties, value));
        let found: Vec<_> = properties.iter().map(|(k, v)| format!("{k} {v}")).collect();
        let expected = [
            "a b=c",
            "flag ",
            "jdk.module.addopens.0 java.base/java.lang=ALL-UNNAMED",
            "jdk.module.addopens.1 java.base/java.util=ALL-UNNAMED",
            "jdk.module.addmods.0 jdk.incubator.vector",
        ];
        assert_eq!(found, expected);
        assert_eq!(processors, NonZeroU32::new(3));
    }
}
