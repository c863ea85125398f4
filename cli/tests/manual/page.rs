//! The repository's Markdown files, and the parts of one that the tests read.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub static ROOT: LazyLock<PathBuf> =
    LazyLock::new(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize().unwrap());

/// Folders of tools and of their output, as are those whose names begin with a dot.
const NOT_OURS: [&str; 3] = ["build", "node_modules", "target"];

#[derive(Clone)]
pub struct Page {
    /// The path from the top of the repository.
    pub name: String,
    pub text: String,
}

/// A fenced block of code.
pub struct Block {
    /// What follows the opening fence: the language, and then words of the form `key=value`.
    info: String,
    pub text: String,
    /// Where the text lies in the page.
    pub range: Range<usize>,
}

impl Page {
    pub fn all() -> Vec<Self> {
        let mut pages = Vec::new();
        let mut folders = vec![ROOT.clone()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                let name = entry.file_name().to_string_lossy().into_owned();
                if name.starts_with('.') || NOT_OURS.contains(&name.as_str()) {
                    continue;
                }
                if entry.file_type().unwrap().is_dir() {
                    folders.push(entry.path());
                } else if name.ends_with(".md") {
                    pages.push(Self::read(&entry.path()));
                }
            }
        }
        pages.sort_by(|a, b| a.name.cmp(&b.name));
        pages
    }

    fn read(path: &Path) -> Self {
        let name = path.strip_prefix(&*ROOT).unwrap().to_str().unwrap().to_owned();
        Self { name, text: fs::read_to_string(path).unwrap() }
    }

    pub fn path(&self) -> PathBuf {
        ROOT.join(&self.name)
    }

    /// The file and the line, as an editor reads them.
    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.name, self.text[..offset].matches('\n').count() + 1)
    }

    pub fn blocks(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut events = self.events();
        while let Some((event, whole)) = events.next() {
            let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else { continue };
            let mut block = Block { info: info.into_string(), text: String::new(), range: whole };
            while let Some((Event::Text(text), range)) = events.next() {
                let start = if block.text.is_empty() { range.start } else { block.range.start };
                block.range = start..range.end;
                block.text.push_str(&text);
            }
            blocks.push(block);
        }
        blocks
    }

    /// The destination of each link and image, with its offset.
    pub fn links(&self) -> impl Iterator<Item = (String, usize)> {
        self.events().filter_map(|(event, range)| match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                Some((dest_url.into_string(), range.start))
            }
            _ => None,
        })
    }

    pub fn headings(&self) -> Vec<String> {
        let mut headings = Vec::new();
        let mut open = None;
        for (event, _) in self.events() {
            match (event, &mut open) {
                (Event::Start(Tag::Heading { .. }), _) => open = Some(String::new()),
                (Event::Text(text) | Event::Code(text), Some(heading)) => heading.push_str(&text),
                (Event::End(TagEnd::Heading(_)), _) => headings.extend(open.take()),
                _ => {}
            }
        }
        headings
    }

    fn events(&self) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES).into_offset_iter()
    }
}

impl Block {
    pub fn language(&self) -> &str {
        self.info.split(' ').next().unwrap_or_default()
    }

    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.info.split(' ').find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }
}
