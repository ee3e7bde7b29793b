//! Lets a sandbox with no network reach one port: its first program listens there, and hands us the socket.

use std::io::IoSliceMut;
use std::mem::MaybeUninit;
use std::net::TcpListener;
use std::os::unix::net::UnixStream;

use anyhow::{Context, Result};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};

const PROGRAM: &str = include_str!("guest/lab_guest/handover.py");

/// What goes before the scanner's command. Its standard input must be the other end of the line given to `receive`.
pub fn prefix(port: u16) -> [String; 6] {
    ["python3", "-I", "-S", "-c", PROGRAM, &port.to_string()].map(str::to_owned)
}

/// The scanner starts when `line` is closed.
pub fn receive(line: &UnixStream) -> Result<TcpListener> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    recvmsg(line, &mut [IoSliceMut::new(&mut [0])], &mut attached, RecvFlags::CMSG_CLOEXEC)?;
    let socket = attached.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut sockets) => sockets.next(),
        _ => None,
    });
    Ok(socket.context("the scanner's sandbox gave no socket")?.into())
}
