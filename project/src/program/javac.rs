//! Calls the JDK's compiler.

use std::collections::HashSet;
use std::env::join_paths;
use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, Stdio};

use classpath::{ClassPath, Jdk};
use vm::Environment;

use super::{complaints, neighbours};
use crate::encoding::Encoding;
use crate::error::Error;
use crate::files::{write_classes, write_file};

/// More than javac opens besides the jars of its class path.
const OTHER_OPEN_FILES: u64 = 64;

/// How a source is read, and what it may use.
#[derive(Clone, Copy)]
pub struct Compilation<'a> {
    pub class_path: &'a [PathBuf],
    pub module_options: &'a [String],
    pub encoding: &'a Encoding,
}

/// Compiles `file`, finding other sources under `root`. Returns the folder of classes in `scratch`.
pub fn javac(
    jdk: &Jdk,
    file: &Path,
    root: &Path,
    compilation: Compilation,
    scratch: &Path,
) -> Result<PathBuf, Error> {
    let classes = scratch.join("classes");
    fs::create_dir(&classes).map_err(|error| Error::file("make the folder", &classes, error))?;
    let Compilation { class_path, module_options, encoding } = compilation;
    let overlay = Overlay { root, encoding, folder: scratch.join("sources") };
    let copy = overlay.strip_mark(file)?;
    let unusable = |error| Error::bad_input(format!("javac cannot take this path: {error}"));

    let program = jdk.tool("javac")?;
    let mut javac = Command::new(&program);
    // A run this short gains nothing from the optimising compiler.
    javac.args(["-J-XX:TieredStopAtLevel=1", "-g", "-proc:none"]);
    javac.arg("-encoding").arg(encoding.to_string());
    // What it has missed is read from its complaints.
    javac.arg("-J-Duser.language=en");
    // In a container without a locale, it could name no file beyond ASCII.
    if cfg!(target_os = "linux")
        && matches!(
            runtime_stubs::locale_name(&Environment::inherited(), "LC_CTYPE"),
            "C" | "POSIX"
        )
    {
        javac.env("LC_ALL", "C.UTF-8");
    }
    // A class file that lies beside its source may be stale.
    javac.arg("-Xprefer:source");
    javac.args(module_options);
    let (mut sources, mut libraries) = (vec![&*overlay.folder, root], vec![write_api(scratch)?]);
    libraries.extend(within_file_limit(class_path, jdk, scratch)?);
    // The program runs on the class path. javac looks there for sources too, but not for a module.
    if root.join("module-info.java").exists() {
        libraries.splice(..0, sources.drain(..).map(Path::to_owned));
    } else {
        javac.arg("-sourcepath").arg(join_paths(sources).map_err(unusable)?);
    }
    javac.arg("-cp").arg(join_paths(libraries).map_err(unusable)?);
    javac.arg("-d").arg(&classes).arg(copy.as_deref().unwrap_or(file)).stdin(Stdio::null());
    let mut named = HashSet::from([file.to_owned()]);
    loop {
        tracing::info!(?file, "running javac");
        tracing::debug!(command = ?javac);
        let output = javac.output().map_err(|error| Error::file("start", &program, error))?;
        tracing::info!(status = %output.status, "javac has ended");
        if output.status.success() {
            return Ok(classes);
        }
        let complaints =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let mut may_succeed = overlay.strip_marks_named_in(&complaints)?;
        for neighbour in neighbours::missed_in(&complaints, file, encoding) {
            if named.insert(neighbour.clone()) {
                javac.arg(overlay.strip_mark(&neighbour)?.unwrap_or(neighbour));
                may_succeed = true;
            }
        }
        if !may_succeed {
            let complaints = overlay.with_original_paths(complaints.trim_end());
            return Err(complaints::refusal(&complaints, file, jdk, encoding));
        }
    }
}

/// javac keeps every jar open, so it gets fewer if `ulimit -n` does not allow that.
fn within_file_limit(
    class_path: &[PathBuf],
    jdk: &Jdk,
    scratch: &Path,
) -> Result<Vec<PathBuf>, Error> {
    // A JVM raises its soft limit to the hard one.
    #[cfg(unix)]
    let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile).maximum;
    #[cfg(not(unix))]
    let limit = None::<u64>;
    if limit.is_none_or(|limit| class_path.len() as u64 + OTHER_OPEN_FILES <= limit) {
        return Ok(class_path.to_vec());
    }
    Ok(ClassPath::open(class_path, jdk.release())?.merged(scratch)?)
}

/// Returns a folder with the Java API, so that a source needs no jar for it.
fn write_api(scratch: &Path) -> Result<PathBuf, Error> {
    let folder = scratch.join("api");
    write_classes(&folder, runtime_stubs::API_CLASSES)?;
    Ok(folder)
}

/// Copies of the sources that start with a byte order mark, which some editors write and javac
/// rejects. It comes first on the source path.
struct Overlay<'a> {
    root: &'a Path,
    encoding: &'a Encoding,
    folder: PathBuf,
}

impl Overlay<'_> {
    /// Returns the copy, if `file` needs one and had none.
    fn strip_mark(&self, file: &Path) -> Result<Option<PathBuf>, Error> {
        let Ok(place) = file.strip_prefix(self.root) else { return Ok(None) };
        let copy = self.folder.join(place);
        let bytes = fs::read(file).unwrap_or_default();
        match self.encoding.after_mark(&bytes) {
            Some(text) if !copy.exists() && !file.starts_with(&self.folder) => {
                write_file(&copy, text)?;
                Ok(Some(copy))
            }
            _ => Ok(None),
        }
    }

    /// Returns whether another try may succeed. Only javac knows which sources it needs.
    fn strip_marks_named_in(&self, complaints: &str) -> Result<bool, Error> {
        let mut stripped = false;
        for (stem, _) in complaints.lines().filter_map(|line| line.split_once(".java:1:")) {
            stripped |= self.strip_mark(format!("{stem}.java").as_ref())?.is_some();
        }
        Ok(stripped)
    }

    fn with_original_paths(&self, complaints: &str) -> String {
        let copies = format!("{}{MAIN_SEPARATOR}", self.folder.display());
        complaints.replace(&copies, &self.root.join("").to_string_lossy())
    }
}
