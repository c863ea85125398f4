//! What the arguments of `java` mean to a checked program.

/// The `-D` options, and the module options as the properties in which HotSpot hands them to the
/// JDK. All of the user's code is in the unnamed module. Other arguments tune HotSpot.
pub fn properties(arguments: &[String]) -> Vec<(String, String)> {
    let mut properties = Vec::<(String, String)>::new();
    let mut words = arguments.iter().map(String::as_str);
    while let Some(word) = words.next() {
        let (option, attached) = word.split_once('=').map_or((word, None), |it| (it.0, Some(it.1)));
        if let Some(key) = option.strip_prefix("-D").filter(|key| !key.is_empty()) {
            properties.push((key.to_owned(), attached.unwrap_or_default().to_owned()));
            continue;
        }
        let prefix = match option {
            "--add-opens" => "jdk.module.addopens.",
            "--add-exports" => "jdk.module.addexports.",
            "--add-modules" => "jdk.module.addmods.",
            _ => continue,
        };
        let value = attached.or_else(|| words.next()).unwrap_or_default();
        let values: Vec<String> = match value.split_once('=') {
            Some((package, _readers)) => vec![format!("{package}=ALL-UNNAMED")],
            None => value.split(',').map(str::to_owned).collect(),
        };
        for value in
            values.into_iter().filter(|it| it.starts_with("java.") || it.starts_with("jdk."))
        {
            let number = properties.iter().filter(|it| it.0.starts_with(prefix)).count();
            properties.push((format!("{prefix}{number}"), value));
        }
    }
    properties
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn properties_and_the_modules_of_the_jdk_count() {
        let line = "-Xmx1g -Da=b=c -Dflag --add-opens java.base/java.lang=app -javaagent:x.jar=y \
                    --add-opens=app/app.inner=junit --add-opens=java.base/java.util=ALL-UNNAMED \
                    --add-modules ALL-MODULE-PATH,jdk.incubator.vector --add-exports";
        let words: Vec<String> = line.split(' ').map(Into::into).collect();
        let found: Vec<_> = properties(&words).iter().map(|(k, v)| format!("{k} {v}")).collect();
        let expected = [
            "a b=c",
            "flag ",
            "jdk.module.addopens.0 java.base/java.lang=ALL-UNNAMED",
            "jdk.module.addopens.1 java.base/java.util=ALL-UNNAMED",
            "jdk.module.addmods.0 jdk.incubator.vector",
        ];
        assert_eq!(found, expected);
    }
}
