//! The container of a baked title: a checked header, then lines of JSON and arrays in one zlib stream.
//!
//! Every later release must read what this one writes. `docs/formats.md` describes the format.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use flate2::Compression;
use flate2::bufread::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::core::files::{self, Draft, Inputs};

/// As in PNG, these bytes do not survive a transfer that takes the file for text.
const MAGIC: [u8; 8] = *b"\x89EMBER\r\n";
const VERSION: u32 = 1;
const MAX_STREAM_MIB: u32 = 1024;
const MAX_LINE_BYTES: u64 = 1 << 20;
pub const DAMAGED: &str = "it is damaged: copy or bake it again";

/// The numbers are little-endian.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    magic: [u8; 8],
    version: u32,
    stream_bytes: u32,
    stream_crc32: u32,
}

pub struct Writer(ZlibEncoder<Vec<u8>>);

impl Writer {
    pub fn line(&mut self, value: &impl Serialize) -> Result<()> {
        Ok(writeln!(self.0, "{}", serde_json::to_string(value)?)?)
    }

    /// The first byte of every item, then the second, and so on, which compresses far better than item by item.
    pub fn array<T, const N: usize>(&mut self, items: &[T], bytes_of: impl Fn(&T) -> [u8; N]) -> Result<()> {
        let plane = |byte: usize| Vec::from_iter(items.iter().map(|item| bytes_of(item)[byte]));
        Ok((0..N).try_for_each(|byte| self.0.write_all(&plane(byte)))?)
    }
}

/// The file appears under its name only when it is whole.
pub fn write(path: &Path, inputs: &Inputs, contents: impl FnOnce(&mut Writer) -> Result<()>) -> Result<()> {
    let write = || {
        let mut writer = Writer(ZlibEncoder::new(Vec::new(), Compression::default()));
        contents(&mut writer)?;
        let stream = writer.0.finish()?;
        ensure!(
            stream.len() <= (MAX_STREAM_MIB as usize) << 20,
            "it would pass the limit of {MAX_STREAM_MIB} MiB: lower --particles"
        );
        let [version, stream_bytes, stream_crc32] =
            [VERSION, stream.len() as u32, crc32fast::hash(&stream)].map(u32::to_le);
        let header = Header { magic: MAGIC, version, stream_bytes, stream_crc32 };
        Draft::new(path, inputs)?.write([bytemuck::bytes_of(&header), &stream].concat())
    };
    write().with_context(|| files::cannot_write(path))
}

pub struct Reader(BufReader<ZlibDecoder<Cursor<Vec<u8>>>>);

impl Reader {
    fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let next = |bytes: u64| {
            let mut read = Vec::new();
            (&file).take(bytes).read_to_end(&mut read).map(|_| read)
        };
        let start = next(size_of::<Header>() as u64)?;
        ensure!(start.starts_with(&MAGIC), "it is some other kind of file: bake a title to make one");
        let cut_short = "it is cut short: copy or bake it again";
        let header: Header = bytemuck::try_pod_read_unaligned(&start).ok().context(cut_short)?;
        let [version, length, crc32] = [header.version, header.stream_bytes, header.stream_crc32].map(u32::from_le);
        ensure!(version <= VERSION, "it is of version {version}, and this release reads {VERSION}: update emberfield");
        ensure!(version > 0 && length <= MAX_STREAM_MIB << 20, DAMAGED);
        let stream = next(u64::from(length) + 1)?;
        ensure!(stream.len() >= length as usize, cut_short);
        ensure!(stream.len() == length as usize && crc32fast::hash(&stream) == crc32, DAMAGED);
        Ok(Self(BufReader::new(ZlibDecoder::new(Cursor::new(stream)))))
    }

    pub fn line<T: DeserializeOwned>(&mut self) -> Result<T> {
        let mut line = String::new();
        (&mut self.0).take(MAX_LINE_BYTES).read_line(&mut line).context(DAMAGED)?;
        serde_json::from_str(&line).context(DAMAGED)
    }

    /// Memory follows the bytes that are really there, whatever `count` claims.
    pub fn array<T, const N: usize>(&mut self, count: usize, item_of: impl Fn([u8; N]) -> T) -> Result<Vec<T>> {
        let mut planes = Vec::new();
        (&mut self.0).take((count * N) as u64).read_to_end(&mut planes).context(DAMAGED)?;
        ensure!(planes.len() == count * N, DAMAGED);
        Ok((0..count).map(|index| item_of(std::array::from_fn(|byte| planes[byte * count + index]))).collect())
    }
}

/// Checks all of the file, and then lets `contents` read as far into it as it needs.
pub fn read<T>(path: &Path, contents: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
    Reader::open(path)
        .and_then(|mut reader| contents(&mut reader))
        .with_context(|| format!("cannot read the baked title {}", path.display()))
}
