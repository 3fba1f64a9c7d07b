//! An image's width and height, from its header. The crates that do this need `std::io`.

pub(super) fn read(data: &[u8]) -> Option<(u32, u32)> {
    let size = match data {
        [0x89, b'P', b'N', b'G', ..] => (big(data, 16, 4)?, big(data, 20, 4)?),
        [b'G', b'I', b'F', b'8', ..] => (little(data, 6, 2)?, little(data, 8, 2)?),
        [0xff, 0xd8, segments @ ..] => jpeg(segments)?,
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', chunk @ ..] => webp(chunk)?,
        _ => return None,
    };
    (size.0 > 0 && size.1 > 0).then_some(size)
}

/// Steps from segment to segment, as one of them may hold a thumbnail with a frame of its own.
fn jpeg(mut rest: &[u8]) -> Option<(u32, u32)> {
    loop {
        let skipped = match rest {
            // The starts of a frame, among which lie three markers for tables.
            [0xff, marker @ 0xc0..=0xcf, ..] if !matches!(marker, 0xc4 | 0xc8 | 0xcc) => {
                return Some((big(rest, 7, 2)?, big(rest, 5, 2)?));
            }
            [0xff, 0xff, ..] => 1,
            [0xff, 0x01 | 0xd0..=0xd7, ..] => 2,
            [0xff, ..] => 2 + big(rest, 2, 2)? as usize,
            _ => return None,
        };
        rest = rest.get(skipped..)?;
    }
}

fn webp(chunk: &[u8]) -> Option<(u32, u32)> {
    const FOURTEEN_BITS: u32 = 0x3fff;
    let body = chunk.get(8..)?;
    match &chunk[..4] {
        b"VP8 " => Some((little(body, 6, 2)? & FOURTEEN_BITS, little(body, 8, 2)? & FOURTEEN_BITS)),
        b"VP8L" => {
            let bits = little(body, 1, 4)?;
            Some((1 + (bits & FOURTEEN_BITS), 1 + (bits >> 14 & FOURTEEN_BITS)))
        }
        b"VP8X" => Some((1 + little(body, 4, 3)?, 1 + little(body, 7, 3)?)),
        _ => None,
    }
}

fn big(data: &[u8], at: usize, len: usize) -> Option<u32> {
    data.get(at..at + len).map(|bytes| number(bytes.iter()))
}

fn little(data: &[u8], at: usize, len: usize) -> Option<u32> {
    data.get(at..at + len).map(|bytes| number(bytes.iter().rev()))
}

fn number<'a>(highest_first: impl Iterator<Item = &'a u8>) -> u32 {
    highest_first.fold(0, |number, &byte| number << 8 | u32::from(byte))
}
