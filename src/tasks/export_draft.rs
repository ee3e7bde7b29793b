//! Makes an export whole or absent. It is written under hidden names, and moved into place with the key last, since
//! nothing can be scored without that.

use std::fs::{self, DirBuilder, File};
use std::io::{Read, Seek, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use crate::domain::{Half, Key};
use crate::error::{OrAdvise, advise};
use crate::stored::PARTIAL;
use crate::{interrupt, stored};

pub const COMPOSE_FILE: &str = "compose.yaml";
pub const WRITE_ADVICE: &str = "name folders where you may write, and check that the disk has room";

/// Dropping it removes whatever is not published.
pub struct ExportDraft {
    folder: PathBuf,
    key_file: PathBuf,
    /// Locked, as is the folder of tasks, so that a draft which can be locked is that of a killed export.
    key: File,
    tasks: Option<(PathBuf, File)>,
}

/// Where Compose's canaries go.
pub fn private_folder_for(key_file: &Path) -> PathBuf {
    key_file.with_extension("compose")
}

/// The absolute path with symbolic links resolved. Its last components need not exist yet.
pub fn resolved(path: &Path) -> Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    Ok(real)
}

fn draft_of(path: &Path) -> PathBuf {
    path.with_file_name(format!("{PARTIAL}-{}", path.file_name().unwrap_or_default().display()))
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Opens and locks the draft of `target`.
fn locked(target: &Path, open: impl FnOnce() -> std::io::Result<File>) -> Result<File> {
    let file = open().with_context(|| format!("cannot write {}", target.display())).or_advise(WRITE_ADVICE)?;
    if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
        let cause = format!("another export is writing {}", target.display());
        return Err(advise(cause, "wait for it, or name another folder and key"));
    }
    Ok(file)
}

impl ExportDraft {
    /// Clears what a killed export to the same place left, and refuses to overwrite anything else.
    pub fn begin(folder: &Path, key_file: &Path) -> Result<Self> {
        if resolved(key_file)?.starts_with(resolved(folder)?) {
            let cause = format!(
                "the key {} would lie inside {}, where the scanner can read it",
                key_file.display(),
                folder.display()
            );
            return Err(advise(cause, "give --key a file outside that folder"));
        }
        let key = locked(key_file, || {
            key_file.parent().map_or(Ok(()), fs::create_dir_all)?;
            File::options().read(true).write(true).create(true).truncate(false).mode(0o600).open(draft_of(key_file))
        })?;
        let mut draft = Self { folder: resolved(folder)?, key_file: key_file.to_owned(), key, tasks: None };
        draft.withdraw();
        interrupt::remove_on_interrupt(&draft_of(key_file));

        let is_only_draft = |mut entries: fs::ReadDir| {
            entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == PARTIAL && entry.path().is_dir()))
        };
        if exists(folder) && !fs::read_dir(folder).is_ok_and(is_only_draft) {
            let cause = format!("{} exists and is not an empty folder", folder.display());
            return Err(advise(cause, "name a new or empty folder"));
        }
        draft.check_key_is_new()?;

        // A folder that exists may be a mount or a shell's working directory, so it is filled and not replaced.
        let tasks = if exists(folder) { draft.folder.join(PARTIAL) } else { draft_of(&draft.folder) };
        let lock = locked(folder, || fs::create_dir_all(&tasks).and_then(|()| File::open(&tasks)))?;
        for entry in fs::read_dir(&tasks)? {
            let path = entry?.path();
            if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }?;
        }
        interrupt::remove_on_interrupt(&tasks);
        draft.tasks = Some((tasks, lock));
        Ok(draft)
    }

    /// What becomes the export's folder.
    pub fn tasks_folder(&self) -> &Path {
        self.tasks.as_ref().map_or(&self.folder, |(path, _)| path)
    }

    /// Makes what becomes the folder of Compose's canaries.
    pub fn make_private_folder(&self) -> Result<PathBuf> {
        let folder = draft_of(&private_folder_for(&self.key_file));
        DirBuilder::new().mode(0o700).create(&folder)?;
        interrupt::remove_on_interrupt(&folder);
        Ok(folder)
    }

    pub fn publish(mut self, key: &Key) -> Result<()> {
        let _until_whole = interrupt::postpone();
        let moved = self.move_into_place(key).with_context(|| format!("cannot write {}", self.folder.display()));
        moved.or_advise(WRITE_ADVICE)
    }

    fn move_into_place(&mut self, key: &Key) -> Result<()> {
        self.key.set_len(0)?;
        self.key.rewind()?;
        self.key.write_all(stored::to_json(key)?.as_bytes())?;
        self.key.sync_all()?;
        self.check_key_is_new()?;

        let (private, tasks) = (private_folder_for(&self.key_file), self.tasks_folder());
        if exists(&draft_of(&private)) {
            fs::rename(draft_of(&private), private)?;
        }
        if tasks.starts_with(&self.folder) {
            for entry in fs::read_dir(tasks)?.collect::<Result<Vec<_>, _>>()? {
                fs::rename(entry.path(), self.folder.join(entry.file_name()))?;
            }
            fs::remove_dir(tasks)?;
        } else {
            fs::rename(tasks, &self.folder)?;
        }
        Ok(fs::rename(draft_of(&self.key_file), &self.key_file)?)
    }

    fn check_key_is_new(&self) -> Result<()> {
        if exists(&self.key_file) {
            let next = "give --key a new file name: the reports of an earlier export cannot be scored without its key";
            return Err(advise(format!("{} already exists", self.key_file.display()), next));
        }
        Ok(())
    }

    /// Takes back what was moved into place for a key that is still a draft. It is known by that key's task ids, which
    /// are random, so nothing of the user's can be taken for it. What cannot be removed is refused later.
    fn withdraw(&self) {
        let private = private_folder_for(&self.key_file);
        let _ = fs::remove_dir_all(draft_of(&private));
        let Some(key) = self.drafted_key() else { return };
        let id = &key.tasks[0].id.0;
        if private.join("tasks").join(id).exists() {
            let _ = fs::remove_dir_all(private);
        }
        let compose_file = self.folder.join(COMPOSE_FILE);
        if fs::read_to_string(&compose_file).is_ok_and(|text| text.contains(id)) {
            let _ = fs::remove_file(compose_file);
        }
        for task in &key.tasks {
            let _ = fs::remove_dir_all(self.folder.join(format!("{}/{}", task.half, task.id)));
            let _ = fs::remove_file(self.folder.join(format!("{}/{}.task.json", task.half, task.id)));
        }
        for half in [Half::A, Half::B] {
            let _ = fs::remove_dir(self.folder.join(half.to_string()));
        }
    }

    fn drafted_key(&self) -> Option<Key> {
        let mut text = String::new();
        File::open(draft_of(&self.key_file)).ok()?.read_to_string(&mut text).ok()?;
        stored::parse_numbered_json::<Key>(&text).ok().filter(|key| key.check().is_ok())
    }
}

impl Drop for ExportDraft {
    fn drop(&mut self) {
        self.withdraw();
        if let Some((tasks, _)) = &self.tasks {
            let _ = fs::remove_dir_all(tasks);
        }
        let _ = fs::remove_file(draft_of(&self.key_file));
    }
}
