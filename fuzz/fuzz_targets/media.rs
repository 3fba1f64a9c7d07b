#![no_main]

use hayloft::Message;
use hayloft::message::{Block, Json, Media, Sizer};

const MODELS: [&str; 6] = ["claude-opus-5", "gpt-5.4", "gpt-4o", "gemini-2.5-pro", "gemini-4", ""];
const SIGNATURES: [&[u8]; 6] =
    [b"", b"\x89PNG", b"GIF8", b"\xff\xd8", b"RIFF\0\0\0\0WEBPVP8", b"%PDF"];

libfuzzer_sys::fuzz_target!(|input: (u8, &str, &[u8])| {
    let (signature, model, rest) = input;
    let media =
        Media::data("", [SIGNATURES[usize::from(signature) % SIGNATURES.len()], rest].concat());
    assert!(media.pixels.is_none_or(|(width, height)| width > 0 && height > 0));
    let mut message = Message::user(Block::image(media.clone())).with(Block::document(media));
    if let Ok(Ok(json)) = str::from_utf8(rest).map(str::parse::<Json>) {
        message = message.with(Block::unknown(json));
    }
    for sizer in MODELS.into_iter().chain([model]).map(Sizer::for_model) {
        let size = sizer.message(&message);
        assert!(3 < size && size <= sizer.upper().message(&message));
    }
});
