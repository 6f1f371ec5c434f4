//! The `sparsescope` command. Results go to stdout and notes to stderr.

mod advise;
mod args;
mod convert;
mod encoding;
mod info;
mod input;
mod output;
mod pack;
mod program;
mod render;
mod save;
mod trace;

use std::io::{BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

use self::args::{Cli, Command};
use self::output::{Failure, Output};

/// It asks for huge pages and keeps what is freed, which saves most page faults on a big file.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut output = Output { stdout: BufWriter::new(std::io::stdout().lock()), json: cli.json };
    let outcome = match &cli.command {
        Command::Info(args) => info::run(args, &mut output),
        Command::Pack(args) => pack::run(args, &mut output),
        Command::Encoding(args) => encoding::run(args, &mut output),
        Command::Check(args) => program::check(args, &mut output),
        Command::Run(args) => program::run(args, &mut output),
        Command::Render(args) => render::run(args, &mut output),
        Command::Advise(args) => advise::run(args, &mut output),
        Command::Convert(args) => convert::run(args, &mut output),
        Command::Trace(args) => trace::run(args, &mut output),
    };
    match outcome.and_then(|()| Ok(output.stdout.flush()?)) {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` has all that it wants.
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            output.report(&failure);
            ExitCode::FAILURE
        }
    }
}
