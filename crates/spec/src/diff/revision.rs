//! The sources of a git revision, in a temporary folder where projects are found as anywhere else.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, thread};

use refrain_driver::{MANIFEST, is_source};
use tempfile::TempDir;

use super::Error;

const FOLDER: &[u8] = b"040000";
const LINK: &[u8] = b"120000";
const SUBMODULE: &[u8] = b"160000";

pub struct Revision {
    /// The top of the working tree.
    pub repository: PathBuf,
    /// Where each source file was in the working tree.
    pub files: Vec<PathBuf>,
    /// The submodules that are not checked out.
    pub unread: Vec<PathBuf>,
    /// Stands for the root of the file system, so that a path can lead out of the repository.
    root: PathBuf,
    _scratch: TempDir,
}

impl Revision {
    /// Reads the repository that holds `folder`.
    pub fn read(name: &str, folder: &Path) -> Result<Revision, Error> {
        let top = git(folder, &["rev-parse", "--show-toplevel"], b"")?
            .map_err(|why| Error::NoRepository(folder.to_owned(), why))?;
        let repository = Path::new(OsStr::from_bytes(top.strip_suffix(b"\n").unwrap_or(&top)));
        let commit = format!("{name}^{{commit}}");
        let hash = git(repository, &["rev-parse", "--verify", "--end-of-options", &commit], b"")?;
        let hash = hash.map(|hash| String::from_utf8_lossy(hash.trim_ascii()).into_owned());
        // `^main` is a revision to git, but it is not one commit.
        let hash = hash.ok().filter(|hash| hash.bytes().all(|it| it.is_ascii_hexdigit()));
        let hash = hash.ok_or_else(|| Error::UnknownRevision(name.to_owned()))?;

        let scratch = TempDir::new().map_err(Error::NoScratchSpace)?;
        let root = scratch.path().canonicalize().map_err(Error::NoScratchSpace)?;
        let (repository, files, unread) = (repository.to_owned(), Vec::new(), Vec::new());
        let mut revision = Revision { repository, files, unread, root, _scratch: scratch };
        let mut links = Vec::new();
        revision.extract(&revision.repository.clone(), &hash, &mut links)?;
        // Links come last, so that nothing is written through one.
        for (link, target) in links {
            symlink(target, link).map_err(Error::NoScratchSpace)?;
        }
        Ok(revision)
    }

    /// Where the old version of an absolute path is.
    pub fn old(&self, path: &Path) -> PathBuf {
        self.root.join(path.strip_prefix("/").unwrap_or(path))
    }

    /// Lets the old version see a folder outside the repository as it is today.
    pub fn share(&self, folder: &Path) -> Result<(), Error> {
        let link = self.old(folder);
        if link.exists() {
            return Ok(());
        }
        let made = link.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| symlink(folder, link)).map_err(Error::NoScratchSpace)
    }

    /// Whether a file of the old version is really one of the working tree.
    pub fn is_current(&self, file: &Path) -> bool {
        let real = file.canonicalize();
        real.is_ok_and(|it| it.starts_with(&self.repository) && !it.starts_with(&self.root))
    }

    fn extract(
        &mut self,
        repository: &Path,
        commit: &str,
        links: &mut Vec<(PathBuf, PathBuf)>,
    ) -> Result<(), Error> {
        let read =
            |args: &[&str], input: &[u8]| git(repository, args, input)?.map_err(Error::Unreadable);
        let create = |folder| fs::create_dir_all(folder).map_err(Error::NoScratchSpace);
        create(self.old(repository))?;
        let listing = read(&["ls-tree", "-r", "-t", "-z", "--full-tree", commit], b"")?;
        let (mut wanted, mut request) = (Vec::new(), Vec::new());
        for (mode, hash, name) in listing.split(|&byte| byte == 0).filter_map(entry) {
            let path = repository.join(name);
            match mode {
                FOLDER => create(self.old(&path))?,
                SUBMODULE if path.join(".git").exists() => self.extract(&path, hash, links)?,
                SUBMODULE => {
                    create(self.old(&path))?;
                    self.unread.push(name.to_owned());
                }
                _ if mode == LINK || is_source(name) || name.ends_with(MANIFEST) => {
                    request.extend(hash.bytes().chain([b'\n']));
                    wanted.push((mode == LINK, path));
                }
                _ => {}
            }
        }
        let answer = read(&["cat-file", "--batch=%(objectsize)"], &request)?;
        let mut rest = &answer[..];
        for (is_link, path) in wanted {
            let missing = || Error::Unreadable(format!("`{}` is missing", path.display()));
            let contents = next_object(&mut rest).ok_or_else(missing)?;
            match is_link {
                true => links.push((self.old(&path), OsStr::from_bytes(contents).into())),
                false => fs::write(self.old(&path), contents).map_err(Error::NoScratchSpace)?,
            }
            self.files.push(path);
        }
        Ok(())
    }
}

/// The mode, hash and path in `MODE TYPE HASH\tPATH`, if the path stays inside the repository.
fn entry(line: &[u8]) -> Option<(&[u8], &str, &Path)> {
    let mut parts = line.splitn(4, |&byte| byte == b' ' || byte == b'\t');
    let (mode, hash) = (parts.next()?, str::from_utf8(parts.nth(1)?).ok()?);
    let path = Path::new(OsStr::from_bytes(parts.next()?));
    path.components().all(|it| matches!(it, Component::Normal(_))).then_some((mode, hash, path))
}

/// Takes `SIZE\nCONTENTS\n` off the front.
fn next_object<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let line = rest.split_off(..=rest.iter().position(|&byte| byte == b'\n')?)?;
    let size: usize = str::from_utf8(line.trim_ascii()).ok()?.parse().ok()?;
    rest.split_off(..=size)?.get(..size)
}

/// What git prints, or else its complaint.
fn git(folder: &Path, args: &[&str], input: &[u8]) -> Result<Result<Vec<u8>, String>, Error> {
    let mut command = Command::new("git");
    // A hook sets these for a folder that need not be this one.
    command.arg("-C").arg(folder).args(args).env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut run = || -> io::Result<_> {
        let mut child = command.spawn()?;
        let mut stdin = child.stdin.take().expect("it is piped");
        thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output()
        })
    };
    let output = run().map_err(Error::NoGit)?;
    let complaint = String::from_utf8_lossy(&output.stderr).lines().next().map(str::to_owned);
    Ok(if output.status.success() { Ok(output.stdout) } else { Err(complaint.unwrap_or_default()) })
}
