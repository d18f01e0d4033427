//! Writes small Aseprite files.

/// Little-endian words.
pub fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// An Aseprite file of 2 by 2 pixels, from the chunks of each frame.
pub fn aseprite(bits: u16, frames: &[Vec<(u16, Vec<u8>)>]) -> Vec<u8> {
    let sized = |head: Vec<u8>, body: Vec<u8>| {
        [((4 + head.len() + body.len()) as u32).to_le_bytes().to_vec(), head, body].concat()
    };
    let frame = |chunks: &Vec<(u16, Vec<u8>)>| {
        let body =
            chunks.iter().flat_map(|(kind, data)| sized(words(&[*kind]), data.clone())).collect();
        sized(words(&[0xf1fa, chunks.len() as u16, 100, 0, 0, 0]), body)
    };
    let mut header = words(&[0xa5e0, frames.len() as u16, 2, 2, bits]);
    // The flag that gives layers an opacity.
    header.push(1);
    header.resize(124, 0);
    sized(header, frames.iter().flat_map(frame).collect())
}

pub fn cel(layer: u16, x: u16, kind: u8, content: &[u8]) -> (u16, Vec<u8>) {
    (0x2005, [words(&[layer, x, 0]), vec![255, kind, 0], vec![0; 7], content.to_vec()].concat())
}
