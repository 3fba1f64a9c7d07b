#![no_main]

#[allow(dead_code, reason = "deletions need a handoff that is known to be good")]
#[path = "../../tests/oracle/audit.rs"]
mod oracle;

/// The fuzzer finds the scraps far sooner as one byte each than letter by letter.
fn text(bytes: &[u8]) -> String {
    let expand = |byte| match oracle::SCRAPS.split('¦').nth(usize::from(u8::MAX - byte)) {
        Some(scrap) => scrap.as_bytes().to_vec(),
        None => vec![byte],
    };
    String::from_utf8_lossy(&bytes.iter().copied().flat_map(expand).collect::<Vec<_>>()).into()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let parts = input.split(|&byte| byte == 0).filter_map(|part| part.split_first());
    let parts: Vec<_> = parts.map(|(&step, rest)| (step, text(rest))).collect();
    let Some(((limit, written), steps)) = parts.split_first() else { return };
    let session = oracle::build(steps.iter().map(|(step, text)| (*step, text.as_str())));
    oracle::check_session(&session, written, usize::from(*limit) * 2);
});
