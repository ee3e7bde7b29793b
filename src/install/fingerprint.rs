//! Digests of a folder, which tell whether any file in it was removed, changed or added.

use std::fs::{self, DirEntry, File, Metadata};
use std::io::{self, BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rayon::prelude::*;
use sha2::{Digest, Sha256};

/// The bits of a mode that give the kind of file, and who may read and run it.
const KIND_AND_ACCESS: u32 = 0o170_555;

type Describe = fn(&DirEntry, &Metadata, &mut Sha256) -> io::Result<()>;

/// It opens no file, so it is fast. Any write changes it, since no program can set a file's change time. So does a copy.
pub fn of_metadata(folder: &Path) -> io::Result<String> {
    digest(folder, |_, file, hash| {
        let times = [file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()];
        hash.update(times.map(i64::to_le_bytes).as_flattened());
        hash.update([file.len(), file.ino()].map(u64::to_le_bytes).as_flattened());
        Ok(())
    })
}

/// It reads every file, and is the same for a copy.
pub fn of_content(folder: &Path) -> io::Result<String> {
    digest(folder, |entry, file, hash| {
        hash.update(file.len().to_le_bytes());
        if file.is_symlink() {
            hash.update(fs::read_link(entry.path())?.as_os_str().as_bytes());
        } else if file.is_file() {
            let mut reader = BufReader::with_capacity(1 << 16, File::open(entry.path())?);
            while let bytes @ [_, ..] = reader.fill_buf()? {
                hash.update(bytes);
                let length = bytes.len();
                reader.consume(length);
            }
        }
        Ok(())
    })
}

fn digest(folder: &Path, describe: Describe) -> io::Result<String> {
    let entries = fs::read_dir(folder)?.map(|entry| entry.map(|entry| (entry.file_name(), entry)));
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let (mut hash, mut folders) = (Sha256::new(), Vec::new());
    for (name, entry) in entries {
        let metadata = entry.metadata()?;
        hash.update(name.as_bytes());
        hash.update([0]);
        hash.update((metadata.mode() & KIND_AND_ACCESS).to_le_bytes());
        if metadata.is_dir() {
            folders.push(entry.path());
        } else {
            describe(&entry, &metadata, &mut hash)?;
        }
    }
    for inner in folders.par_iter().map(|folder| digest(folder, describe)).collect::<io::Result<Vec<_>>>()? {
        hash.update(inner);
    }
    Ok(hex::encode(hash.finalize()))
}
