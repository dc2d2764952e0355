//! Help for whoever starts the program from Windows' Explorer. Its window closes when the program ends.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use windows_sys::Win32::System::Console::GetConsoleProcessList;

/// Whether it was double-clicked, or had files dropped on it. A shell would share the console.
pub(super) fn has_happened(arguments: &[OsString]) -> bool {
    let mut processes = [0; 2];
    // SAFETY: the list has room for as many as it is said to.
    arguments.iter().skip(1).all(|argument| Path::new(argument).is_absolute())
        && unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) } == 1
}

pub(super) fn explain() {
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
