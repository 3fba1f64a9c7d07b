//! Cuts a shell script into simple commands. It evaluates nothing.

use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

#[derive(Default)]
pub(super) struct Word {
    pub(super) text: String,
    /// The shell would expand it, so its value is not known.
    pub(super) is_dynamic: bool,
}

/// One simple command.
#[derive(Default)]
pub(super) struct Step<'s> {
    pub(super) words: Vec<Word>,
    /// Where its standard output goes.
    pub(super) output: Option<Word>,
    /// Its here-document.
    pub(super) input: &'s str,
    /// It follows `||`.
    pub(super) is_fallback: bool,
    /// How many subshells it is in.
    pub(super) depth: usize,
}

pub(super) fn steps(script: &str) -> Vec<Step<'_>> {
    let mut lexer = Lexer { rest: script, ..Lexer::default() };
    while let Some(next) = lexer.rest.chars().next() {
        lexer.advance(next);
    }
    lexer.end_step();
    lexer.steps
}

#[derive(Default)]
struct Lexer<'s> {
    rest: &'s str,
    steps: Vec<Step<'s>>,
    step: Step<'s>,
    /// The here-documents that start on the next line: their step and their last line.
    awaited: Vec<(usize, String)>,
}

impl<'s> Lexer<'s> {
    fn advance(&mut self, next: char) {
        if self.eat("\\\n") || self.redirection() {
        } else if self.eat("||") {
            self.end_step();
            self.step.is_fallback = true;
        } else if next == '#' {
            self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
        } else if ends_word(next) {
            self.rest = &self.rest[next.len_utf8()..];
            self.separator(next);
        } else {
            let word = self.word();
            self.step.words.push(word);
        }
    }

    fn separator(&mut self, mark: char) {
        if mark == '\n' || !mark.is_whitespace() {
            self.end_step();
        }
        match mark {
            '(' => self.step.depth += 1,
            ')' => self.step.depth = self.step.depth.saturating_sub(1),
            '\n' => {
                for (step, end) in mem::take(&mut self.awaited) {
                    let document = self.document(&end);
                    self.steps.get_mut(step).into_iter().for_each(|step| step.input = document);
                }
            }
            _ => {}
        }
    }

    fn end_step(&mut self) {
        if !self.step.words.is_empty() {
            let next = Step { depth: self.step.depth, ..Step::default() };
            self.steps.push(mem::replace(&mut self.step, next));
        }
    }

    fn redirection(&mut self) -> bool {
        const OPERATORS: [&str; 14] = [
            "<<<", "<<-", "<<", "<&", "<", "2>&", "2>>", "2>", "1>&", ">&", "&>>", "&>", ">>", ">",
        ];
        let Some(operator) = OPERATORS.into_iter().find(|it| self.eat(it)) else { return false };
        let target = self.operand();
        match operator {
            "<<" | "<<-" => self.awaited.push((self.steps.len(), target.text)),
            ">" | ">>" | "&>" | "&>>" => self.step.output = Some(target),
            _ => {}
        }
        true
    }

    fn operand(&mut self) -> Word {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        self.word()
    }

    /// The lines before the one that is `end`.
    fn document(&mut self, end: &str) -> &'s str {
        let (all, mut len) = (self.rest, 0);
        for line in all.split_inclusive('\n') {
            self.rest = &self.rest[line.len()..];
            if line.trim() == end {
                break;
            }
            len += line.len();
        }
        &all[..len]
    }

    fn word(&mut self) -> Word {
        let (mut word, mut quote) = (Word::default(), None);
        while let Some(c) = self.rest.chars().next().filter(|&c| quote.is_some() || !ends_word(c)) {
            self.rest = &self.rest[c.len_utf8()..];
            match (c, quote) {
                (_, Some(open)) if c == open => quote = None,
                (_, Some('\'')) => word.text.push(c),
                ('\'' | '"' | '`', None) => {
                    word.is_dynamic |= c == '`';
                    quote = Some(c);
                }
                ('\\', _) => word.text.extend(self.escaped()),
                ('$', _) if self.eat("(") => {
                    word.is_dynamic = true;
                    self.skip_substitution();
                }
                _ => {
                    word.is_dynamic |= "$`".contains(c) || (quote.is_none() && "*?[{".contains(c));
                    word.text.push(c);
                }
            }
        }
        word
    }

    /// Before a letter, a backslash is more likely part of a Windows path.
    fn escaped(&mut self) -> Option<char> {
        match self.rest.chars().next() {
            Some(c) if " \n\"'\\$`()&;|<>*?[]{}".contains(c) => {
                self.rest = &self.rest[1..];
                (c != '\n').then_some(c)
            }
            _ => Some('\\'),
        }
    }

    /// Passes the rest of `$(…)`. A commit message in a here-document may hold anything.
    fn skip_substitution(&mut self) {
        let mut depth = 1_usize;
        while let Some(at) = self.rest.find(['(', ')', '<']).filter(|_| depth > 0) {
            self.rest = &self.rest[at..];
            if self.eat("<<<") {
            } else if self.eat("<<-") || self.eat("<<") {
                let (end, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
                self.rest = rest;
                self.document(end.trim().trim_matches(['\'', '"']));
            } else {
                depth += usize::from(self.rest.starts_with('('));
                depth -= usize::from(self.rest.starts_with(')'));
                self.rest = &self.rest[1..];
            }
        }
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || ";&|()<>".contains(c)
}
