fn main() -> std::process::ExitCode {
    proofmark::clean_up_on_interrupt();
    proofmark::main(std::env::args_os())
}
