//! Reaches into a sandbox with no network: a program inside opens a socket on its own loopback, and hands it to us.

use std::io::IoSliceMut;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};

use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};

const PROGRAM: &str = include_str!("guest/sandbox_guest/handover.py");

/// So that no other scan inherits the socket. macOS lacks the flag, and has no sandbox to receive from either.
#[cfg(target_os = "linux")]
const FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;
#[cfg(not(target_os = "linux"))]
const FLAGS: RecvFlags = RecvFlags::empty();

/// What goes before the scanner's command. Its standard input must be the other end of the line given to `receive`,
/// and the scanner starts when that line is closed.
pub fn prefix(port: u16) -> [String; 6] {
    ["python3", "-I", "-S", "-c", PROGRAM, &port.to_string()].map(str::to_owned)
}

pub fn receive(line: impl AsFd) -> std::io::Result<OwnedFd> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    recvmsg(line, &mut [IoSliceMut::new(&mut [0])], &mut attached, FLAGS)?;
    let socket = attached.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut sockets) => sockets.next(),
        _ => None,
    });
    socket.ok_or_else(|| std::io::Error::other("the sandbox gave no socket"))
}
