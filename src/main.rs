//! The `counterfoil` program.

fn main() -> std::process::ExitCode {
    counterfoil::app::cli::main()
}
