//! Decompresses a segment.

use ruzstd::decoding::{BlockDecodingStrategy, Dictionary, FrameDecoder};
use ruzstd::io::Read;

use super::{MAX_SEGMENT_BYTES, SampleSection, filter, read_section};
use crate::bytes::{Held, Raw};

/// `len` is that of the frame's content. The frame may refer to a sample in `definitions`.
pub(crate) fn inflate(
    mut frame: &[u8],
    len: u32,
    definitions: Option<&[u8]>,
) -> Option<Held<'static, Raw<'static>>> {
    let allowed = |len: u32| (len <= MAX_SEGMENT_BYTES).then_some(len as usize);
    let sample: SampleSection = definitions.map_or(Some(<_>::default()), read_section)?;
    // These are the offsets that zstd starts with when a dictionary is plain bytes.
    let (dict_content, offset_hist) = (sample.bytes.to_vec(), [1, 4, 8]);
    let (mut decoder, id) = (FrameDecoder::new(), 1);
    decoder
        .add_dict(Dictionary {
            id,
            fse: <_>::default(),
            huf: <_>::default(),
            dict_content,
            offset_hist,
        })
        .ok()?;
    decoder.init(&mut frame).and_then(|()| decoder.force_dict(id)).ok()?;
    let mut filtered = alloc::vec![0; allowed(len)?];
    let is_done =
        decoder.decode_blocks(&mut frame, BlockDecodingStrategy::UptoBytes(filtered.len() + 1));
    is_done.ok()?.then(|| decoder.read_exact(&mut filtered))?.ok()?;

    let len = allowed(filter::segment_len(&filtered)?)?;
    Held::filled(len, |segment| filter::undo(&filtered, segment).ok_or(())).ok()
}
