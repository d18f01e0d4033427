//! The cells of a tile layer, in each of their encodings.

use std::fmt;
use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;
use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

use crate::limits;

/// Text stays encoded until the size of its layer has been checked.
#[derive(Debug)]
pub(crate) enum Cells {
    Numbers(Vec<u32>),
    Text(String),
}

#[derive(Clone, Copy)]
pub(crate) enum Encoding {
    Csv,
    Base64(Option<Compression>),
}

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    /// With a zlib or a gzip header. Like Tiled, this goes by the header and not by the name.
    Deflate,
    Zstd,
}

impl Encoding {
    pub(crate) fn new(encoding: &str, compression: &str) -> Result<Self, String> {
        match (encoding, compression) {
            ("" | "csv", _) => Ok(Self::Csv),
            ("base64", "") => Ok(Self::Base64(None)),
            ("base64", "zlib" | "gzip") => Ok(Self::Base64(Some(Compression::Deflate))),
            ("base64", "zstd") => Ok(Self::Base64(Some(Compression::Zstd))),
            ("base64", _) => Err(format!("the compression {compression:?} is unknown")),
            _ => Err(format!("the encoding {encoding:?} is unknown")),
        }
    }
}

impl Cells {
    pub(crate) fn is_blank(&self) -> bool {
        match self {
            Self::Numbers(gids) => gids.is_empty(),
            Self::Text(text) => text.trim_start().is_empty(),
        }
    }

    /// Exactly `count` gids. It reads no more than one past that, however much the data holds.
    pub(crate) fn decode(self, encoding: Encoding, count: usize) -> Result<Vec<u32>, String> {
        let gids = match (self, encoding) {
            (Self::Numbers(gids), _) => gids,
            (Self::Text(text), Encoding::Csv) => from_csv(text.as_bytes(), count)?,
            (Self::Text(text), Encoding::Base64(compression)) => {
                from_base64(&text, compression, count)?
            }
        };
        match gids.len() {
            len if len < count => Err(format!("the data ends after {len} of its {count} cells")),
            len if len > count => Err(format!("the data holds more than its {count} cells")),
            _ => Ok(gids),
        }
    }
}

fn from_csv(mut text: &[u8], count: usize) -> Result<Vec<u32>, String> {
    let mut gids = Vec::with_capacity(count.min(text.len()));
    text = text.trim_ascii();
    while !text.is_empty() && gids.len() <= count {
        // Most cells of most layers are empty.
        if let [b'0', b',', b'0', b',', b'0', b',', b'0', b',', rest @ ..] = text {
            gids.extend([0; 4]);
            text = rest.trim_ascii_start();
            continue;
        }
        let (mut gid, before) = (0_u64, text.len());
        while let [digit @ b'0'..=b'9', rest @ ..] = text
            && gid <= u32::MAX as u64
        {
            (gid, text) = (gid * 10 + (digit - b'0') as u64, rest);
        }
        let is_gid = text.len() < before && gid <= u32::MAX as u64;
        text = match text.trim_ascii_start() {
            [b',', rest @ ..] if is_gid => rest.trim_ascii_start(),
            [] if is_gid => &[],
            _ => {
                return Err(format!("value {} of the data is not a tile's number", gids.len() + 1));
            }
        };
        gids.push(gid as u32);
    }
    Ok(gids)
}

pub(crate) fn decode_base64(text: &str) -> Result<Vec<u8>, String> {
    // Only other tools wrap their lines, so that is tried second.
    let decoded = BASE64.decode(text.trim());
    let decoded = decoded.or_else(|_| BASE64.decode(text.replace(char::is_whitespace, "")));
    decoded.map_err(|error| format!("the data is not base64: {error}"))
}

fn from_base64(
    text: &str,
    compression: Option<Compression>,
    count: usize,
) -> Result<Vec<u32>, String> {
    let mut bytes = decode_base64(text)?;
    if let Some(compression) = compression {
        bytes = decompress(&bytes, compression, 4 * (count + 1))
            .map_err(|error| format!("the data does not decompress: {error}"))?;
    }
    match bytes.as_chunks() {
        (gids, []) => Ok(gids.iter().map(|&gid| u32::from_le_bytes(gid)).collect()),
        _ => Err("the data ends in the middle of a cell".into()),
    }
}

fn decompress(packed: &[u8], compression: Compression, most: usize) -> io::Result<Vec<u8>> {
    let reader: &mut dyn Read = match (compression, packed) {
        (Compression::Deflate, [0x1f, 0x8b, ..]) => &mut GzDecoder::new(packed),
        (Compression::Deflate, _) => &mut ZlibDecoder::new(packed),
        (Compression::Zstd, _) => &mut StreamingDecoder::new(packed).map_err(io::Error::other)?,
    };
    let mut bytes = Vec::with_capacity(most);
    reader.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Default for Cells {
    fn default() -> Self {
        Self::Numbers(Vec::new())
    }
}

impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(CellsVisitor)
    }
}

struct CellsVisitor;

impl<'de> Visitor<'de> for CellsVisitor {
    type Value = Cells;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of tile numbers, or base64")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Cells, E> {
        Ok(Cells::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Cells, A::Error> {
        let mut gids = Vec::new();
        while let Some(gid) = list.next_element()? {
            if !limits::LAYER_CELLS.allows(gids.len() as u64 + 1) {
                return Err(A::Error::custom(limits::LAYER_CELLS.excess(gids.len() as u64 + 1)));
            }
            gids.push(gid);
        }
        Ok(Cells::Numbers(gids))
    }
}
