//! What is said to a user, as a note or as an error.

use std::fmt;

/// Words that may name options, which each front end spells in its own way. It is displayed with the
/// command's spelling.
#[derive(Clone, Debug, Default, thiserror::Error)]
pub struct Message(Vec<Piece>);

#[derive(Clone, Debug)]
enum Piece {
    Text(String),
    Option(&'static str),
}

/// Makes a [`Message`] of format strings, and of options' names in brackets.
///
/// ```
/// let scale = "braids";
/// let message = trawl_work::message!([max_length], " goes with ", [scale], " {scale}");
/// assert_eq!(message.to_string(), "--max-length goes with --scale braids");
/// assert_eq!(message.spelled(|name| format!("`{name}`")), "`max_length` goes with `scale` braids");
/// ```
#[macro_export]
macro_rules! message {
    (@add $message:ident [$option:ident]) => { $message.option(stringify!($option)) };
    (@add $message:ident $text:literal) => { $message.text(format_args!($text)) };
    ($($piece:tt),+ $(,)?) => {{
        let message = $crate::Message::default();
        $(let message = $crate::message!(@add message $piece);)+
        message
    }};
}

impl Message {
    /// Followed by this text.
    #[must_use]
    pub fn text(mut self, text: impl fmt::Display) -> Self {
        self.0.push(Piece::Text(text.to_string()));
        self
    }

    /// Followed by an option, whose name has `_` between its words.
    #[must_use]
    pub fn option(mut self, name: &'static str) -> Self {
        self.0.push(Piece::Option(name));
        self
    }

    /// Followed by another.
    #[must_use]
    pub fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    pub fn names(&self, option: &str) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Option(name) if *name == option))
    }

    pub fn spelled(&self, option: impl Fn(&str) -> String) -> String {
        let spell = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Option(name) => option(name),
        };
        self.0.iter().map(spell).collect()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(|name| format!("--{}", name.replace('_', "-"))))
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Piece::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

/// An error that is the request's fault, and not a file's. The command ends with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub Message);

pub fn usage(message: impl Into<Message>) -> anyhow::Error {
    Usage(message.into()).into()
}
