//! JDK images and jars.

use classpath::{ClassPath, Jdk};

use crate::written;

pub fn read_image(bytes: &[u8]) {
    written("jdk/lib/modules", bytes);
    let Ok(jdk) = Jdk::locate(Some("jdk".as_ref())) else { return };
    for name in jdk.class_names("java.base").unwrap_or_default() {
        let _ = jdk.find_class(&name);
    }
}

pub fn read_jar(bytes: &[u8]) {
    const RELEASE: u16 = 21;
    const FOLDER_ENTRIES: usize = 1 << 20;
    let jar = written("input.jar", bytes);
    let _ = classpath::main_class_of_jar(jar);
    let Ok(class_path) = ClassPath::open(&[jar.to_owned()], RELEASE) else { return };
    class_path.find_package("pkg");
    for class in class_path.list_classes(FOLDER_ENTRIES) {
        let _ = class_path.find_class(&class.name);
    }
}
