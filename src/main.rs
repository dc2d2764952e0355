//! The `trawl` command.

// Rows are made on one thread and freed on another, which jemalloc does without contention.
#[cfg(any(target_os = "linux", target_os = "macos"))]
#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

fn main() -> std::process::ExitCode {
    sudoku_trawl::cli::main(std::env::args_os().collect()).into()
}
