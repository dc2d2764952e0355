//! Two ways to start the program on Windows that cannot work, and what to say of them.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use trawl_work::harmless;
use windows_sys::Win32::System::Console::GetConsoleProcessList;

/// Says what to do instead, if it was started in one of these ways.
pub(super) fn has_explained(arguments: &[OsString]) -> bool {
    if is_double_click(arguments) {
        explain_and_wait();
    } else if let Some(folder) = arguments.iter().find_map(|argument| folder_before_quote(argument.to_str()?))
    {
        let advice = format!(
            r"leave off the \ at the end of {folder}, for Windows takes \ and the closing quote for a part of the name"
        );
        let _ = writeln!(io::stderr(), "trawl: error: {}", harmless(&advice));
    } else {
        return false;
    }
    true
}

/// Windows PowerShell 5 completes a folder as `'.\my lists\'`, and passes on `.\my lists" -o t.parquet`.
fn folder_before_quote(argument: &str) -> Option<&str> {
    let (folder, rest) = argument.split_once('"')?;
    let is_folder = folder.trim_end() == folder && folder.contains(' ') && Path::new(folder).is_dir();
    (is_folder && (rest.is_empty() || rest.starts_with(' '))).then_some(folder)
}

/// Files that are dropped on it count too. A shell would share the console.
fn is_double_click(arguments: &[OsString]) -> bool {
    let mut processes = [0; 2];
    // SAFETY: the list has room for as many as it is said to.
    arguments.iter().skip(1).all(|argument| Path::new(argument).is_absolute())
        && unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) } == 1
}

/// The window closes when the program ends.
fn explain_and_wait() {
    let program = env::current_exe().unwrap_or_default();
    let folder = program.parent().unwrap_or(&program).display();
    let _ = write!(
        io::stdout(),
        r"trawl finds the patterns that crack the hardest Sudoku puzzles.
It has no window of its own: you run it by typing commands.

1. If trawl.exe is still in its zip, right-click the zip and choose Extract All.
2. Open the folder of trawl.exe in Explorer. This copy is in
   {folder}
3. Click the address bar, type powershell and press Enter.
4. In the window that opens, scan the puzzles that come with trawl:

     .\trawl.exe scan datasets -o puzzles.parquet

.\trawl.exe help lists the other commands, and docs\guide.md goes on from here.

Press Enter to close this window.
"
    );
    let _ = io::stdin().read_line(&mut String::new());
}
