//! Puts files in a sandbox.

use std::fs;

use crate::common::Sandbox;

impl Sandbox {
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let file = self.path(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    /// The classes of `java/`, in the folder `api`, for an ordinary JVM.
    pub fn write_api(&self) {
        for (name, bytes) in runtime_stubs::API_CLASSES {
            self.write(&format!("api/{name}.class"), bytes);
        }
    }
}
