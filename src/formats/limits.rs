//! The limits on a report, enforced as it streams past.

use std::io::{Error, Read, Result};

const MAX_BYTES: u64 = 4 << 30;
pub const MAX_DEPTH: usize = 128;

pub fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_BYTES {
        return Err(Error::other("it is over the limit of 4 GiB a report, after unpacking; split it in several"));
    }
    Ok(())
}

pub fn too_deep(place: &str) -> Error {
    Error::other(format!("it is nested deeper than the limit of {MAX_DEPTH}, at {place}"))
}

/// Fails once the size limit is exceeded.
pub struct Capped<R> {
    inner: R,
    seen: u64,
}

impl<R> Capped<R> {
    pub fn new(inner: R) -> Self {
        Self { inner, seen: 0 }
    }
}

impl<R: Read> Read for Capped<R> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let length = self.inner.read(buffer)?;
        self.seen += length as u64;
        check_size(self.seen).map(|()| length)
    }
}

/// Follows how deep JSON is nested, a byte at a time.
#[derive(Clone, Copy, Default)]
pub struct Brackets {
    pub depth: usize,
    pub in_string: bool,
    pub escaped: bool,
}

impl Brackets {
    /// The offset of the next structural byte. Those before it can be skipped.
    #[inline]
    pub fn next_structural(&self, text: &[u8]) -> Option<usize> {
        match (self.in_string, self.escaped) {
            (true, true) => (!text.is_empty()).then_some(0),
            (true, false) => memchr::memchr2(b'"', b'\\', text),
            (false, _) => text.iter().position(|byte| matches!(byte, b'"' | b',' | b'[' | b']' | b'{' | b'}')),
        }
    }

    /// False when the byte goes past the limit.
    #[inline]
    pub fn step(&mut self, byte: u8) -> bool {
        match (self.in_string, byte) {
            (true, _) if self.escaped => self.escaped = false,
            (true, b'\\') => self.escaped = true,
            (_, b'"') => self.in_string = !self.in_string,
            (false, b'}' | b']') => self.depth = self.depth.saturating_sub(1),
            (false, b'{' | b'[') => self.depth += 1,
            _ => {}
        }
        self.depth <= MAX_DEPTH
    }
}

/// Fails on JSON that is nested too deep. The parser's own limit does not cover the fields that it skips.
pub struct Nesting<R> {
    inner: R,
    brackets: Brackets,
    lines_before: usize,
    column_before: usize,
}

impl<R> Nesting<R> {
    pub fn new(inner: R) -> Self {
        Self { inner, brackets: Brackets::default(), lines_before: 0, column_before: 0 }
    }

    fn advance(&mut self, text: &[u8]) {
        self.lines_before += memchr::memchr_iter(b'\n', text).count();
        self.column_before =
            memchr::memrchr(b'\n', text).map_or(self.column_before + text.len(), |end| text.len() - end - 1);
    }
}

impl<R: Read> Read for Nesting<R> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let length = self.inner.read(buffer)?;
        let text = &buffer[..length];
        if let Some(offset) = text.iter().position(|&byte| !self.brackets.step(byte)) {
            self.advance(&text[..=offset]);
            return Err(too_deep(&format!("line {} column {}", self.lines_before + 1, self.column_before)));
        }
        self.advance(text);
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_is_cut_off_just_past_the_limit() {
        let read = |seen| Capped { inner: &b"ab"[..], seen }.read(&mut [0; 2]);
        assert!(read(MAX_BYTES - 2).is_ok());
        assert!(read(MAX_BYTES - 1).unwrap_err().to_string().contains("4 GiB"));
    }
}
