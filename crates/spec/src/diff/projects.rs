//! Which project of the old revision to compare with which of the working tree.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::slice;

use refrain_driver::{self as driver, MANIFEST, Project, find_projects, real_path};

use super::Error;
use super::revision::Revision;

pub struct Projects {
    /// The old and the new. One that does not exist is empty.
    pub pairs: Vec<(Project, Project)>,
    /// What has no old version to compare with.
    pub notes: Vec<String>,
    pub revision: Revision,
}

impl Projects {
    pub fn find(revision: &str, paths: &[PathBuf]) -> Result<Projects, Error> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| real_path(path));
        let here = real(Path::new("."));
        let targets: Vec<PathBuf> = match paths {
            [] => vec![root_above(&here).unwrap_or(&here).to_owned()],
            _ => {
                paths.iter().map(|it| if it.is_dir() { real(it) } else { real_path(it) }).collect()
            }
        };
        let folder = targets[0].ancestors().find(|it| it.is_dir()).unwrap_or(&here);
        let revision = Revision::read(revision, folder)?;
        if let Some(other) = targets.iter().find(|it| !it.starts_with(&revision.repository)) {
            return Err(Error::OtherRepository(other.clone()));
        }

        let (mut new_paths, mut old_paths) = (Vec::new(), Vec::new());
        for (index, target) in targets.iter().enumerate() {
            let mut earlier = earlier_paths(target, &revision);
            earlier.retain(|path| !is_absent(&find_projects(slice::from_ref(path))));
            let path = paths.get(index..=index).unwrap_or_default();
            // What was deleted is compared with nothing, but what never existed is a mistake.
            if earlier.is_empty() || !is_absent(&find_projects(path)) {
                new_paths.push(path);
            }
            old_paths.extend(earlier);
        }
        let new =
            if new_paths.is_empty() { Vec::new() } else { find_projects(&new_paths.concat())? };

        let owners = new.iter().flat_map(Project::owners);
        let outside: BTreeSet<_> =
            owners.filter(|it| !it.starts_with(&revision.repository)).collect();
        let mut notes = Vec::new();
        for folder in outside {
            revision.share(folder)?;
            notes.push(format!(
                "`{}` is outside the repository, so it is not compared",
                folder.display()
            ));
        }
        let unread = |it: &PathBuf| {
            format!("the submodule `{}` is not checked out, so it is not compared", it.display())
        };
        notes.extend(revision.unread.iter().map(unread));

        let old = if old_paths.is_empty() { Vec::new() } else { find_projects(&old_paths)? };
        if let Some(file) = old.iter().flat_map(Project::paths).find(|it| revision.is_current(it)) {
            return Err(Error::Absolute(real(file)));
        }
        Ok(Projects { pairs: pair(old, new, &revision), notes, revision })
    }
}

fn root_above(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(MANIFEST).is_file())
}

fn is_absent(found: &Result<Vec<Project>, driver::Error>) -> bool {
    match found {
        Err(driver::Error::NoSources(_)) => true,
        Err(driver::Error::Unreadable(_, why)) => why.kind() == std::io::ErrorKind::NotFound,
        _ => false,
    }
}

/// A file that is new may be a module that has moved within its project, or a new half of one.
fn earlier_paths(target: &Path, revision: &Revision) -> Vec<PathBuf> {
    if revision.old(target).exists() || !target.is_file() {
        return vec![revision.old(target)];
    }
    let root = root_above(target);
    let is_same_module = |file: &&PathBuf| {
        file.file_stem() == target.file_stem()
            && root.map_or(file.parent() == target.parent(), |root| file.starts_with(root))
    };
    revision.files.iter().filter(is_same_module).map(|file| revision.old(file)).collect()
}

type Test<'a> = &'a dyn Fn(&Project, &Project) -> bool;

/// Projects are paired by their folders, and those that are left by the names of their modules.
fn pair(old: Vec<Project>, mut new: Vec<Project>, revision: &Revision) -> Vec<(Project, Project)> {
    let is_in_place = |old: &Project, new: &Project| old.folder() == revision.old(new.folder());
    let share_a_module = |old: &Project, new: &Project| {
        let names: BTreeSet<&str> = old.roots().collect();
        new.roots().any(|name| names.contains(name))
    };
    let tests: [Test; 3] = [
        &|old, new| is_in_place(old, new) && share_a_module(old, new),
        &is_in_place,
        &share_a_module,
    ];
    let mut pairs: Vec<_> = old.into_iter().map(|old| (old, None)).collect();
    for test in tests {
        for (old, partner) in pairs.iter_mut().filter(|(_, partner)| partner.is_none()) {
            *partner = new.iter().position(|new| test(old, new)).map(|at| new.remove(at));
        }
    }
    let pairs = pairs.into_iter().map(|(old, new)| (old, new.unwrap_or_default()));
    pairs.chain(new.into_iter().map(|new| (Project::default(), new))).collect()
}
