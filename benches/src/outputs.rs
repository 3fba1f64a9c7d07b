//! Seeded tool output of several kinds, for the cap's benchmark.

use std::io::Write;

const WORDS: [&str; 24] = [
    "request",
    "worker",
    "cache",
    "session",
    "connection",
    "parser",
    "index",
    "storage",
    "handler",
    "config",
    "update",
    "message",
    "finished",
    "started",
    "received",
    "checking",
    "from",
    "with",
    "the",
    "for",
    "module",
    "record",
    "queue",
    "client",
];
const HAN: &str = "的一是在不了有和人这中大为上个国我以要他时来用们生到作地于出就分对成会可主发年动同工也能下过子说产种面而方后多定行学法所民得经";

/// A source of lines.
pub struct Writer {
    out: Vec<u8>,
    state: u64,
    line: usize,
}

/// Calls `line` until there are `len` bytes.
pub fn repeat(len: usize, line: impl Fn(&mut Writer)) -> Vec<u8> {
    let mut writer = Writer { out: Vec::new(), state: 1, line: 0 };
    while writer.out.len() < len {
        writer.line += 1;
        line(&mut writer);
    }
    writer.out
}

impl Writer {
    pub fn one_line(&mut self) {
        self.out.extend([b'x'; 100]);
    }

    pub fn plain(&mut self) {
        self.record("INFO");
    }

    pub fn cjk(&mut self) {
        for _ in 0..10 + self.below(30) {
            let at = 3 * self.below(HAN.len() / 3);
            self.out.extend(&HAN.as_bytes()[at..at + 3]);
        }
        self.out.extend("。\n".as_bytes());
    }

    pub fn coloured(&mut self) {
        self.out.extend(b"\x1b[2m");
        self.record("\x1b[0m\x1b[1;32mINFO\x1b[0m");
    }

    pub fn tenth_error(&mut self) {
        self.record(if self.line.is_multiple_of(10) { "error:" } else { "INFO" });
    }

    pub fn all_errors(&mut self) {
        self.record("error:");
    }

    pub fn frames(&mut self) {
        _ = write!(self.out, "\rDownloading [{:<40}] {} kB", "=".repeat(self.line % 40), self.line);
    }

    pub fn yes(&mut self) {
        self.out.extend(b"y\n");
    }

    pub fn numbers(&mut self) {
        _ = writeln!(self.out, "{}", self.line);
    }

    pub fn binary(&mut self) {
        let byte = self.below(256) as u8;
        self.out.push(byte);
    }

    fn record(&mut self, level: &str) {
        let (line, took) = (self.line, self.below(900));
        _ = write!(
            self.out,
            "12:{:02}:{:02}.{:03} {level}",
            line / 60_000 % 60,
            line / 1000 % 60,
            line % 1000
        );
        for _ in 0..4 + self.below(7) {
            let word = WORDS[self.below(WORDS.len())];
            _ = write!(self.out, " {word}");
        }
        _ = writeln!(self.out, " in {took} ms");
    }

    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 33) as usize % limit
    }
}
