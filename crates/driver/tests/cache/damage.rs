//! Whatever befalls the cache's files, the worst outcome is a miss.

use std::{fs, thread};

use refrain_driver::{Options, Outcome};

use crate::{Folder, shown};

const TEXT: &str = "let one : {n : int | n > 0} = 1\nlet two : {n : int | n > one} = 2";

#[test]
fn a_damaged_file_is_a_miss_and_is_mended() {
    let harms: [fn(&mut Vec<u8>); 6] = [
        |bytes| bytes.clear(),
        |bytes| bytes.truncate(bytes.len() - 32),
        |bytes| bytes.fill(0),
        |bytes| bytes[3] ^= 1,
        |bytes| *bytes.last_mut().unwrap() ^= 1,
        |bytes| bytes.extend([7; 32]),
    ];
    let folder = Folder::new(&[("a.ml", TEXT)]);
    assert_eq!(folder.misses(), 2);
    for harm in harms {
        for file in folder.cache_files() {
            let mut bytes = fs::read(&file).unwrap();
            harm(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        assert_eq!([folder.misses(), folder.misses()], [2, 0]);
    }
}

#[test]
fn one_projects_files_do_not_pass_for_anothers() {
    let [first, second] = [(); 2].map(|()| Folder::new(&[("a.ml", TEXT)]));
    assert_eq!([first.misses(), second.misses()], [2, 2]);
    for foreign in first.cache_files() {
        second.cache_files().iter().for_each(|own| _ = fs::copy(&foreign, own).unwrap());
        assert_eq!(second.misses(), 2);
    }
}

#[test]
fn a_cache_that_cannot_be_written_changes_nothing() {
    let folder = Folder::new(&[("a.ml", TEXT)]);
    folder.misses();
    for file in folder.cache_files() {
        fs::remove_file(&file).unwrap();
        fs::create_dir(&file).unwrap();
    }
    assert_eq!([folder.misses(), folder.misses()], [2, 2]);
    assert_eq!(folder.cache_files().len(), 2, "no temporary file is left");

    let under_a_file = folder.project.path().join("a.ml/cache");
    let reports = folder.check(1, Options { cache: Some(&under_a_file), ..Options::default() });
    assert_eq!(Outcome::of(&reports), Outcome::Accepted);
}

#[test]
fn runs_at_the_same_time_agree_and_leave_a_usable_cache() {
    let folder = Folder::new(&[("a.ml", TEXT), ("b.ml", "let no : {n : int | n > 0} = 0")]);
    let expected = shown(&folder.afresh());
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..3).for_each(|_| assert_eq!(shown(&folder.cached(1)), expected)));
        }
    });
    assert_eq!(folder.misses(), 1);
}
