//! One installation in the cache: made whole, checked on every use, and made again when it is damaged.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{cache, fingerprint};
use crate::error::OrAdvise;
use crate::sync::locked;
use crate::{interrupt, progress, stored};

const INSTALLATIONS: &str = "installed";

const FILES: &str = "files";
const DRAFT: &str = "draft";
/// Earlier files, which the running sandboxes of another process may still read.
const REPLACED: &str = "replaced";
const FINGERPRINTS: &str = "fingerprints.json";
const INSTALL_LOCK: &str = "install.lock";
const USE_LOCK: &str = "use.lock";

/// The shared locks of the installations that this process uses, held until it ends.
static IN_USE: Mutex<Vec<File>> = Mutex::new(Vec::new());

#[derive(Serialize, Deserialize)]
struct Fingerprints {
    format: u32,
    metadata: String,
    content: String,
}

pub struct Installation {
    pub folder: PathBuf,
}

impl Installation {
    pub fn named(name: &str) -> Result<Self> {
        Ok(Self { folder: cache::folder()?.join(INSTALLATIONS).join(name) })
    }

    /// Those in the cache that are not as they were installed.
    pub fn damaged() -> Result<Vec<PathBuf>> {
        let entries = fs::read_dir(cache::folder()?.join(INSTALLATIONS)).into_iter().flatten().flatten();
        let all = entries.map(|entry| Self { folder: entry.path() });
        let mut damaged: Vec<_> = all.filter(Self::is_damaged).map(|installation| installation.folder).collect();
        damaged.sort();
        Ok(damaged)
    }

    pub fn files(&self) -> PathBuf {
        self.folder.join(FILES)
    }

    /// The installed files, made by `install` unless they are intact and `is_usable`.
    pub fn provide(
        &self,
        is_usable: impl Fn(&Path) -> bool,
        install: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let is_ready = || self.is_intact() && is_usable(&self.files());
        if !is_ready() {
            let lock = fs::create_dir_all(&self.folder).and_then(|()| File::create(self.folder.join(INSTALL_LOCK)));
            let lock = lock.with_context(|| format!("cannot write in {}", self.folder.display()));
            let lock = lock.or_advise(cache::RELOCATE_HINT)?;
            lock.lock()?;
            if !is_ready() {
                self.install(install)?;
            }
        }
        // Neither is possible in every cache, and a read-only one needs neither.
        let _ = self.remove_replaced();
        let _ = self.mark_in_use();
        Ok(self.files())
    }

    fn is_damaged(&self) -> bool {
        self.files().exists() && !self.is_intact()
    }

    /// Contents are read only when the metadata differs, as it also does in a cache that was copied or restored.
    pub fn is_intact(&self) -> bool {
        let Ok(saved) = stored::read_json::<Fingerprints>(&self.folder.join(FINGERPRINTS)) else { return false };
        let Ok(metadata) = fingerprint::of_metadata(&self.files()) else { return false };
        if metadata == saved.metadata {
            return true;
        }
        let is_same = fingerprint::of_content(&self.files()).is_ok_and(|content| content == saved.content);
        if is_same {
            // Only to make the next check fast.
            let _ = self.save(&Fingerprints { metadata, ..saved });
        }
        is_same
    }

    fn save(&self, fingerprints: &Fingerprints) -> Result<()> {
        let path = self.folder.join(FINGERPRINTS);
        stored::replace(&path, stored::to_json(fingerprints)?.as_bytes())?;
        // One user may fill a cache that others use.
        Ok(fs::set_permissions(path, Permissions::from_mode(0o644))?)
    }

    fn install(&self, install: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        if self.is_damaged() {
            progress::note(&format!("{} is damaged, and is installed again", self.folder.display()));
        }
        let draft = self.folder.join(DRAFT);
        if draft.exists() {
            fs::remove_dir_all(&draft)?;
        }
        fs::create_dir(&draft)?;
        interrupt::remove_on_interrupt(&draft);
        install(&draft)?;
        // A sandbox may run as another user, whatever the umask is.
        Command::new("chmod").args(["-R", "a+rX"]).arg(&draft).status()?;
        File::create(self.folder.join(USE_LOCK))?;
        let (metadata, content) = (fingerprint::of_metadata(&draft)?, fingerprint::of_content(&draft)?);
        self.save(&Fingerprints { format: stored::FORMAT, metadata, content })?;
        // The path stays the same, so another process's next sandbox gets the new files. Its running ones keep the old.
        if self.files().symlink_metadata().is_ok() {
            fs::create_dir_all(self.folder.join(REPLACED))?;
            fs::rename(self.files(), tempfile::tempdir_in(self.folder.join(REPLACED))?.keep().join(FILES))?;
        }
        Ok(fs::rename(&draft, self.files())?)
    }

    /// Fails while any process installs or uses the files.
    fn remove_replaced(&self) -> Result<()> {
        let replaced = self.folder.join(REPLACED);
        if replaced.exists() {
            let locks = [File::create(self.folder.join(INSTALL_LOCK))?, File::create(self.folder.join(USE_LOCK))?];
            locks.iter().try_for_each(File::try_lock)?;
            fs::remove_dir_all(replaced)?;
        }
        Ok(())
    }

    fn mark_in_use(&self) -> Result<()> {
        let path = self.folder.join(USE_LOCK);
        let lock = File::open(&path).or_else(|_| File::create_new(&path))?;
        lock.lock_shared()?;
        locked(&IN_USE).push(lock);
        Ok(())
    }
}
