//! JSON and JSON Lines. Puzzles are taken wherever they stand, as the parser comes to them, so a list
//! may be of any length and lie within any objects.

use std::cell::Cell;
use std::io::{self, BufReader, Read};
use std::{fmt, mem};

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::decode::Stream;
use super::error::Cause;
use super::lines::MARK;
use super::named::{NamedRows, puzzle_among};
use super::sink::Sink;
use super::{JSON_LIMIT, header, solutions, token};

const UNNAMED: &str = "only the puzzles of this list are read, and the values beside them have no names";
const SEVERAL: &str = "only the first puzzle of an object is read, and this object has another";
const NESTED: &str = "a list or an object beside the puzzle is not kept";

/// What stands before the JSON in a text that starts so, if it is JSON: comments, Markdown's fence,
/// or one title. A title counts only before objects, since grids in brackets often have one each.
pub(super) fn preface(head: &[u8]) -> Option<&[u8]> {
    let mut has_title = false;
    let is_preface = |line: &&[u8]| {
        let line = line.trim_ascii();
        line.is_empty()
            || ["#", "//", "```"].iter().any(|start| line.starts_with(start.as_bytes()))
            || line[0].is_ascii_alphabetic() && line.len() < 81 && !mem::replace(&mut has_title, true)
    };
    let mark = if head.starts_with(MARK) { MARK.len() } else { 0 };
    let lines = head[mark..].split_inclusive(|&byte| byte == b'\n');
    let (preface, rest) = head.split_at(mark + lines.take_while(is_preface).map(<[u8]>::len).sum::<usize>());
    begins(rest, has_title).then_some(preface)
}

/// A grid in brackets is JSON only if it is well formed.
fn begins(head: &[u8], only_objects: bool) -> bool {
    let start: Vec<_> = head.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(2).collect();
    match start[..] {
        [b'{', b'"'] | [b'[', b'{'] => true,
        _ if only_objects => false,
        [b'[', b'"'] => true,
        [b'[', b'['] => {
            let mut values = serde_json::Deserializer::from_slice(head).into_iter::<IgnoredAny>();
            values.find_map(Result::err).is_none_or(|error| error.is_eof())
        }
        _ => false,
    }
}

/// What is left of a value once it has been parsed.
enum Node {
    /// A string, a number, a flag or null; or a row or grid of cells, as a string.
    Text(String),
    /// Its puzzles have been handed on.
    Read,
    List,
    Object,
}

struct Reader<'a, 'b> {
    rows: NamedRows,
    sink: &'a mut Sink<'b>,
    count: u64,
    /// How many bytes have been parsed since the last puzzle.
    since: &'a Cell<u64>,
    /// Why the parser was made to stop.
    stopped: Option<Cause>,
}

impl Reader<'_, '_> {
    fn hand_on<E: de::Error>(
        &mut self,
        push: impl FnOnce(&mut NamedRows, u64, &mut Sink<'_>),
    ) -> Result<Node, E> {
        self.count += 1;
        self.since.set(0);
        push(&mut self.rows, self.count, self.sink);
        self.stopped = self.sink.flush().err();
        if self.stopped.is_some() { Err(E::custom("stopped")) } else { Ok(Node::Read) }
    }

    fn doubt(&mut self, doubt: &'static str) {
        self.rows.doubt(self.count.max(1), Some(doubt), self.sink);
    }
}

/// Parses one value.
struct Walk<'r, 'a, 'b> {
    reader: &'r mut Reader<'a, 'b>,
    /// Not within what stands beside a puzzle, or is called a solution.
    may_have_puzzles: bool,
    is_item: bool,
}

/// The items of a list so far. The values of a file are one too.
#[derive(Default)]
struct Items {
    /// What may yet be a row or a grid.
    cells: String,
    count: usize,
    has_puzzles: bool,
    has_others: bool,
    /// The last item, if it was a puzzle that its solution may follow.
    last: Option<String>,
}

impl Items {
    fn add<E: de::Error>(
        &mut self,
        item: Node,
        reader: &mut Reader<'_, '_>,
        may_have_puzzles: bool,
    ) -> Result<(), E> {
        self.count += 1;
        match item {
            Node::Text(text)
                if self.last.take().is_some_and(|puzzle| solutions::solves(&text, puzzle.as_bytes())) => {}
            Node::Text(text) if may_have_puzzles && token::is_puzzle(&text) => {
                reader.hand_on(|rows, number, sink| rows.bare(number, &text, sink))?;
                (self.has_puzzles, self.last) = (true, Some(text));
            }
            Node::Read => self.has_puzzles = true,
            Node::Object if self.has_puzzles => {
                reader.hand_on(|rows, number, sink| {
                    rows.unreadable(number, String::new(), "this object holds no puzzle", sink)
                })?;
            }
            Node::Text(text) if !self.has_puzzles && self.count <= 90 => {
                self.cells += if matches!(text.trim(), "" | "-1") { "." } else { &text }
            }
            _ => self.has_others = true,
        }
        if self.has_puzzles && (self.has_others || !self.cells.is_empty()) {
            reader.doubt(UNNAMED);
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Walk<'_, '_, '_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        parser.deserialize_any(self)
    }
}

macro_rules! as_text {
    ($($visit:ident $kind:ty),*) => {
        $(fn $visit<E>(self, value: $kind) -> Result<Node, E> {
            Ok(Node::Text(value.to_string()))
        })*
    };
}

impl<'de> Visitor<'de> for Walk<'_, '_, '_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    as_text!(visit_bool bool, visit_i64 i64, visit_u64 u64);

    fn visit_f64<E>(self, value: f64) -> Result<Node, E> {
        // With its exponent, a puzzle that was written as a number is known for one.
        Ok(Node::Text(if value.abs() < 1e30 {
            value.to_string()
        } else {
            format!("{value:E}").replace('E', "E+")
        }))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        let on_one_line = text.contains('\n').then(|| text.replace(['\n', '\r'], " "));
        Ok(Node::Text(
            on_one_line.filter(|grid| token::is_puzzle(grid)).unwrap_or_else(|| text.trim().into()),
        ))
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Text(String::new()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let (Self { reader, may_have_puzzles, .. }, mut items) = (self, Items::default());
        while let Some(item) = list.next_element_seed(Walk { reader, may_have_puzzles, is_item: true })? {
            items.add(item, reader, may_have_puzzles)?;
        }
        Ok(match items {
            Items { has_puzzles: true, .. } => Node::Read,
            Items { has_others: false, count: 3.., cells, .. }
                if cells.len() <= 90 && cells.bytes().all(token::is_cell) =>
            {
                Node::Text(cells)
            }
            _ => Node::List,
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Node, A::Error> {
        let Self { reader, may_have_puzzles, is_item } = self;
        let (mut names, mut values) = (Vec::new(), Vec::<String>::new());
        let (mut has_puzzle, mut has_read, mut has_nested) = (false, false, false);
        while let Some(name) = object.next_key::<String>()? {
            let is_solution = header::names_solution(&header::normal(&name));
            let walk = Walk {
                reader,
                may_have_puzzles: may_have_puzzles && !has_puzzle && !is_solution,
                is_item: false,
            };
            match object.next_value_seed(walk)? {
                Node::Text(value) => {
                    has_puzzle |= !is_solution && token::is_puzzle(&value);
                    names.push(name);
                    values.push(value);
                }
                Node::Read => has_read = true,
                Node::List | Node::Object => has_nested = true,
            }
        }
        let pairs = || names.iter().map(String::as_str).zip(values.iter().map(String::as_str));
        let named = names.iter().position(|name| header::names_puzzle(&header::normal(name)));
        let puzzle = puzzle_among(pairs()).filter(|_| {
            named.is_none() || !is_item || named.is_some_and(|place| token::is_puzzle(&values[place]))
        });
        let puzzle = puzzle.or(named.filter(|_| is_item && !has_read)).filter(|_| may_have_puzzles);
        if has_nested && (has_read || puzzle.is_some()) {
            reader.doubt(NESTED);
        }
        let Some(puzzle) = puzzle else { return Ok(if has_read { Node::Read } else { Node::Object }) };
        // Several puzzles and nothing else are a list by name.
        if named.is_none()
            && values.len() > 1
            && values.iter().all(|value| token::is_puzzle(value) && !token::is_solved(value))
        {
            let header = ["label".into(), "puzzle".into()];
            for (name, value) in pairs() {
                reader.hand_on(|rows, number, sink| {
                    rows.push(number, &header, &[name.into(), value.into()], 1, sink)
                })?;
            }
            return Ok(Node::Read);
        }
        let read = reader
            .hand_on::<A::Error>(|rows, number, sink| rows.push(number, &names, &values, puzzle, sink))?;
        let unsolved = values.iter().filter(|value| token::is_puzzle(value) && !token::is_solved(value));
        if named.is_none() && unsolved.count() > 1 {
            reader.doubt(SEVERAL);
        }
        Ok(read)
    }
}

/// Fails once there has been no puzzle for so long that memory could run out.
struct Bounded<'a>(Stream<'a>, &'a Cell<u64>);

impl Read for Bounded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.get() > JSON_LIMIT {
            let cause = format!("{} MiB of this JSON go by without a whole puzzle", JSON_LIMIT >> 20);
            return Err(io::Error::other(Cause::Refused(cause)));
        }
        self.0.read(buffer).inspect(|&amount| self.1.set(self.1.get() + amount as u64))
    }
}

/// Blanks Markdown's closing fence. No line of JSON begins with a backtick.
struct Unfenced<R> {
    text: R,
    is_at_line_start: bool,
}

impl<R: Read> Read for Unfenced<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.text.read(buffer)?;
        for byte in &mut buffer[..amount] {
            if self.is_at_line_start && *byte == b'`' {
                *byte = b' ';
            } else {
                self.is_at_line_start = *byte == b'\n';
            }
        }
        Ok(amount)
    }
}

/// Says whether there was any record.
pub(super) fn read(
    name: &str,
    preface: &[u8],
    mut text: Stream<'_>,
    sink: &mut Sink<'_>,
) -> Result<bool, Cause> {
    text.read_exact(&mut preface.to_vec())?;
    // Its line ends stay, so that an error names the right line.
    let line_ends = io::repeat(b'\n').take(memchr::memchr_iter(b'\n', preface).count() as u64);
    let (since, rows) = (&Cell::new(0), NamedRows::new(sink.source(name)));
    let text = Unfenced { text: Bounded(text, since), is_at_line_start: false };
    let mut parser = serde_json::Deserializer::from_reader(BufReader::new(line_ends.chain(text)));
    let (mut reader, mut items) = (Reader { rows, sink, count: 0, since, stopped: None }, Items::default());
    let mut parse = || loop {
        match parser.end() {
            Err(error) if error.is_syntax() => {}
            ended => return ended,
        }
        let item =
            Walk { reader: &mut reader, may_have_puzzles: true, is_item: true }.deserialize(&mut parser)?;
        items.add(item, &mut reader, true)?;
    };
    parse().map_err(|error| match reader.stopped.take() {
        Some(cause) => cause,
        None if error.is_io() => io::Error::from(error).into(),
        None => Cause::Damaged("JSON", error.to_string()),
    })?;
    reader.sink.why_none = "it is JSON, but has no string of 81 cells and no list of nine rows".into();
    Ok(reader.count > 0)
}
