//! tar and zip. Of several matrices, SuiteSparse's main one is named like its folder: `x/x.mtx`.

use std::io::Read;

use zip::ZipArchive;
use zip::result::ZipError;

use super::capped::Capped;
use super::{Bytes, File, Job, Loaded, dispatch, npz, unreadable};
use crate::error::{Error, Remedy, Result, quoted, refuse};

/// The most members that an archive may have.
const MAX_MEMBERS: usize = 100_000;

/// It can only be read from its start, so the first member that may turn out to be the one is
/// read on the way, and another only if it certainly is.
pub(super) fn tar(source: &mut dyn Read, job: Job) -> Result<Loaded> {
    let (mut archive, mut names) = (tar::Archive::new(source), Vec::new());
    let mut read: Option<(String, Result<Loaded>)> = None;
    for (nth, entry) in archive.entries().map_err(unreadable)?.enumerate() {
        let mut entry = entry.map_err(cut_short)?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).trim_start_matches("./").to_owned();
        if nth == MAX_MEMBERS {
            refuse!("an archive is limited to {MAX_MEMBERS} members");
        }
        if !entry.header().entry_type().is_file() || rank(&name) == 0 {
            continue;
        }
        let is_better =
            |(best, _): &(String, _)| job.reading.tensor.is_none() && rank(&name) > rank(best);
        if (job.reading.tensor.is_none() || job.reading.wants(&name))
            && read.as_ref().is_none_or(is_better)
        {
            drop(read.take());
            read = Some((name.clone(), member(&mut entry, &name, job)));
        }
        names.push(name);
    }
    let chosen = job.reading.choose(&names, usual(&names))?;
    let (name, loaded) = read
        .filter(|(name, _)| name == chosen || job.reading.tensor.is_some())
        .ok_or_else(|| Error::new("the archive lists one file twice"))?;
    Ok(loaded?.among(&name, &names, "a tar archive"))
}

pub(super) fn zip(file: &mut dyn File, job: Job) -> Result<Loaded> {
    let mut archive = ZipArchive::new(file).map_err(broken)?;
    let mut names: Vec<String> = archive.file_names().flatten().map(String::from).collect();
    if names.iter().any(|name| name.starts_with("xl/")) {
        refuse!(
            "this is an Excel workbook; save the sheet as CSV, or copy its cells and paste them"
        );
    }
    if names.iter().any(|name| name.ends_with("data.pkl")) {
        refuse!("this is a PyTorch pickle, which is not safe to open; save it as .safetensors");
    }
    if npz::is_sparse(&names) {
        return npz::read(&mut archive, job.limit);
    }
    names.retain(|name| rank(name) > 0);
    let name = job.reading.choose(&names, usual(&names))?;
    let entry = archive.by_name(name).map_err(broken)?;
    job.limit.admit("the unpacked file", entry.size().into())?;
    let mut entry = Capped::new(entry, job.limit);
    let loaded = member(&mut entry, name, job)?;
    // The checksum is at the very end.
    std::io::copy(&mut entry, &mut std::io::sink()).map_err(unreadable)?;
    Ok(loaded.among(name, &names, "a zip archive"))
}

pub(super) fn broken(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => unreadable(error),
        ZipError::InvalidArchive(_) => {
            Error::new("this zip archive is damaged; the download was probably cut short")
        }
        other => Error::new(format!("this zip archive cannot be read: {other}")),
    }
}

fn cut_short(error: std::io::Error) -> Error {
    unreadable(if error.to_string().contains("EOF") {
        std::io::ErrorKind::UnexpectedEof.into()
    } else {
        error
    })
}

fn member(source: &mut dyn Read, name: &str, job: Job) -> Result<Loaded> {
    let reading = &job.reading.inside(name);
    let loaded =
        dispatch(Bytes::Stream(source), Job { name, reading, depth: job.depth + 1, ..job });
    loaded.map_err(|mut error| {
        error.message = format!("in {}, {}", quoted(name), error.message);
        if let Some(Remedy::Choose(tensors)) = &mut error.remedy {
            tensors.iter_mut().for_each(|tensor| *tensor = format!("{name}/{tensor}"));
        }
        error
    })
}

/// The one member that ranks highest, if there is just one.
fn usual(names: &[String]) -> Option<&String> {
    let best = names.iter().map(|name| rank(name)).max()?;
    let mut all = names.iter().filter(|name| rank(name) == best);
    all.next().filter(|_| all.next().is_none())
}

/// How likely a member is to be the tensor that is meant. With 0 it is none at all.
fn rank(name: &str) -> u8 {
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    let (stem, extension) = file.trim_end_matches(".gz").rsplit_once('.').unwrap_or_default();
    match &*extension.to_ascii_lowercase() {
        _ if file.starts_with("._") => 0,
        "mtx" if folder.rsplit('/').next() == Some(stem) => 4,
        "mtx" => 3,
        "mm" | "tns" | "smtx" | "npy" | "npz" | "safetensors" => 2,
        "csv" | "tsv" => 1,
        _ => 0,
    }
}
