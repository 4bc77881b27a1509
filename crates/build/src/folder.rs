//! The output folder. A record in it says which files are ours, and no other is ever touched.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use refrain_driver::Built;

use crate::{DuneProject, Error};

/// A folder that a project can be written to with nothing lost.
pub struct Folder<'a> {
    path: &'a Path,
    project: &'a DuneProject,
    before: Built,
    after: Built,
    changed: Vec<&'a str>,
    stale: Vec<PathBuf>,
}

impl<'a> Folder<'a> {
    /// Changes nothing.
    pub fn inspect(path: &'a Path, project: &'a DuneProject) -> Result<Folder<'a>, Error> {
        let real = path.canonicalize().ok();
        let home = |file: &PathBuf| std::path::absolute(file).ok()?.parent()?.canonicalize().ok();
        if real.is_some() && project.inputs.iter().any(|file| home(file) == real) {
            return Err(Error::HoldsSources(path.into()));
        }
        let record = path.join(Built::FILE);
        let before = match plain_file(&record)? {
            Some(text) => Built::parse(&text).ok_or(Error::NotOurs(record))?,
            None => Built::default(),
        };
        let (mut after, mut changed) = (Built::default(), Vec::new());
        for (name, text) in &project.files {
            let file = path.join(name);
            match plain_file(&file)? {
                Some(old) if !before.has(name, &old) => match before.names().any(|it| it == name) {
                    _ if old == *text => continue,
                    true => return Err(Error::Edited(file)),
                    false => return Err(Error::NotOurs(file)),
                },
                old => changed.extend((old.as_ref() != Some(text)).then_some(name.as_str())),
            }
            after.add(name, text);
        }
        let is_ours = |name: &&str| {
            plain_file(&path.join(name)).ok().flatten().is_some_and(|old| before.has(name, &old))
        };
        let unwanted = before.names().filter(|&name| !project.files.contains_key(name));
        let stale = unwanted.filter(is_ours).map(|name| path.join(name)).collect();
        Ok(Folder { path, project, before, after, changed, stale })
    }

    /// A file that is already right keeps its date, so that dune has nothing to do.
    pub fn write(self) -> Result<(), Error> {
        fs::create_dir_all(self.path).map_err(Error::unwritable(self.path))?;
        let write = |name: &str, bytes: &[u8]| replace(&self.path.join(name), bytes, 0o666);
        // If this is cut short, the next build must know both the old texts and the new.
        write(Built::FILE, self.before.and(&self.after).to_string().as_bytes())?;
        self.changed.iter().try_for_each(|&name| write(name, &self.project.files[name]))?;
        self.stale.iter().try_for_each(|it| fs::remove_file(it).map_err(Error::unwritable(it)))?;
        write(Built::FILE, self.after.to_string().as_bytes())
    }
}

/// What is at a path, if anything is. We write no link, folder or device.
pub fn plain_file(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match path.symlink_metadata() {
        Ok(found) if found.is_file() => {
            fs::read(path).map(Some).map_err(|why| Error::Unreadable(path.into(), why))
        }
        Ok(_) => Err(Error::NotOurs(path.into())),
        Err(why) if why.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(why) => Err(Error::Unwritable(path.into(), why)),
    }
}

/// All at once, and without writing through a link.
pub fn replace(path: &Path, bytes: &[u8], mode: u32) -> Result<(), Error> {
    let write = || {
        let folder = std::path::absolute(path)?.with_file_name("");
        fs::create_dir_all(&folder)?;
        let mut builder = tempfile::Builder::new();
        let mut file = builder.permissions(Permissions::from_mode(mode)).tempfile_in(folder)?;
        file.write_all(bytes)?;
        file.persist(path).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(Error::unwritable(path))
}
