//! Times the engine's algorithms on a matrix, for `make bench`. Prints one JSON object of seconds.

use std::error::Error;
use std::time::Instant;

use sparsescope::{Encoding, Inserter, MemoryLimit, Storage, io};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name a matrix file")?;
    let limit = MemoryLimit::default();
    let tensor = io::read(std::fs::File::open(&path)?, &path, limit)?.tensor;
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
    let seconds = serde_json::json!({
        "build": median(|| Storage::build(&tensor, &csr))?,
        "insert": median(insert)?,
        "convert": median(|| storage.convert(&csc, limit, &mut ()))?,
    });
    println!("{seconds}");
    Ok(())
}

fn median(job: impl Fn() -> sparsescope::Result<Storage>) -> sparsescope::Result<f64> {
    let mut seconds = [0.0; 3];
    for run in &mut seconds {
        let start = Instant::now();
        std::hint::black_box(job()?);
        *run = start.elapsed().as_secs_f64();
    }
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[1])
}
