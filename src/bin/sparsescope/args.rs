//! The command line, and its help.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use sparsescope::io::Export;
use sparsescope::scene::Theme;
use sparsescope::walk::{Names, WalkKind};
use sparsescope::{ElementType, MemoryLimit, Scalar, Shape};

const FORMAT_HELP: &str = "\
A format is an encoding in any of MLIR's syntaxes, a bare map such as
'(i, j) -> (j : dense, i : compressed)', or a preset in any letter case:
dense coo csr csc dcsr dcsc csf bsr bsr:RxC ell dia 2:4";

/// Shows the arrays that MLIR would store for a sparse tensor.
#[derive(Parser)]
#[command(version, after_help = format!("\
Examples:
  sparsescope info matrix.mtx
  sparsescope pack matrix.mtx --format csc
  echo '[[1, 0], [0, 2]]' | sparsescope trace - --format dcsr
  sparsescope encoding bsr:2x3
  sparsescope check snippet.mlir

{FORMAT_HELP}

Exit status: 0 on success, 1 on bad input, 2 on bad usage."))]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON object, for errors too
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Say what a file holds and how it was read
    Info(Input),
    /// Store a file in a format and print the arrays
    #[command(after_help = FORMAT_HELP)]
    Pack(Pack),
    /// Check an encoding, and print it in today's and 2022's syntax
    #[command(after_help = FORMAT_HELP)]
    Encoding(CheckEncoding),
    /// Print the steps of a storage algorithm, for a small tensor
    #[command(after_help = FORMAT_HELP)]
    Trace(Trace),
    /// Rank formats by the exact bytes that they would take
    Advise(Advise),
    /// Write a tensor as another kind of file, or as code that builds it
    #[command(after_help = FORMAT_HELP)]
    Convert(Convert),
    /// Verify a file of MLIR, and say for each op whether it works in place, and why
    Check(Check),
    /// Run a function of MLIR, and print what it returns
    Run(Run),
    /// Draw a tensor, a program, a saved document or a link as SVG
    #[command(after_help = FORMAT_HELP)]
    Render(Render),
}

#[derive(Args)]
pub struct Input {
    /// Matrix Market, FROSTT, NumPy, SciPy, safetensors, a table or a literal, perhaps in an
    /// archive; - for standard input
    pub file: PathBuf,
    /// Read the input as if it had this name, such as x.tns for FROSTT on standard input
    #[arg(long)]
    pub name: Option<String>,
    /// The most memory for entries and arrays, such as 500MB or 16GiB
    #[arg(long, value_name = "SIZE", default_value = "8GiB", value_parser = memory_limit)]
    pub max_memory: MemoryLimit,
    #[command(flatten)]
    pub choices: ReadingChoices,
}

#[derive(Args)]
pub struct ReadingChoices {
    /// Which tensor, of a file that holds several
    #[arg(long, value_name = "NAME")]
    pub tensor: Option<String>,
    /// Read a table as a grid of cells, or as one entry per row
    #[arg(long, value_parser = ["grid", "coordinates"])]
    pub table: Option<String>,
    /// Whether a table's first row is a header
    #[arg(long, value_name = "BOOL")]
    pub header: Option<bool>,
    /// Whether a table's coordinates count from 0 or from 1
    #[arg(long, value_parser = clap::value_parser!(u8).range(..2))]
    pub base: Option<u8>,
}

#[derive(Args)]
pub struct Convert {
    #[command(flatten)]
    pub input: Input,
    /// The file to write: .mtx, .tns (both also .gz), .npz, .json, .mlir or .py
    pub out: PathBuf,
    /// The encoding or preset [default: the entries as they are, or CSR or COO]
    #[arg(short, long, allow_hyphen_values = true)]
    pub format: Option<String>,
    /// The element type [default: the file's own]
    #[arg(short = 't', long = "type", value_name = "TYPE")]
    pub element: Option<ElementType>,
    /// What to write, if OUT's extension does not say it or OUT is - for standard output
    #[arg(long = "as", value_name = "KIND", value_parser = one_of::<Export>(Export::ALL.map(Export::key)))]
    pub kind: Option<Export>,
}

#[derive(Args)]
pub struct Advise {
    #[command(flatten)]
    pub input: Input,
    /// How many formats to list
    #[arg(long, value_name = "N", default_value = "12")]
    pub top: usize,
    /// The element type [default: the file's own]
    #[arg(short = 't', long = "type", value_name = "TYPE")]
    pub element: Option<ElementType>,
    /// List only what MLIR can build
    #[arg(long)]
    pub mlir: bool,
}

#[derive(Args)]
pub struct Stored {
    #[command(flatten)]
    pub input: Input,
    /// The encoding or preset to store the tensor in
    #[arg(short, long, allow_hyphen_values = true)]
    pub format: String,
    /// The element type: f64, f32, f16, bf16, i64, i32, i16, i8, complex<f64> or complex<f32>
    /// [default: the file's own]
    #[arg(short = 't', long = "type", value_name = "TYPE")]
    #[allow(rustdoc::invalid_html_tags)]
    pub element: Option<ElementType>,
    /// For a structured[n, m] level, keep only the n largest entries of each group
    #[arg(long)]
    pub keep_largest: bool,
}

#[derive(Args)]
pub struct Pack {
    #[command(flatten)]
    pub stored: Stored,
    /// Print the sizes without the arrays
    #[arg(long)]
    pub summary: bool,
    /// Print every slot, not only the first 40 of each array (JSON always has them all)
    #[arg(long, conflicts_with = "summary")]
    pub all: bool,
}

#[derive(Args)]
pub struct CheckEncoding {
    /// The encoding or preset
    pub format: String,
    /// Check it as part of this tensor type, such as 4x?xf32
    #[arg(long, value_name = "TYPE")]
    pub tensor: Option<String>,
}

#[derive(Args)]
pub struct Trace {
    #[command(flatten)]
    pub stored: Stored,
    #[command(flatten)]
    pub walk: WalkChoices,
}

#[derive(Args)]
pub struct WalkChoices {
    /// The algorithm [default: build]
    #[arg(short, long, value_parser = one_of::<WalkKind>(WalkKind::ALL.map(WalkKind::key)))]
    pub walk: Option<WalkKind>,
    /// The cell to locate, to set, or to insert last, counted from 0, such as 3,4
    #[arg(long, value_delimiter = ',', value_name = "I,J")]
    pub cell: Option<Vec<u64>>,
    /// The value to set or insert [default: 9]
    #[arg(long, allow_hyphen_values = true)]
    pub value: Option<Scalar>,
    /// The row to scan, counted from 0 [default: the fullest]
    #[arg(long, group = "scanned")]
    pub row: Option<u64>,
    /// The column to scan
    #[arg(long, group = "scanned")]
    pub column: Option<u64>,
    /// The slice to scan, at any rank: 2=0 is coordinate 0 of dimension 2
    #[arg(long, group = "scanned", value_name = "DIM=AT", value_parser = slice)]
    pub slice: Option<(usize, u64)>,
    /// The format to convert to [default: CSC for a matrix]
    #[arg(long, value_name = "FORMAT")]
    pub to: Option<String>,
    /// Walk through only the first cells of a big tensor, such as 8x8
    #[arg(long, value_name = "SHAPE")]
    pub corner: Option<Shape>,
    /// The arrays' names: pointers and indices, positions and coordinates, or indptr and indices
    /// [default: classic]
    #[arg(long, value_parser = one_of::<Names>(Names::ALL.map(Names::key)))]
    pub names: Option<Names>,
    /// Show coordinates from 1
    #[arg(long)]
    pub from_one: bool,
}

#[derive(Args)]
pub struct Render {
    /// A tensor's file, a program (.mlir), a saved document (.json), or a link from the playground
    #[arg(value_name = "FILE-OR-LINK")]
    pub source: String,
    /// Where to write the SVG; - for standard output
    #[arg(short, long, value_name = "OUT.svg")]
    pub output: PathBuf,
    /// The encoding or preset [default: the document's own, or CSR or CSF]
    #[arg(short, long, allow_hyphen_values = true)]
    pub format: Option<String>,
    /// The step, counted from 1 [default: the document's own, or the last]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub step: Option<u32>,
    /// Play through all steps
    #[arg(long)]
    pub animate: bool,
    /// Some of tensor, levels, arrays, walk, program, tensors, memory, why and timeline
    #[arg(long, value_name = "LIST")]
    pub panels: Option<String>,
    /// The width in pixels
    #[arg(long, default_value = "900")]
    pub width: u32,
    /// The colours
    #[arg(long, default_value = "light", value_parser = one_of::<Theme>(Theme::ALL.map(Theme::key)))]
    pub theme: Theme,
    #[command(flatten)]
    pub choices: ReadingChoices,
    #[command(flatten)]
    pub walk: WalkChoices,
}

#[derive(Args)]
pub struct ProgramFile {
    /// MLIR's text; - for standard input
    pub file: PathBuf,
    /// Take only this part of a file that is split by `// -----`, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub part: Option<u32>,
    /// Whether function boundaries are bufferized [default: as a `// RUN:` line says, or else true]
    #[arg(long, value_name = "BOOL")]
    pub function_boundaries: Option<bool>,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub source: ProgramFile,
    /// Print the program after bufferization instead
    #[arg(long)]
    pub bufferized: bool,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub source: ProgramFile,
    /// The function [default: main, or else the last]
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// A number for a scalar argument, as in %i=2, or for a `?` size, as in %t:0=8
    #[arg(long = "set", value_name = "NAME=N", value_parser = assignment)]
    pub inputs: Vec<(String, i64)>,
    /// The tensor that `sparse_tensor.new` reads
    #[arg(long, value_name = "FILE")]
    pub tensor: Option<PathBuf>,
    /// An argument that gets that tensor too, such as %t
    #[arg(long, value_name = "NAME", requires = "tensor")]
    pub bind: Option<String>,
    /// Also print the sentence of each step
    #[arg(long)]
    pub steps: bool,
}

fn assignment(text: &str) -> Result<(String, i64), &'static str> {
    let parsed = text.split_once('=').and_then(|(name, number)| {
        Some((format!("%{}", name.trim_start_matches('%')), number.parse().ok()?))
    });
    parsed.ok_or("expected a name and a whole number, such as %i=2")
}

fn one_of<T>(keys: impl IntoIterator<Item = &'static str>) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = sparsescope::Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(keys).try_map(|key| key.parse::<T>())
}

fn memory_limit(text: &str) -> Result<MemoryLimit, String> {
    text.parse().map(|size: bytesize::ByteSize| MemoryLimit(size.as_u64()))
}

fn slice(text: &str) -> Result<(usize, u64), &'static str> {
    let parsed =
        text.split_once('=').and_then(|(dim, at)| Some((dim.parse().ok()?, at.parse().ok()?)));
    parsed.ok_or("expected a dimension's number and a coordinate, such as 2=0")
}
