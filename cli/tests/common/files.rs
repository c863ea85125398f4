//! Puts files in a sandbox.

use std::fs;
use std::path::Path;

use crate::common::Sandbox;

impl Sandbox {
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let file = self.path(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    /// Copies the files of a folder, and none of its folders.
    pub fn copy_files(&self, from: &Path, to: &str) {
        let entries = fs::read_dir(from).unwrap().map(|entry| entry.unwrap().path());
        for file in entries.filter(|it| it.is_file()) {
            let name = file.file_name().unwrap().to_str().unwrap();
            self.write(&format!("{to}/{name}"), fs::read(&file).unwrap());
        }
    }

    /// The classes of `java/`, in the folder `api`, for an ordinary JVM.
    pub fn write_api(&self) {
        for (name, bytes) in runtime_stubs::API_CLASSES {
            self.write(&format!("api/{name}.class"), bytes);
        }
    }
}
