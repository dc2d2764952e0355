//! Files that are no lists of puzzles, but come packed and encoded in the same ways.

use std::io::{BufRead, Cursor, Read};

use trawl_work::Message;

use super::decode::{self, Inside, Stream};
use super::encoding::{Encoding, Undecoded};
use super::error::{Cause, Error};
use super::lines;

/// How much of a text is looked at to tell what it holds.
const HEAD: u64 = 64 << 10;

/// One text, unpacked and decoded.
pub struct Text<'a> {
    name: String,
    head: Vec<u8>,
    rest: Stream<'a>,
    undecoded: Undecoded,
}

impl<'a> Text<'a> {
    /// `name` is for the errors.
    pub fn new(name: &str, bytes: impl BufRead + Send + 'a, encoding: Encoding) -> Result<Self, Error> {
        let open = || {
            let (mut rest, undecoded) = match decode::inside(Box::new(bytes), 0, encoding)? {
                Inside::Text(text) => encoding.decode(name, text),
                Inside::Zip(..) => return Err(Cause::Binary("a zip archive; unpack it first")),
                Inside::Parquet(_) => return Err(Cause::Binary("a Parquet table")),
            };
            let mut head = Vec::new();
            rest.by_ref().take(HEAD).read_to_end(&mut head)?;
            Ok(Self { name: name.into(), head, rest, undecoded })
        };
        open().map_err(|cause| Error::new(name, cause))
    }

    /// The first lines, of which the last may be cut short.
    pub fn head(&self) -> String {
        to_lines(&self.head)
    }

    /// For a parser that streams.
    pub fn into_bytes(self) -> impl BufRead + Send + 'a {
        Cursor::new(self.head).chain(self.rest)
    }

    /// All of it, with `\n` for every kind of line end, and what to say if some bytes did not decode.
    /// Fails if it is over so many MiB long.
    pub fn whole(self, mebibytes: u64) -> Result<(String, Option<Message>), Error> {
        let (Self { name, head, rest, undecoded }, limit, mut bytes) = (self, mebibytes << 20, Vec::new());
        let read = head.chain(rest).take(limit + 1).read_to_end(&mut bytes);
        if read.map_err(|error| Error::new(&name, error))? as u64 > limit {
            return Err(Error::new(name, Cause::Refused(format!("the text is over {mebibytes} MiB long"))));
        }
        Ok((to_lines(&bytes), undecoded.is_met().then(|| undecoded.note())))
    }
}

fn to_lines(bytes: &[u8]) -> String {
    let (mut text, mut splitter) = (String::with_capacity(bytes.len()), lines::Lines::default());
    let mut push = |line: &[u8]| text.extend([&*lines::decode(line), "\n"]);
    splitter.feed(bytes, &mut push);
    // The splitter keeps only the start of a last line that is overlong.
    if splitter.rest().is_some() {
        push(&bytes[memchr::memrchr2(b'\n', b'\r', bytes).map_or(0, |end| end + 1)..]);
    }
    text
}
