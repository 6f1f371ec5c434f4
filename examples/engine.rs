//! Times the engine's algorithms on a matrix, for `make bench`. Prints jobs and seconds as JSON.

use std::error::Error;
use std::rc::Rc;
use std::time::Instant;

use sparsescope::advisor::Advisor;
use sparsescope::tensor::Slice;
use sparsescope::{Encoding, Entry, Inserter, MemoryLimit, Shape, Storage, io};

/// The command's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name a matrix file")?;
    let limit = MemoryLimit::default();
    let tensor = Rc::new(io::read(std::fs::File::open(&path)?, &path, limit)?.tensor);
    let (csr, csc): (Encoding, Encoding) = ("csr".parse()?, "csc".parse()?);
    let storage = Storage::build(&tensor, &csr)?;

    let insert = || {
        let mut inserter = Inserter::new(tensor.shape(), &csr, tensor.element(), limit, &mut ())?;
        let mut outcome = Ok(());
        storage.for_each(&mut (), |cell, slot, _| {
            if outcome.is_ok() {
                outcome = inserter.insert(cell, storage.values().get(slot), &mut ());
            }
        });
        outcome.and_then(|()| inserter.finish(&mut ()))
    };
    let advise = |is_whole: bool| {
        let mut advisor = Advisor::new(Rc::clone(&tensor), tensor.element(), limit);
        while advisor.advance()? && is_whole {}
        Ok(advisor.advice())
    };
    let wider = Shape::new([tensor.shape()[0], 1000 * tensor.shape()[1]])?;
    let wider = Storage::build(&tensor.window(&[0, 0], wider), &csr)?;
    let insert_slice = |storage: &Storage| {
        storage.with_slice(&Slice::solid(vec![1, 1], vec![2, 2]), [Entry::new([0, 0], 1)], limit)
    };
    let seconds = serde_json::json!([
        ["Build CSR", median(|| Storage::build(&tensor, &csr))?],
        ["Insert entry by entry", median(insert)?],
        ["Convert CSR to CSC", median(|| storage.convert(&csc, limit, &mut ()))?],
        ["Insert a slice", median(|| insert_slice(&storage))?],
        ["Insert a slice, in a shape 1,000 times as wide", median(|| insert_slice(&wider))?],
        ["Compare formats: first rows", median(|| advise(false))?],
        ["Compare formats: all", median(|| advise(true))?],
    ]);
    println!("{seconds}");
    Ok(())
}

fn median<T>(job: impl Fn() -> sparsescope::Result<T>) -> sparsescope::Result<f64> {
    let mut seconds = [0.0; 3];
    for run in &mut seconds {
        let start = Instant::now();
        std::hint::black_box(job()?);
        *run = start.elapsed().as_secs_f64();
    }
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[1])
}
