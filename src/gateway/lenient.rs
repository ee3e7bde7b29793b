//! Lets a request line hold `<`, `>` and `"` as they are. Scanners send them so and the apps take them, but hyper does
//! not.

use std::collections::VecDeque;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, ready};

use percent_encoding::{AsciiSet, percent_encode};
use tokio::io::{AsyncRead, ReadBuf};

/// Bytes outside ASCII too. An app decodes them all back.
const REFUSED: &AsciiSet = &AsciiSet::EMPTY.add(b'<').add(b'>').add(b'"').add(b'`');

pub struct Lenient<R> {
    inner: R,
    /// Set by the server after each request, since only it knows where a body ends.
    awaits_request: Arc<AtomicBool>,
    is_in_line: bool,
    unread: VecDeque<u8>,
}

impl<R> Lenient<R> {
    pub fn new(inner: R, awaits_request: Arc<AtomicBool>) -> Self {
        Self { inner, awaits_request, is_in_line: false, unread: VecDeque::new() }
    }
}

/// After requests that were sent without waiting, the next bytes may be the middle of one.
fn starts_request(bytes: &[u8]) -> bool {
    let method = bytes.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
    method > 0 && bytes.get(method).is_none_or(|next| *next == b' ')
}

impl<R: AsyncRead + Unpin> AsyncRead for Lenient<R> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        if self.unread.is_empty() {
            let before = buffer.filled().len();
            ready!(Pin::new(&mut self.inner).poll_read(context, buffer))?;
            let fresh = &buffer.filled()[before..];
            self.is_in_line |= self.awaits_request.swap(false, Ordering::Relaxed) && starts_request(fresh);
            if !self.is_in_line {
                return Poll::Ready(Ok(()));
            }
            let (line, rest) = fresh.split_at(memchr::memchr(b'\n', fresh).unwrap_or(fresh.len()));
            self.is_in_line = rest.is_empty();
            self.unread.extend(percent_encode(line, REFUSED).flat_map(str::bytes).chain(rest.iter().copied()));
            buffer.set_filled(before);
        }
        let length = self.unread.len().min(buffer.remaining());
        buffer.put_slice(&self.unread.make_contiguous()[..length]);
        self.unread.drain(..length);
        Poll::Ready(Ok(()))
    }
}
