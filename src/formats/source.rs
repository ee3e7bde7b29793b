//! A report file, read as a stream of UTF-8 text as often as a reader needs.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use serde::de::DeserializeOwned;
use serde_json::de::{Deserializer, IoRead};

use super::limits;
use super::limits::{Capped, Nesting};
use crate::stored;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const BUFFER: usize = 1 << 16;

pub struct Source {
    file: File,
    is_gzip: bool,
}

impl Source {
    pub fn new(mut file: File) -> Result<Self> {
        if !file.metadata()?.is_file() {
            // A pipe can be read only once.
            let mut copy = tempfile::tempfile()?;
            std::io::copy(&mut Capped::new(file), &mut copy)?;
            file = copy;
        }
        limits::check_size(file.metadata()?.len())?;
        file.rewind()?;
        let mut start = [0; 2];
        let is_gzip = file.read_exact(&mut start).is_ok() && start == GZIP_MAGIC;
        Ok(Self { file, is_gzip })
    }

    fn decoded(&self) -> Result<impl Read + '_> {
        let mut file = &self.file;
        file.rewind()?;
        let bytes: Box<dyn Read> =
            if self.is_gzip { Box::new(Capped::new(MultiGzDecoder::new(file))) } else { Box::new(file) };
        Ok(DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes))
    }

    /// The text from its start.
    pub fn text(&self) -> Result<impl BufRead + '_> {
        Ok(BufReader::with_capacity(BUFFER, self.decoded()?))
    }

    /// The first character that is not white space.
    pub fn first_nonblank(&self) -> Result<Option<u8>> {
        let mut text = self.text()?;
        loop {
            let chunk = text.fill_buf()?;
            let (first, length) = (chunk.trim_ascii_start().first().copied(), chunk.len());
            if first.is_some() || length == 0 {
                return Ok(first);
            }
            text.consume(length);
        }
    }

    pub fn json_stream(&self) -> Result<Deserializer<IoRead<BufReader<impl Read + '_>>>> {
        Ok(Deserializer::from_reader(BufReader::with_capacity(BUFFER, Nesting::new(self.decoded()?))))
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let mut stream = self.json_stream()?;
        match T::deserialize(&mut stream).and_then(|value| stream.end().map(|()| value)) {
            Ok(value) => Ok(value),
            Err(error) if error.is_io() => Err(std::io::Error::from(error).into()),
            // Tracking the field's path is slow, so only a file that has failed is read that way.
            Err(_) => stored::read_tracked(self.json_stream()?),
        }
    }

    /// "line 3 column 7" for a byte offset into the text.
    pub fn place_of(&self, offset: u64) -> Result<String> {
        let (mut line, mut column) = (1, 1);
        for byte in self.text()?.take(offset).bytes() {
            (line, column) = if byte? == b'\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        Ok(format!("line {line} column {column}"))
    }
}
