//! A report file, read as a stream of UTF-8 text as often as a reader needs.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;

use crate::stored;

pub struct Source(pub File);

impl Source {
    /// The text from its start.
    pub fn text(&self) -> Result<BufReader<Box<dyn Read + '_>>> {
        let mut file = &self.0;
        file.rewind()?;
        let decoded = DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(file);
        Ok(BufReader::with_capacity(1 << 16, Box::new(decoded)))
    }

    /// The first character that is not white space.
    pub fn first_mark(&self) -> Result<Option<u8>> {
        let mut text = self.text()?;
        loop {
            let chunk = text.fill_buf()?;
            let (mark, length) = (chunk.iter().copied().find(|byte| !byte.is_ascii_whitespace()), chunk.len());
            if mark.is_some() || length == 0 {
                return Ok(mark);
            }
            text.consume(length);
        }
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        // Tracking the field's path is slow, so only a file that has failed is read that way.
        serde_json::from_reader(self.text()?)
            .or_else(|_| stored::read_tracked(serde_json::Deserializer::from_reader(self.text()?)))
    }
}
