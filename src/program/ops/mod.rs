//! The ops, a file per family. Each op is one function that reads it and checks it, notes its
//! effects for the analysis, and returns how it runs and how it is written on buffers.

mod arith;
mod assemble;
mod bufferization;
mod concat;
mod create;
mod element;
mod forall;
mod func;
mod generate;
mod linalg;
mod memref;
mod nest;
mod opaque;
mod payload;
mod region;
mod reshape;
mod scalars;
mod scf;
mod slice;
mod slice_rules;
mod sparse;
mod sparse_slice;
mod vector;

pub(super) use self::func::lower_function;
pub(super) use self::memref::global;
pub(super) use self::opaque::opaque;
use super::ir::Meaning;
use super::read::Reader;
use crate::error::Result;

/// Reads an op from after its name.
type Parse = fn(&mut Reader) -> Result<Meaning>;

/// The name of an op whose dialect may be left out.
pub(super) fn full_name(name: &str) -> &str {
    match name {
        "return" | "util.return" => "func.return",
        "call" => "func.call",
        "yield" => "tensor.yield",
        name => name,
    }
}

/// The reader of an op, if we know it.
pub(super) fn parser(name: &str) -> Option<Parse> {
    Some(match name {
        "arith.constant" => create::constant,
        "arith.select" => arith::select,
        "arith.cmpi" | "arith.cmpf" => arith::compare,
        "affine.apply" | "affine.min" | "affine.max" => arith::affine,

        "tensor.empty" | "bufferization.alloc_tensor" => create::empty,
        "tensor.from_elements" => create::from_elements,
        "tensor.splat" => create::splat,
        "tensor.generate" => generate::generate,
        "tensor.pad" => generate::pad,
        "tensor.concat" | "sparse_tensor.concatenate" => concat::concat,
        "tensor.extract" | "memref.load" => element::load,
        "tensor.insert" | "sparse_tensor.insert" | "memref.store" => element::store,
        "tensor.dim" | "memref.dim" | "tensor.rank" | "memref.rank" => element::dim,
        "tensor.extract_slice" | "memref.subview" => slice::extract,
        "tensor.insert_slice" | "tensor.parallel_insert_slice" => slice::insert,
        "tensor.cast" | "memref.cast" => reshape::cast,
        "tensor.expand_shape"
        | "memref.expand_shape"
        | "tensor.collapse_shape"
        | "memref.collapse_shape" => reshape::regroup,
        "tensor.reshape" | "memref.reshape" => reshape::reshape,

        "memref.alloc" | "memref.alloca" => memref::alloc,
        "memref.dealloc" | "bufferization.dealloc_tensor" | "sparse_tensor.release" => {
            memref::dealloc
        }
        "memref.copy" => memref::copy,
        "memref.get_global" => memref::get_global,
        "bufferization.clone" => memref::clone,
        "bufferization.to_buffer" | "bufferization.to_memref" => bufferization::to_buffer,
        "bufferization.to_tensor" => bufferization::to_tensor,
        "bufferization.materialize_in_destination" => bufferization::materialize,

        "sparse_tensor.convert" => sparse::convert,
        "sparse_tensor.new" => sparse::new,
        "sparse_tensor.pointers"
        | "sparse_tensor.positions"
        | "sparse_tensor.indices"
        | "sparse_tensor.coordinates"
        | "sparse_tensor.values" => sparse::array,
        "sparse_tensor.number_of_entries" | "sparse_tensor.print" => sparse::describe,
        "sparse_tensor.lex_insert" => sparse::lex_insert,
        "sparse_tensor.load" => sparse::load,
        "sparse_tensor.assemble" => assemble::assemble,
        "sparse_tensor.disassemble" => assemble::disassemble,

        "vector.transfer_read" | "vector.transfer_write" => vector::transfer,
        "vector.print" => vector::print,
        "linalg.index" => linalg::index,
        "scf.for" => scf::for_loop,
        "scf.while" => scf::while_loop,
        "scf.forall" => forall::forall,
        "scf.forall.in_parallel" => forall::in_parallel,
        "scf.if" | "scf.execute_region" | "scf.index_switch" => scf::choice,
        "scf.yield" | "scf.condition" | "linalg.yield" | "tensor.yield" => region::terminator,
        "func.call" => func::call,
        "func.return" => func::return_,
        _ if payload::is_known(name) => linalg::structured,
        _ => return scalars::function(name).map(|_| arith::elementwise as Parse),
    })
}
