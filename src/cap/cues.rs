//! The words that announce a failure.

use super::alarm;
use super::clean::{ESC, after_escapes, before_escapes};
use super::line::{is_line_start, joins_left, joins_right, strip_word};
use super::scan::find_cues;
use Kind::{Alarm, Exit, Mark, Phrase, Red};

/// How many bytes of a cue the scanner looks for.
pub(super) const PRINT: usize = 4;

/// The weights of a cue: set as a label (`error:`), said in a sentence, or often harmless.
pub(super) const LABEL: u8 = 100;
pub(super) const PROSE: u8 = 50;
pub(super) const SYMPTOM: u8 = 25;

pub(super) struct Cue {
    /// In lower case.
    pub(super) word: &'static str,
    /// Where in the word its rarest `PRINT` bytes start.
    pub(super) print: usize,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    /// Names a failure, loudly when it is set as a label. Takes these endings.
    Alarm(&'static [&'static str]),
    /// A whole word or phrase of this weight.
    Phrase(u8),
    /// A test runner's or a linter's mark at the start of a line.
    Mark,
    /// A report of how a command ended.
    Exit,
    /// The end of the colour code for red.
    Red,
}

const fn cue(word: &'static str, print: usize, kind: Kind) -> Cue {
    Cue { word, print, kind }
}

pub(super) static CUES: [Cue; 53] = [
    cue("error", 1, Alarm(&["", "s", "ed"])),
    cue("fail", 0, Alarm(&["", "ed", "ure", "ures", "ing"])),
    cue("fatal", 0, Alarm(&[""])),
    cue("panic", 0, Alarm(&["", "ked"])),
    cue("exception", 1, Alarm(&[""])),
    cue("traceback", 3, Alarm(&[""])),
    cue("assertion", 1, Alarm(&[""])),
    cue("abort", 1, Alarm(&["ed", "ing"])),
    cue("critical", 0, Alarm(&[""])),
    cue("conflict", 2, Alarm(&["", "s"])),
    cue("err!", 0, Phrase(SYMPTOM)),
    cue("not ok", 2, Mark),
    cue("✕ ", 0, Mark),
    cue("✖ ", 0, Mark),
    cue("✗ ", 0, Mark),
    cue("✘ ", 0, Mark),
    cue("❌ ", 0, Mark),
    cue("● ", 0, Mark),
    cue("exit", 0, Exit),
    cue("[31m", 0, Red),
    cue(";31m", 0, Red),
    cue("[31;", 0, Red),
    cue("segmentation fault", 0, Phrase(LABEL)),
    cue("segfault", 0, Phrase(LABEL)),
    cue("sigsegv", 3, Phrase(LABEL)),
    cue("core dumped", 6, Phrase(LABEL)),
    cue("undefined reference", 1, Phrase(LABEL)),
    cue("undefined", 1, Phrase(SYMPTOM)),
    cue("out of memory", 4, Phrase(LABEL)),
    cue("command not found", 12, Phrase(LABEL)),
    cue("not found", 4, Phrase(SYMPTOM)),
    cue("no such", 3, Phrase(PROSE)),
    cue("denied", 1, Phrase(PROSE)),
    cue("refused", 1, Phrase(PROSE)),
    cue("killed", 0, Phrase(PROSE)),
    cue("timed out", 4, Phrase(PROSE)),
    cue("cannot", 2, Phrase(SYMPTOM)),
    cue("can't", 1, Phrase(SYMPTOM)),
    cue("could not", 3, Phrase(SYMPTOM)),
    cue("unable to", 0, Phrase(SYMPTOM)),
    cue("expected", 1, Phrase(PROSE)),
    cue("unexpected", 3, Phrase(SYMPTOM)),
    cue("invalid", 1, Phrase(SYMPTOM)),
    cue("mismatch", 1, Phrase(SYMPTOM)),
    cue("unbound variable", 2, Phrase(LABEL)),
    cue("terminated", 3, Phrase(SYMPTOM)),
    cue("no space left", 0, Phrase(LABEL)),
    cue("no rule to make", 3, Phrase(LABEL)),
    cue("illegal instruction", 0, Phrase(LABEL)),
    cue("assert", 1, Phrase(SYMPTOM)),
    cue("data race", 4, Phrase(LABEL)),
    // `error` and `fatal` in the logs of pino and bunyan.
    cue("level\":50", 4, Phrase(LABEL)),
    cue("level\":60", 4, Phrase(LABEL)),
];

/// How plainly a text announces a failure.
pub(crate) enum Loudness {
    Quiet,
    Prose,
    Label,
}

/// The loudest cue in `text`.
pub(crate) fn loudness(text: &[u8]) -> Loudness {
    let mut most = 0;
    find_cues(text, 0..text.len(), |at, cue| {
        most = cue.judge(text, at).map_or(most, |signal| signal.weight.max(most));
    });
    match most {
        LABEL.. => Loudness::Label,
        PROSE.. => Loudness::Prose,
        _ => Loudness::Quiet,
    }
}

/// What one cue says about its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Signal {
    pub(super) weight: u8,
    pub(super) role: Role,
}

/// Of several roles in one line, the greatest holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// Says what went wrong.
    Cause,
    /// Sums up a failure whose cause came before it.
    Verdict,
    /// A CI runner's word that a step is over.
    StepPassed,
    StepFailed,
}

impl Signal {
    pub(super) const VERDICT: Self = Self { weight: LABEL, role: Role::Verdict };

    pub(super) const fn cause(weight: u8) -> Self {
        Self { weight, role: Role::Cause }
    }
}

impl Cue {
    pub(super) const fn print_byte(&self, place: usize) -> u8 {
        self.word.as_bytes()[self.print + place]
    }

    /// Judges the place in `bytes` where this cue's fingerprint may be.
    pub(super) fn judge(&self, bytes: &[u8], print_at: usize) -> Option<Signal> {
        let (raw_before, rest) = bytes.split_at(print_at.checked_sub(self.print)?);
        let raw_after = strip_word(rest, self.word)?;
        let (before, after) = (before_escapes(raw_before), after_escapes(raw_after));
        match self.kind {
            Alarm(endings) => {
                let letters = raw_after.iter().take(8).take_while(|b| b.is_ascii_alphanumeric());
                let ending = &raw_after[..letters.count()];
                endings.iter().find(|known| known.as_bytes().eq_ignore_ascii_case(ending))?;
                let (word, after) = rest.split_at(self.word.len() + ending.len());
                alarm::judge(before, word, after_escapes(after))
            }
            Phrase(_) if joins_left(before) || joins_right(after) => None,
            Phrase(weight) => Some(Signal::cause(weight)),
            Mark => is_line_start(before).then_some(Signal::cause(LABEL)),
            Exit if joins_left(before) => None,
            Exit => exit(before, after),
            Red => is_colour_code(raw_before, rest[0]).then_some(Signal::cause(SYMPTOM)),
        }
    }
}

/// Judges an "exit" that goes on to a status: `exited with 1`, `exit code: 2`.
fn exit(before: &[u8], after: &[u8]) -> Option<Signal> {
    /// As Travis CI, GitHub Actions, Buildkite and GitLab word the end of a step.
    const RUNNERS: [&str; 5] =
        ["\" ", "\" failed and ", "Process completed with ", "The command ", "Job failed: "];
    const FILLERS: [&str; 9] =
        [" with", " non-zero", " error", " exit", " code", " status", " value", ":", " "];
    let bare = strip_word(after, "ed").or_else(|| strip_word(after, "ing")).unwrap_or(after);
    let status = FILLERS.iter().fold(bare, |rest, filler| strip_word(rest, filler).unwrap_or(rest));
    let ends_step = RUNNERS.iter().any(|words| before.ends_with(words.as_bytes()));
    match after_escapes(status).first().filter(|_| bare.len() - status.len() > 1)? {
        b'0' if ends_step => Some(Signal { weight: SYMPTOM, role: Role::StepPassed }),
        b'1'..=b'9' if ends_step => Some(Signal { weight: LABEL, role: Role::StepFailed }),
        // Travis CI's last line comes after the clean-up, far from any cause.
        _ if before.ends_with(b"Your build ") => None,
        b'1'..=b'9' | b'-' => Some(Signal::VERDICT),
        _ => None,
    }
}

fn is_colour_code(before: &[u8], first: u8) -> bool {
    matches!(
        (before, first),
        ([.., ESC], b'[') | ([.., ESC, b'[', _] | [.., ESC, b'[', _, _], b';')
    )
}
