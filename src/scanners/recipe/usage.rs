//! Measures what a scan uses, and compares that with its limits.
//!
//! The kernel's own limits would not do. Those on memory bind each process alone and count reserved address space,
//! control groups are closed to most users, and none of them says afterwards that it was met.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

use super::launch::{Launcher, SANDBOX_OUTPUT, SANDBOX_SCRATCH, ScanFolder};
use super::limits::{Limits, Resource};
use crate::domain::{Isolation, TaskKind};
use crate::processes::Running;

/// What even an empty file costs.
const BLOCK_BYTES: u64 = 4096;

pub struct Usage<'a> {
    limits: Limits,
    scan_folder: &'a ScanFolder,
    is_sandboxed: bool,
    edits_source: bool,
    was_over_memory: bool,
}

impl<'a> Usage<'a> {
    pub fn of(launcher: &Launcher, scan_folder: &'a ScanFolder) -> Self {
        let is_sandboxed = launcher.isolation() == Isolation::Bubblewrap;
        let edits_source = launcher.recipe.kind == TaskKind::Fix;
        Self { limits: launcher.recipe.limits, scan_folder, is_sandboxed, edits_source, was_over_memory: false }
    }

    /// A resource of which the scan, with these processes, uses too much.
    pub fn excess(&mut self, processes: &[Running]) -> Option<Resource> {
        let limits = self.limits;
        let is_over = |resource, used: u64| (used > limits.most(resource)).then_some(resource);
        is_over(Resource::Processes, processes.iter().map(|process| process.threads).sum())
            .or_else(|| self.stays_over_memory(processes).then_some(Resource::Memory))
            .or_else(|| is_over(Resource::Output, self.output(processes)))
            .or_else(|| is_over(Resource::Scratch, self.scratch(processes)))
    }

    /// Once is not enough: a child that is about to start a program shows all its parent's memory as its own.
    fn stays_over_memory(&mut self, processes: &[Running]) -> bool {
        let is_over_by = |measure: fn(&Running) -> u64| {
            processes.iter().map(measure).sum::<u64>() > self.limits.most(Resource::Memory)
        };
        let is_over = is_over_by(Running::memory) && is_over_by(Running::proportional_memory);
        std::mem::replace(&mut self.was_over_memory, is_over) && is_over
    }

    fn output(&self, processes: &[Running]) -> u64 {
        let (scan_folder, folder) = (self.scan_folder, self.scan_folder.output());
        let deleted = deleted_bytes(processes, if self.is_sandboxed { Path::new(SANDBOX_OUTPUT) } else { &folder });
        // A sparse report takes no room here, but its copy would.
        let size = |file: &Metadata| file.len().max(allocated(file));
        stored_bytes(&[folder, scan_folder.log(), scan_folder.printed()], size).saturating_add(deleted)
    }

    fn scratch(&self, processes: &[Running]) -> u64 {
        if self.is_sandboxed {
            let size = self.limits.kernel_scratch_mebibytes() << 20;
            let used = |folder| processes.iter().rev().find_map(|process| tmpfs_bytes(process, folder, size));
            let in_source = self.edits_source.then(|| {
                let deleted = deleted_bytes(processes, &Path::new("/").join(&self.scan_folder.id.0));
                deleted.saturating_add(stored_bytes(&[self.scan_folder.source()], allocated))
            });
            return SANDBOX_SCRATCH.into_iter().filter_map(used).chain(in_source).fold(0, u64::saturating_add);
        }
        let home = self.scan_folder.home();
        deleted_bytes(processes, &home).saturating_add(stored_bytes(&[home, self.scan_folder.source()], allocated))
    }
}

fn allocated(file: &Metadata) -> u64 {
    (file.blocks() * 512).max(BLOCK_BYTES)
}

/// A folder that cannot be read could hide anything, so it passes every limit.
fn stored_bytes(paths: &[PathBuf], size: fn(&Metadata) -> u64) -> u64 {
    let entries = paths.iter().flat_map(walkdir::WalkDir::new);
    let files = entries.map(|entry| entry.map_err(std::io::Error::from)?.path().symlink_metadata());
    let sizes = files.map(|file| match file {
        Ok(file) => size(&file),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => 0,
        Err(_) => u64::MAX,
    });
    sizes.fold(0, u64::saturating_add)
}

/// Files that were deleted from `folder` take room for as long as they are open.
fn deleted_bytes(processes: &[Running], folder: &Path) -> u64 {
    let links = processes.iter().flat_map(|process| fs::read_dir(process.path("fd"))).flatten().flatten();
    let inside = links.map(|link| link.path()).filter(|link| link.read_link().is_ok_and(|to| to.starts_with(folder)));
    let deleted = inside.flat_map(fs::metadata).filter(|file| file.nlink() == 0);
    deleted.map(|file| (file.ino(), allocated(&file))).collect::<BTreeMap<_, _>>().values().sum()
}

/// What is used of the sandbox's own `folder`, which has that `size`. `None` if `process` sees another there, as
/// bubblewrap itself does.
fn tmpfs_bytes(process: &Running, folder: &str, size: u64) -> Option<u64> {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let seen = File::from(rustix::fs::open(process.path(&format!("root{folder}")), flags, Mode::empty()).ok()?);
    let (room, device) = (rustix::fs::fstatvfs(&seen).ok()?, seen.metadata().ok()?.dev());
    let is_the_machines = fs::metadata(folder).is_ok_and(|own| own.dev() == device);
    let used = (room.f_blocks - room.f_bfree) * room.f_frsize;
    (!is_the_machines && room.f_blocks * room.f_frsize == size)
        .then(|| used.max((room.f_files - room.f_ffree) * BLOCK_BYTES))
}
