//! The host's files as a test sees them: the program, and a copy of a folder for drive C:.

use std::{
    fs::{self, FileType},
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use dos_shim::Program;
use tempfile::TempDir;

use crate::text;

const MAX_FILES: usize = 10_000;
const MAX_MIB: u64 = 256;

/// The folder that holds `file`, which is `.` for a bare name.
pub fn folder_of(file: &Path) -> &Path {
    let parent = file.parent().filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// The file at `path`, or else one whose name differs only in letter case, as DOS would find it.
fn find_file(path: &Path) -> Option<PathBuf> {
    if path.exists() && !path.is_dir() {
        return Some(path.into());
    }
    let name = path.file_name()?;
    let entries = fs::read_dir(folder_of(path)).ok()?.flatten();
    let matches = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(name));
    matches.map(|entry| entry.path()).filter(|path| !path.is_dir()).min()
}

/// The program in a file, with the symbols of the `.MAP` file beside it if there is one.
pub fn read_program(path: &Path) -> Result<Program> {
    let path = find_file(path).with_context(|| {
        let hint = match path.extension() {
            None => "give its name with .COM or .EXE",
            Some(_) => "build the program first, or correct its path",
        };
        format!("there is no file {}: {hint}", path.display())
    })?;
    let program = Program::read(&path)?;
    Ok(match find_file(&path.with_extension("MAP")) {
        Some(map) => program.symbols(&text::read(&map)?),
        None => program,
    })
}

/// A throwaway copy of a folder, without what only the host has a use for.
pub struct DriveCopy {
    original: PathBuf,
    copy: TempDir,
}

impl DriveCopy {
    /// Copies symbolic links as links, so the drive still refuses those that lead out of it.
    /// `setting` is how the user can name another folder.
    pub fn of(folder: &Path, setting: &str) -> Result<DriveCopy> {
        let copy = || {
            let entries = list(folder, setting)?;
            let copy = TempDir::with_prefix("dos-shim-")?;
            for (name, kind) in entries {
                let (from, to) = (folder.join(&name), copy.path().join(&name));
                let copied = if kind.is_dir() {
                    fs::create_dir(to)
                } else if kind.is_symlink() {
                    fs::read_link(&from).and_then(|target| symlink(target, to))
                } else {
                    fs::copy(&from, to).map(drop)
                };
                copied.with_context(|| from.display().to_string())?;
            }
            anyhow::Ok(DriveCopy { original: folder.canonicalize()?, copy })
        };
        copy().with_context(|| format!("cannot make drive C: a copy of {}", folder.display()))
    }

    /// The program at a host path, set to run on this drive.
    ///
    /// One inside the original folder is read from the copy, where a compiler may have made it anew.
    pub fn program(&self, path: &Path) -> Result<Program> {
        let copied = || {
            let folder = folder_of(path).canonicalize().ok()?;
            let folder = self.copy.path().join(folder.strip_prefix(&self.original).ok()?);
            find_file(&folder.join(path.file_name()?)).filter(|file| !file.is_symlink())
        };
        Ok(read_program(&copied().unwrap_or(path.into()))?.drive(&self.copy))
    }
}

/// What to copy, parents first. Listing comes first so that too large a folder is refused at once.
fn list(folder: &Path, setting: &str) -> Result<Vec<(PathBuf, FileType)>> {
    let (mut entries, mut bytes) = (Vec::new(), 0);
    let mut unvisited = vec![PathBuf::new()];
    while let Some(parent) = unvisited.pop() {
        for entry in fs::read_dir(folder.join(&parent))? {
            let entry = entry?;
            let (name, kind) = (parent.join(entry.file_name()), entry.file_type()?);
            if !belongs_on_drive(&entry.path(), kind) {
                continue;
            }
            if kind.is_dir() {
                unvisited.push(name.clone());
            }
            bytes += entry.metadata()?.len();
            entries.push((name, kind));
            ensure!(
                entries.len() <= MAX_FILES && bytes <= MAX_MIB << 20,
                "it holds more than {MAX_FILES} files or {MAX_MIB} MiB: \
                 move the script to a folder of its own, or name a smaller one with {setting}"
            );
        }
    }
    Ok(entries)
}

/// Whether `path` is named as a script is.
pub fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("keys"))
}

fn belongs_on_drive(path: &Path, kind: FileType) -> bool {
    let is_snapshots = path.ends_with("snapshots");
    !is_host_only(path)
        && !is_script(path)
        && !is_snapshots
        && (kind.is_file() || kind.is_dir() || kind.is_symlink())
}

/// Whether `path` is hidden, like `.git`, or marked as a cache, like Cargo's `target`.
fn is_host_only(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".") || path.join("CACHEDIR.TAG").exists()
}

/// The files with an extension in `folder` and below it. Links to folders are not followed.
pub fn files_below(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot search {}", folder.display()))?
    {
        let entry = entry?;
        let path = entry.path();
        if is_host_only(&path) {
            continue;
        }
        if entry.file_type()?.is_dir() {
            files.extend(files_below(&path, extension)?);
        } else if path.extension().is_some_and(|end| end.eq_ignore_ascii_case(extension)) {
            files.push(path);
        }
    }
    Ok(files)
}
