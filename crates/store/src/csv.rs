//! Writing the values of a CSV.

/// Appends a value, in quotes if it is `forced` or holds a quote, a line end, a semicolon or a tab.
pub fn push(value: &str, forced: bool, line: &mut Vec<u8>) {
    let is_special = |byte| matches!(byte, b'"' | b'\n' | b'\r' | b';' | b'\t');
    if !value.bytes().fold(forced, |any, byte| any | is_special(byte)) {
        return line.extend_from_slice(value.as_bytes());
    }
    let start = line.len() + 1;
    line.resize(start + 2 * value.len(), b'"');
    let (_, _, written) = csv_core::quote(value.as_bytes(), &mut line[start..], b'"', b'"', true);
    line.truncate(start + written);
    line.push(b'"');
}

pub(crate) fn between_semicolons<'a>(values: impl Iterator<Item = &'a str>) -> String {
    let mut line = Vec::new();
    for value in values {
        push(value, false, &mut line);
        line.push(b';');
    }
    line.pop();
    String::from_utf8(line).expect("quotes split no character")
}
