//! Lays out a finding: its title, the argument, and the eliminations.

use trawl_engine::grid::Position;
use trawl_engine::patterns::Finding;

use super::{eliminations, wrapped, xsudo};

/// The title, indented so far, then the rest indented further. Every line has its line end.
pub fn finding(position: &Position, finding: &Finding, indent: usize) -> String {
    let mut text = format!("{:indent$}{}\n", "", title(finding));
    for line in proof(position, finding) {
        match is_verbatim(&line) {
            true => text.extend(line.lines().map(|line| format!("{:indent$}  {line}\n", ""))),
            false => text += &wrapped(&line, indent + 2),
        }
    }
    text
}

/// Whether a part of a proof must keep its lines: a grid, or what XSudo reads back only whole.
pub(crate) fn is_verbatim(part: &str) -> bool {
    part.contains(" = {") || part.contains("-->") || part.contains('\n')
}

/// The parts under the title: the argument, then the eliminations.
pub fn proof(position: &Position, finding: &Finding) -> Vec<String> {
    let mut lines = finding.evidence.argument(finding, position);
    match finding.evidence.certificate() {
        Some(certificate) => lines.extend(xsudo::block(certificate, &finding.eliminations)),
        None if finding.eliminations.is_empty() => lines.push("=> no elimination".into()),
        None => lines.push(format!("=> {}", eliminations(&finding.eliminations))),
    }
    lines
}

/// One line that names the pattern and says where it is.
pub fn title(finding: &Finding) -> String {
    finding.evidence.title(finding)
}
