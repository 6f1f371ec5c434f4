//! What each named linalg op would be as a `linalg.generic`: its loops, and what it computes.

use super::scalars::{self, Function};
use crate::program::machine::Cell;
use crate::program::types::Element;

/// What is computed at each point of the loops, from an element of each operand.
#[derive(Clone, Copy)]
pub enum Payload {
    /// The first input.
    Copy,
    /// The output plus the product of the inputs.
    Accumulate,
    /// A function of the inputs, for integers and for floats.
    Map(Function, Function),
    /// A function of the output and the input.
    Reduce(Function),
    /// It adds to the output something that we do not work out.
    Unknown,
}

/// For each operand of a contraction, the loops that index it.
pub fn contraction(name: &str) -> Option<[&'static str; 3]> {
    Some(match name {
        "dot" => ["k", "k", ""],
        "matvec" => ["ik", "k", "i"],
        "vecmat" => ["k", "kj", "j"],
        "matmul" | "contract" => ["ik", "kj", "ij"],
        "matmul_transpose_a" => ["ki", "kj", "ij"],
        "matmul_transpose_b" => ["ik", "jk", "ij"],
        "batch_matvec" => ["bik", "bk", "bi"],
        "batch_vecmat" => ["bk", "bkj", "bj"],
        "batch_matmul" => ["bik", "bkj", "bij"],
        "batch_reduce_matmul" => ["bik", "bkj", "ij"],
        "mmt4d" => ["ikac", "jkbc", "ijab"],
        _ => return None,
    })
}

/// The payload of an elementwise op such as `linalg.add`.
pub fn elementwise(kind: &str) -> Option<Payload> {
    let [whole, real] = match kind {
        "add" => ["addi", "addf"],
        "sub" => ["subi", "subf"],
        "mul" => ["muli", "mulf"],
        "div" => ["divsi", "divf"],
        "max" | "max_signed" => ["maxsi", "maximumf"],
        "min" | "min_signed" => ["minsi", "minimumf"],
        "exp" | "log" | "abs" | "ceil" | "floor" | "negf" | "sqrt" | "rsqrt" | "tanh" | "powf" => {
            [kind; 2]
        }
        _ => return None,
    }
    .map(|name| scalars::function(&format!("arith.{name}")));
    Some(Payload::Map(whole?, real?))
}

pub fn is_convolution(name: &str) -> bool {
    name.starts_with("conv_") || name.starts_with("depthwise_conv_")
}

/// Whether an op follows linalg's rule of `ins` and `outs`, and we know what it reads.
pub fn is_known(name: &str) -> bool {
    const OTHERS: [&str; 10] = [
        "generic",
        "fill",
        "copy",
        "map",
        "reduce",
        "transpose",
        "broadcast",
        "elementwise",
        "elemwise_binary",
        "elemwise_unary",
    ];
    name.strip_prefix("linalg.").is_some_and(|name| {
        OTHERS.contains(&name)
            || contraction(name).is_some()
            || elementwise(name).is_some()
            || is_convolution(name)
    })
}

impl Payload {
    pub fn inputs(self) -> usize {
        match self {
            Self::Copy | Self::Reduce(_) => 1,
            Self::Accumulate | Self::Unknown => 2,
            Self::Map(function, _) => function.arity(),
        }
    }

    pub fn reads_output(self) -> bool {
        !matches!(self, Self::Copy | Self::Map(..))
    }

    /// `cells` has an element of each input and then of the output, and `types` their types.
    pub fn apply(self, cells: &[Cell], types: &[Element], origin: u8) -> Cell {
        let (last, to) = (cells.len() - 1, &types[types.len() - 1]);
        let input = |nth: usize| {
            if types[nth] == *to {
                cells[nth]
            } else {
                Function::Cast.apply([cells[nth]; 2], &types[nth], to, cells[nth].origin)
            }
        };
        let apply = |function: Function, a, b| function.apply([a, b], to, to, origin);
        match self {
            Self::Copy => input(0),
            Self::Accumulate => apply(
                Function::Any(scalars::add),
                cells[last],
                apply(Function::Any(scalars::multiply), input(0), input(1)),
            ),
            Self::Map(whole, real) => {
                apply(if to.bits.is_some() { whole } else { real }, input(0), input(last - 1))
            }
            Self::Reduce(function) => apply(function, cells[last], input(0)),
            Self::Unknown => Cell::UNKNOWN,
        }
    }
}
