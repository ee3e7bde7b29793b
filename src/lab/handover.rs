//! Lets a sandbox with no network reach one port: its first program listens there, and hands us the socket.

use std::io::IoSliceMut;
use std::mem::MaybeUninit;
use std::net::TcpListener;
use std::os::unix::net::UnixStream;

use anyhow::{Context, Result};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};

const PROGRAM: &str = include_str!("guest/lab_guest/handover.py");

/// So that no other scan inherits the socket. macOS lacks the flag, and has no sandbox to receive from either.
#[cfg(target_os = "linux")]
const FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;
#[cfg(not(target_os = "linux"))]
const FLAGS: RecvFlags = RecvFlags::empty();

/// What goes before the scanner's command. Its standard input must be the other end of the line given to `receive`.
pub fn prefix(port: u16) -> [String; 6] {
    ["python3", "-I", "-S", "-c", PROGRAM, &port.to_string()].map(str::to_owned)
}

/// The scanner starts when `line` is closed.
pub fn receive(line: &UnixStream) -> Result<TcpListener> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    recvmsg(line, &mut [IoSliceMut::new(&mut [0])], &mut attached, FLAGS)?;
    let socket = attached.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut sockets) => sockets.next(),
        _ => None,
    });
    Ok(socket.context("the scanner's sandbox gave no socket")?.into())
}
