//! The `emberfield` program.

fn main() -> std::process::ExitCode {
    emberfield::run()
}
