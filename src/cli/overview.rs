//! What `trawl help` prints: the subcommands, grouped by the job that they serve.

use clap::Command;

/// Each job with its subcommands. A build may lack some of them.
const JOBS: [(&str, &[&str]); 7] = [
    ("Find patterns in a collection", &["scan", "mine", "patterns"]),
    ("Ask about the table that a scan wrote", &["stats", "query", "export", "report"]),
    ("Study one puzzle", &["show", "verify", "solve", "floors"]),
    ("Rate puzzles", &["rate", "compare"]),
    ("Make new puzzles", &["generate", "search", "expand", "minimals"]),
    ("Keep a collection", &["canonical", "dedupe", "print"]),
    ("Set up your shell", &["completions", "man"]),
];

/// A template for clap, which by itself lists all subcommands under one heading.
pub(super) fn template(trawl: &Command) -> String {
    let (heading, literal) = (trawl.get_styles().get_header(), trawl.get_styles().get_literal());
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (job, names) in JOBS {
        let line = |command: &Command| {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            format!("  {literal}{:<13}{literal:#}{about}\n", command.get_name())
        };
        let lines: String = names.iter().filter_map(|name| trawl.find_subcommand(name)).map(line).collect();
        if !lines.is_empty() {
            template += &format!("\n{heading}{job}:{heading:#}\n{lines}");
        }
    }
    template + &format!("\n{heading}Options:{heading:#}\n{{options}}{{after-help}}")
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use crate::cli::Cli;

    #[test]
    fn every_subcommand_is_listed_once_on_a_short_line() {
        let help = Cli::command().render_help().to_string();
        for command in Cli::command().get_subcommands() {
            let start = format!("  {} ", command.get_name());
            assert_eq!(help.lines().filter(|line| line.starts_with(&start)).count(), 1, "{start}\n{help}");
        }
        assert!(help.lines().all(|line| line.len() <= 100), "{help}");
    }
}
