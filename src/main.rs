fn main() -> std::process::ExitCode {
    proofmark::main(std::env::args_os())
}
