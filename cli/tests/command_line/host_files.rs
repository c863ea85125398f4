//! A program sees what it does to files, and the host does not.

use std::fs;

use super::{CLASSES, Sandbox, finish};

#[test]
fn what_a_program_does_to_files_stays_in_the_overlay() {
    let sandbox = Sandbox::new();
    let files = ["data/appended", "data/deleted", "data/emptied", "data/moved/inner"];
    files.iter().for_each(|name| sandbox.write(name, "host"));
    let survey = || {
        let entries = ["data", "data/moved"].map(|it| fs::read_dir(sandbox.path(it)).unwrap());
        let described = entries.into_iter().flatten().map(|entry| {
            let path = entry.unwrap().path();
            let metadata = path.metadata().unwrap();
            let content = fs::read(&path).ok();
            (path, metadata.modified().unwrap(), metadata.permissions(), content)
        });
        described.collect::<Vec<_>>()
    };
    let before = survey();

    let seen = "appended=host+ emptied= made=new renamed/inner=host, earlier reader: host+";
    finish(sandbox.heddle("run").args(["-cp", &CLASSES, "ChangesFiles"])).exits(0).prints(seen);
    let (finished, result) = sandbox.check("--outcomes --no-arbitrary ChangesFiles");
    finished.exits(0);
    assert_eq!(result["outcomes"], serde_json::json!([format!("{seen}\n")]));
    assert_eq!(survey(), before);
}
