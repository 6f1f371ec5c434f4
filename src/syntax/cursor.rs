//! MLIR's tokens, read on demand: `4x?xf32` and `d0-1` split differently depending on where they are.

use std::ops::Range;

use winnow::Parser;
use winnow::ascii::{digit0, digit1, hex_digit1};
use winnow::combinator::{alt, delimited, opt, repeat};
use winnow::error::EmptyError;
use winnow::token::{any, none_of, one_of, take_while};

use crate::error::{Error, Result, quoted};
use crate::limits::MAX_NESTING;

/// Something parsed, and the bytes that it came from.
pub(crate) type Spanned<T> = (T, Range<usize>);

type Lexed<'a> = winnow::Result<&'a str, EmptyError>;

/// A place in a text. It always rests on a token: spaces and comments are skipped.
#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
    /// Where the last token ended.
    end: usize,
    depth: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::within(text, 0..text.len())
    }

    /// Reads only some bytes of the text. Places still count from its start.
    pub fn within(text: &'a str, bytes: Range<usize>) -> Self {
        let mut cursor = Self { text: &text[..bytes.end], rest: &text[bytes], end: 0, depth: 0 };
        cursor.advance(0);
        cursor
    }

    /// Goes on from where `other` is, as deeply nested as before.
    pub fn jump(&mut self, other: &Self) {
        (self.rest, self.end) = (other.rest, other.end);
    }

    pub fn text(&self, span: Range<usize>) -> &'a str {
        &self.text[span]
    }

    /// Whether a line ended since the last token.
    pub fn on_new_line(&self) -> bool {
        self.text[self.end..self.offset()].contains(['\n', '\r'])
    }

    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    pub fn at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn sees(&self, punctuation: &str) -> bool {
        self.rest.starts_with(punctuation)
    }

    pub fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.sees(punctuation);
        if found {
            self.advance(punctuation.len());
        }
        found
    }

    pub fn expect(&mut self, punctuation: &str) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected(&format!("`{punctuation}`"))) }
    }

    pub fn peek_word(&self) -> Option<&'a str> {
        word(&mut { self.rest }).ok()
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.peek_word() == Some(word) && self.eat(word)
    }

    /// A bare identifier. `what` names it in the error.
    pub fn word(&mut self, what: &str) -> Result<Spanned<&'a str>> {
        self.token(word, what)
    }

    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// The name that is next, with its sigil, such as `%x`, `#map` or `@main`.
    pub fn peek_name(&self) -> Option<&'a str> {
        name(&mut { self.rest }).ok()
    }

    pub fn name(&mut self, sigil: &str, what: &str) -> Result<Spanned<&'a str>> {
        if self.sees(sigil) { self.token(name, what) } else { Err(self.expected(what)) }
    }

    /// The inside of a quoted string.
    pub fn string(&mut self, what: &str) -> Result<Spanned<&'a str>> {
        self.token(string, what)
    }

    /// Takes the next token, whatever it is. At the end of the text it is empty.
    pub fn skip_token(&mut self) -> Spanned<&'a str> {
        let span = if self.at_end() { self.offset()..self.offset() } else { self.next_span() };
        self.advance(span.len());
        (&self.text[span.clone()], span)
    }

    /// Takes the next token and, if it opens a bracket, all up to the one that closes it.
    pub fn skip_group(&mut self) -> Result<()> {
        let mut open = Vec::new();
        loop {
            if self.at_end() {
                return Err(self.expected(&format!("`{}`", open.last().unwrap_or(&"…"))));
            }
            match self.skip_token().0 {
                "(" => open.push(")"),
                "[" => open.push("]"),
                "{" => open.push("}"),
                "<" if !self.sees("=") => open.push(">"),
                ">" => drop(open.pop_if(|last| *last == ">")),
                // An angle bracket that is still open was a comparison.
                ")" | "]" | "}" => while open.pop() == Some(">") {},
                _ => {}
            }
            if open.is_empty() {
                return Ok(());
            }
            // A constant may have millions of numbers, which need not be told apart here.
            let is_numeric = |byte: &u8| matches!(byte, b'0'..=b'9' | b'.' | b',' | b' ');
            self.advance(self.rest.bytes().take_while(is_numeric).count());
        }
    }

    pub fn sees_digit(&self) -> bool {
        self.rest.starts_with(|first: char| first.is_ascii_digit())
    }

    /// The text of an unsigned integer or floating-point literal.
    pub fn number(&mut self, what: &str) -> Result<Spanned<&'a str>> {
        self.token(number, what)
    }

    /// Decimal digits alone, as in a shape, where `0x4` is not hexadecimal.
    pub fn digits(&mut self, what: &str) -> Result<Spanned<&'a str>> {
        self.token(digit1, what)
    }

    /// A decimal or hexadecimal integer without a sign.
    pub fn unsigned(&mut self, what: &str) -> Result<i64> {
        let (text, span) = self.number(what)?;
        let parsed = match text.strip_prefix("0x") {
            Some(hex) => i64::from_str_radix(hex, 16),
            None => text.parse(),
        };
        parsed.map_err(|_| self.error(span, format!("expected {what}, found {}", quoted(text))))
    }

    pub fn integer(&mut self, what: &str) -> Result<i64> {
        let sign = if self.eat("-") { -1 } else { 1 };
        Ok(sign * self.unsigned(what)?)
    }

    /// Items with commas between them, inside a pair of brackets.
    pub fn list<T>(
        &mut self,
        brackets: [&str; 2],
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        Self::list_within(self, |cursor| cursor, brackets, item)
    }

    /// A [list](Self::list) whose items are read by something that holds a cursor.
    pub fn list_within<R, T>(
        reader: &mut R,
        cursor: fn(&mut R) -> &mut Self,
        [open, close]: [&str; 2],
        mut item: impl FnMut(&mut R) -> Result<T>,
    ) -> Result<Vec<T>> {
        cursor(reader).expect(open)?;
        let mut items = Vec::new();
        while !cursor(reader).eat(close) {
            if !items.is_empty() && !cursor(reader).eat(",") {
                return Err(cursor(reader).expected(&format!("`,` or `{close}`")));
            }
            items.push(item(reader)?);
        }
        Ok(items)
    }

    pub fn spanned<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<Spanned<T>> {
        let start = self.offset();
        let parsed = parse(self)?;
        Ok((parsed, self.since(start)))
    }

    /// The bytes from `start` to the end of the last token.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.end.max(start)
    }

    /// Runs a parser that may call itself, refusing input that would exhaust the stack.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend()?;
        let parsed = parse(self);
        self.ascend();
        parsed
    }

    /// The first half of [`nested`](Self::nested), for a parser that holds its cursor.
    pub fn descend(&mut self) -> Result<()> {
        if self.depth == MAX_NESTING {
            let message = format!("nesting is limited to {MAX_NESTING} deep");
            return Err(self.error(self.next_span(), message));
        }
        self.depth += 1;
        Ok(())
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Error {
        Error::new(message).at(self.text.as_bytes(), span)
    }

    /// The error for a token other than `what`.
    pub fn expected(&self, what: &str) -> Error {
        let span = self.next_span();
        if self.at_end() {
            return self.error(span, format!("expected {what}, but the text ends here"));
        }
        self.error(span.clone(), format!("expected {what}, found {}", quoted(&self.text[span])))
    }

    /// The next token, or at the end of the text the last character.
    fn next_span(&self) -> Range<usize> {
        let Some(first) = self.rest.chars().next() else {
            return self.text.floor_char_boundary(self.end.saturating_sub(1))..self.end;
        };
        let token =
            alt((word, number, name, string.take(), "->", "...")).parse_next(&mut { self.rest });
        self.offset()..self.offset() + token.map_or(first.len_utf8(), str::len)
    }

    fn token(
        &mut self,
        lex: fn(&mut &'a str) -> Lexed<'a>,
        what: &str,
    ) -> Result<Spanned<&'a str>> {
        let (start, mut rest) = (self.offset(), self.rest);
        let token = lex(&mut rest).map_err(|_| self.expected(what))?;
        self.advance(self.rest.len() - rest.len());
        Ok((token, self.since(start)))
    }

    fn advance(&mut self, bytes: usize) {
        self.rest = &self.rest[bytes..];
        self.end = self.offset();
        // Text copied from a web page often has no-break spaces, which count as spaces here.
        self.rest = self.rest.trim_start();
        while self.sees("//") {
            self.rest = self.rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
        }
    }
}

fn word<'a>(rest: &mut &'a str) -> Lexed<'a> {
    let first = one_of(|c: char| c.is_ascii_alphabetic() || c == '_');
    let more = take_while(0.., |c: char| c.is_ascii_alphanumeric() || "_$.".contains(c));
    (first, more).take().parse_next(rest)
}

fn number<'a>(rest: &mut &'a str) -> Lexed<'a> {
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    let decimal = (digit1, opt(('.', digit0, opt(exponent))));
    alt((("0x", hex_digit1).take(), decimal.take())).parse_next(rest)
}

fn name<'a>(rest: &mut &'a str) -> Lexed<'a> {
    let plain = take_while(1.., |c: char| c.is_ascii_alphanumeric() || "_$.".contains(c));
    // A dash belongs to a name unless it starts an arrow.
    let dash = ('-', winnow::combinator::not('>')).take();
    let letters = repeat::<_, _, (), _, _>(1.., alt((plain, dash))).take();
    (one_of(['%', '#', '@', '^', '!']), alt((letters, string))).take().parse_next(rest)
}

fn string<'a>(rest: &mut &'a str) -> Lexed<'a> {
    let character = alt((('\\', any).void(), none_of(['"', '\n']).void()));
    delimited('"', repeat::<_, _, (), _, _>(0.., character).take(), '"').parse_next(rest)
}
