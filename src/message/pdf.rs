//! How many pages a PDF has, without decompressing it.

use memchr::memmem;

/// The bytes of a page, usually and at least, in a file that shows neither pages nor streams.
const PAGE_BYTES: (usize, usize) = (8_000, 4_000);
/// A stream with one of these keys is a picture, a font, a function, a profile or an index.
const NOT_CONTENT: [&str; 6] =
    ["/Type", "/Subtype", "/Length1", "/FunctionType", "/ShadingType", "/N"];

/// The likely number of pages, and a cautious one.
pub(super) fn pages(data: &[u8]) -> (usize, usize) {
    let listed = after(data, "/Type").filter(|rest| starts_with_name(rest, "/Page")).count();
    if listed > 0 && after(data, "/ObjStm").next().is_none() {
        return (listed, listed);
    }
    // Page objects may be compressed inside an object stream, but the stream that draws a page
    // can't be. It has no type, and neither has the character map that most fonts bring.
    let (mut untyped, mut fonts) = (0usize, 0);
    for dictionary in stream_dictionaries(data) {
        let has = |name| has_name(dictionary, name);
        untyped += usize::from(!NOT_CONTENT.into_iter().any(has));
        fonts += usize::from(["/Length1", "/Type1C", "/CIDFontType0C"].into_iter().any(has));
    }
    match (listed, untyped) {
        (0, 0) => {
            let by_size = |page_bytes| data.len().div_ceil(page_bytes).max(1);
            (by_size(PAGE_BYTES.0), by_size(PAGE_BYTES.1))
        }
        (0, _) => (untyped.saturating_sub(fonts / 2).max(1), untyped),
        _ => (listed, listed.max(untyped)),
    }
}

/// What stands between `obj` and `stream` in each object that has a stream.
fn stream_dictionaries(data: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memmem::find_iter(data, "endstream").filter_map(move |end| {
        let objects = &data[core::mem::replace(&mut start, end + "endstream".len())..end];
        let before = &objects[..memmem::find(objects, b"stream")?];
        Some(&before[memmem::rfind(before, b"obj")?..])
    })
}

fn has_name(data: &[u8], name: &str) -> bool {
    memmem::find_iter(data, name).any(|at| starts_with_name(&data[at..], name))
}

fn starts_with_name(data: &[u8], name: &str) -> bool {
    let rest = data.strip_prefix(name.as_bytes());
    rest.is_some_and(|rest| !rest.first().is_some_and(u8::is_ascii_alphanumeric))
}

/// What follows each `name`.
fn after<'d>(data: &'d [u8], name: &'d str) -> impl Iterator<Item = &'d [u8]> {
    memmem::find_iter(data, name).map(move |at| data[at + name.len()..].trim_ascii_start())
}
