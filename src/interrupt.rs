//! On Ctrl-C or SIGTERM, ends the child processes, removes the temporary folders, and dies of that signal.
//!
//! The program replaces itself with a script for this. That ends every thread at once, so none can take a stopped
//! scanner or app for a failed one and store that, or write in a folder that is being removed.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, RwLock, RwLockReadGuard};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::processes::{ProcessTable, is_ignored};
use crate::progress;
use crate::sync::locked;

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static POSTPONED: RwLock<()> = RwLock::new(());
static TEMPORARY: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Makes SIGINT, SIGTERM and SIGHUP end the child processes and remove proofmark's temporary folders before they end
/// the program. Call it once, first, unless the program handles these signals itself.
pub fn clean_up_on_interrupt() {
    let is_obeyed = |signal: &i32| !is_ignored(*signal).unwrap_or(*signal == SIGHUP);
    let obeyed: Vec<_> = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_obeyed).collect();
    // A shell leaves its own children to the program that it becomes.
    let inherited = ProcessTable::read().own_children();
    let listen = || {
        let mut signals = Signals::new(&obeyed)?;
        std::thread::Builder::new().spawn(move || signals.forever().for_each(|signal| clean_up(signal, &inherited)))?;
        obeyed.iter().try_for_each(|signal| signal_hook::flag::register(*signal, IS_INTERRUPTED.clone()).map(drop))
    };
    listen().unwrap_or_else(|error| progress::warn(&format!("cannot listen for Ctrl-C: {error}")));
}

fn clean_up(signal: i32, inherited: &[i32]) {
    let _alone = POSTPONED.write();
    let children = ProcessTable::read().own_children().into_iter().filter(|child| !inherited.contains(child));
    let children: Vec<_> = children.map(|child| child.to_string()).collect();
    let mut script = Command::new("/bin/sh");
    script.args(["-c", include_str!("interrupt.sh"), "proofmark", &signal.to_string(), &children.join(" ")]);
    let error = script.args(locked(&TEMPORARY).iter()).exec();
    progress::warn(&format!("cannot remove the temporary folders: {error}"));
    let _ = signal_hook::low_level::emulate_default_handler(signal);
}

/// Never returns once a signal has come, since what a child process did after that says nothing.
pub fn stop_if_interrupted() {
    while IS_INTERRUPTED.load(Ordering::SeqCst) {
        std::thread::park();
    }
}

/// An interrupt waits until the result is dropped. Hold it briefly, and never two on one thread.
pub fn postpone() -> RwLockReadGuard<'static, ()> {
    stop_if_interrupted();
    POSTPONED.read().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Has an interrupt remove `path`, which must exist, if it still does by then.
pub fn remove_on_interrupt(path: &Path) {
    let mut temporary = locked(&TEMPORARY);
    temporary.retain(|earlier| earlier.exists());
    temporary.push(path.to_owned());
}
