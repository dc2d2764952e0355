//! `completions`, `man`, and what all subcommands have in common.

use crate::common::{Folder, Run};

#[test]
fn completions_and_man_pages_know_the_subcommands() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(folder.run(&format!("completions {shell}")).ok().stdout.contains("no-mmap"));
    }
    assert!(folder.run("man").ok().stdout.contains("trawl\\-verify(1)"));
    folder.run("man --dir pages").ok();
    assert!(String::from_utf8(folder.read("pages/trawl-scan.1")).unwrap().contains("\\-\\-resume"));
}

#[test]
fn no_color_is_honoured() {
    let help = |variables: &[(&str, &str)]| -> Run {
        Folder::new()
            .command("--help")
            .env_remove("NO_COLOR")
            .envs(variables.iter().copied())
            .output()
            .unwrap()
            .into()
    };
    assert!(help(&[("CLICOLOR_FORCE", "1")]).ok().stdout.contains('\x1b'));
    assert!(!help(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).ok().stdout.contains('\x1b'));
}
