//! The page's own code, as it stands in `viewer/`. Nothing has to be built first.

macro_rules! embed {
    ($($file:literal),* $(,)?) => {
        [$(include_str!(concat!("../../../viewer/", $file))),*]
    };
}

pub fn style() -> String {
    embed![
        "style/theme.css",
        "style/page.css",
        "style/schedule.css",
        "style/graph.css",
        "style/machine.css"
    ]
    .concat()
}

/// A page that is opened as a file cannot import, so the modules are joined into one. Each comes
/// after those that it imports.
pub fn script() -> String {
    let modules = embed![
        "src/format.js",
        "src/dom.js",
        "src/names.js",
        "src/address.js",
        "src/history.js",
        "src/virtual-list.js",
        "src/graph/draw.js",
        "src/graph/columns.js",
        "src/graph/viewport.js",
        "src/syntax.js",
        "src/source.js",
        "src/schedule/recording.js",
        "src/schedule/effects.js",
        "src/schedule/cursor.js",
        "src/schedule/controls.js",
        "src/schedule/lanes.js",
        "src/schedule/steps.js",
        "src/schedule/code.js",
        "src/schedule/threads.js",
        "src/schedule/variables.js",
        "src/schedule/heap.js",
        "src/schedule/waits.js",
        "src/schedule/graphs.js",
        "src/schedule/view.js",
        "src/coverage.js",
        "src/machine.js",
        "src/summary.js",
        "src/result.js",
        "src/main.js",
    ];
    modules.map(without_imports).concat()
}

/// It relies on the layout that the formatter gives: the imports start their lines, and end one.
fn without_imports(module: &str) -> String {
    let (mut text, mut is_in_import) = (String::new(), false);
    for line in module.lines() {
        is_in_import |= line.starts_with("import ");
        if !is_in_import {
            text.extend([line, "\n"]);
        }
        is_in_import &= !line.ends_with(';');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_go_and_all_else_stays() {
        let module =
            "import { a } from './a.js';\nimport {\n  b,\n} from './b.js';\nexport let c;\n";
        assert_eq!(without_imports(module), "export let c;\n");
    }

    #[test]
    fn the_code_cannot_end_its_own_element() {
        let code = (script() + &style()).to_lowercase();
        for markup in ["</script", "</style", "<!--"] {
            assert!(!code.contains(markup), "{markup}");
        }
    }
}
