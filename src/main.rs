//! The `puzzlebase` command. It lives in the library, so that the Python package has it too.

fn main() -> std::process::ExitCode {
    puzzlebase::cli::main(std::env::args_os().collect()).into()
}
