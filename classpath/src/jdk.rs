//! Finds the user's JDK, and checks that its class library can be run.

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::error::Error;
use crate::image::{Image, ImageError, JdkClass};

const RELEASES: RangeInclusive<u16> = 17..=25;

/// Where a JDK lies in a folder that people take for one: itself, a conda prefix, a macOS bundle.
const HOMES: [&str; 3] = [".", "lib/jvm", "Contents/Home"];

/// Where Linux and macOS keep their JDKs.
const INSTALLED: [&str; 2] = ["/usr/lib/jvm", "/Library/Java/JavaVirtualMachines"];

/// An installed JDK whose class library can be run.
pub struct Jdk {
    home: PathBuf,
    release: u16,
    version: String,
    image: Image,
}

impl Jdk {
    /// Opens `explicit`, or else `JAVA_HOME`, or else the JDK of the `java` on `PATH`.
    pub fn locate(explicit: Option<&Path>) -> Result<Self, Error> {
        let java_home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
        let (folder, origin) = if let Some(folder) = explicit {
            (folder.to_owned(), "given by --jdk")
        } else if let Some(folder) = java_home {
            (folder.into(), "given by JAVA_HOME")
        } else if let Some(folder) = home_of_java_on_path() {
            (folder, "the home of the `java` on PATH")
        } else {
            return Err(Error(format!(
                "no JDK found: JAVA_HOME is not set and no `java` is on PATH. {}",
                way_out()
            )));
        };
        Self::open(&folder).map_err(|problem| {
            let advice = match home_around(&folder) {
                Some(home) => format!(
                    "is a part of a JDK, and not its folder. Name {} instead",
                    home.display()
                ),
                None => format!("{problem}. {}{}", way_out(), Self::alternatives_to(&folder)),
            };
            Error(format!("{} ({origin}) {advice}", folder.display()))
        })
    }

    /// A line that names the usable JDKs in `folder`, and in the system's own places, if any.
    fn alternatives_to(folder: &Path) -> String {
        let places = INSTALLED.iter().map(Path::new).chain([folder]);
        let children = places.flat_map(fs::read_dir).flatten().flatten();
        let usable = children.filter_map(|child| Self::open(&child.path()).ok());
        let homes: BTreeSet<_> = usable.map(|jdk| jdk.home.display().to_string()).collect();
        match Vec::from_iter(homes).join(", ") {
            none if none.is_empty() => none,
            homes => format!("\nThese are installed: {homes}"),
        }
    }

    /// An error completes a sentence whose subject is the folder.
    fn open(folder: &Path) -> Result<Self, String> {
        let home = find_home(folder).map_err(|error| format!("is not a JDK: {error}"))?;
        let stated = stated_version(&home);
        if let Some(release) = stated.as_deref().and_then(feature_release) {
            check_release(release)?;
        }
        if !image_path(&home).is_file() {
            return Err("is not a JDK of a supported release: it has no lib/modules".into());
        }
        let unusable = |error| format!("cannot be used: its lib/modules {error}");
        let image = Image::open(&image_path(&home)).map_err(unusable)?;
        // Some distributions have no `release` file, and the classes are what will run.
        let release = release_of_classes(&image).map_err(unusable)?;
        check_release(release)?;
        if image.find_class("java/io/WinNTFileSystem").map_err(unusable)?.is_some() {
            return Err("is a JDK for Windows, whose native methods Heddle lacks; \
                        use Heddle under WSL, with a JDK for Linux"
                .into());
        }
        let version = stated.unwrap_or_else(|| release.to_string());
        Ok(Self { home, release, version, image })
    }

    /// Absolute, with links resolved.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The feature release, such as 21.
    pub fn release(&self) -> u16 {
        self.release
    }

    /// What the user should hear of a release that is newer than any that Heddle was made for.
    pub fn warning(&self) -> Option<String> {
        let (release, newest) = (self.release, *RELEASES.end());
        (release > newest).then(|| {
            format!(
                "JDK {release} is newer than this version of Heddle knows, so more may be \
                 `unsupported`; --jdk can name a JDK up to {newest}"
            )
        })
    }

    /// The full version, such as `21.0.10`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The path of a program of this JDK, such as `javac`.
    pub fn tool(&self, name: &str) -> Result<PathBuf, Error> {
        executable(&self.home.join("bin"), name).ok_or_else(|| {
            Error(format!(
                "{} has no bin/{name}, so it is only a Java runtime. \
                 Install a full JDK and name it with --jdk or JAVA_HOME",
                self.home.display()
            ))
        })
    }

    /// Looks up a class by its internal name.
    pub fn find_class(&self, name: &str) -> Result<Option<JdkClass>, Error> {
        self.image.find_class(name).map_err(|error| self.image_error(&error))
    }

    /// The internal names of the classes in `module`, sorted.
    pub fn class_names(&self, module: &str) -> Result<Vec<String>, Error> {
        self.image.class_names(module).map_err(|error| self.image_error(&error))
    }

    /// All of `lib/modules`.
    pub fn image_bytes(&self) -> &'static [u8] {
        self.image.bytes()
    }

    #[cold]
    fn image_error(&self, error: &ImageError) -> Error {
        Error(format!("{} {error}. {}", image_path(&self.home).display(), way_out()))
    }
}

fn way_out() -> String {
    let (oldest, newest) = RELEASES.into_inner();
    format!("Install a JDK from {oldest} to {newest} and name its folder with --jdk or JAVA_HOME")
}

fn image_path(home: &Path) -> PathBuf {
    home.join("lib").join("modules")
}

/// The JDK that `folder` is, holds or links to; failing that, `folder` itself.
fn find_home(folder: &Path) -> std::io::Result<PathBuf> {
    let linked = executable(&folder.join("bin"), "java").and_then(|java| home_of_java(&java));
    let mut candidates = HOMES.iter().map(|home| folder.join(home)).chain(linked);
    candidates.find(|home| image_path(home).is_file()).as_deref().unwrap_or(folder).canonicalize()
}

fn home_of_java_on_path() -> Option<PathBuf> {
    let java = env::split_paths(&env::var_os("PATH")?).find_map(|bin| executable(&bin, "java"))?;
    home_behind(&java).or_else(|| home_of_java(&java))
}

/// The JDK of one of its programs or of its `bin`, which people give in place of its folder.
fn home_around(part: &Path) -> Option<PathBuf> {
    let program = executable(part, "java").or_else(|| part.is_file().then(|| part.to_owned()))?;
    home_behind(&program)
}

fn home_behind(program: &Path) -> Option<PathBuf> {
    let is_java = program.file_stem().is_some_and(|name| name == "java");
    let linked = home_of_java(program).filter(|home| image_path(home).is_file());
    linked.or_else(|| is_java.then(|| home_told_by(program))?)
}

/// For a `java` that only starts the real one, as those of macOS and of version managers do.
fn home_told_by(java: &Path) -> Option<PathBuf> {
    let output =
        Command::new(java).args(["-XshowSettings:properties", "-version"]).output().ok()?;
    let settings = String::from_utf8_lossy(&output.stderr);
    settings.lines().find_map(|line| line.trim().strip_prefix("java.home = ")).map(PathBuf::from)
}

fn home_of_java(java: &Path) -> Option<PathBuf> {
    Some(java.canonicalize().ok()?.parent()?.parent()?.to_owned())
}

fn executable(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(folder.join(format!("{name}{EXE_SUFFIX}"))).filter(|path| path.is_file())
}

fn stated_version(home: &Path) -> Option<String> {
    let text = fs::read_to_string(home.join("release")).ok()?;
    let value = text.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="))?;
    Some(value.trim().trim_matches('"').to_owned())
}

/// 8 for `1.8.0_402`, 21 for `21.0.10`, 26 for `26-ea`.
fn feature_release(version: &str) -> Option<u16> {
    let version = version.strip_prefix("1.").unwrap_or(version);
    version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn release_of_classes(image: &Image) -> Result<u16, ImageError> {
    const MAJOR_VERSION_MINUS_RELEASE: u16 = 44;
    match image.find_class("java/lang/Object")?.map(|class| class.bytes) {
        Some(&[0xCA, 0xFE, 0xBA, 0xBE, _, _, high, low, ..]) => {
            Ok(u16::from_be_bytes([high, low]).saturating_sub(MAJOR_VERSION_MINUS_RELEASE))
        }
        _ => Err(ImageError::Damaged),
    }
}

fn check_release(release: u16) -> Result<(), String> {
    if release < *RELEASES.start() {
        Err(format!("is JDK {release}, which is too old"))
    } else {
        Ok(())
    }
}
