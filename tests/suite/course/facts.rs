//! The numbers that a lesson can state about one of its figures.

use std::collections::BTreeMap;
use std::rc::Rc;

use sparsescope::program::{Grid, Run, Study, Surroundings};
use sparsescope::session::{Document, Edit, Picture, Source, Tab};
use sparsescope::storage::Array;
use sparsescope::walk::{Walk, fits_tensor};
use sparsescope::words::join;
use sparsescope::{CoordinateList, MemoryLimit, Result, io};

pub type Facts = BTreeMap<String, String>;

/// The document of a `<sparse-scope>`, whose script has any tensor but a literal read as a file.
pub fn document(attributes: &[(&str, impl AsRef<str>)]) -> Result<Document> {
    let mut given: BTreeMap<_, _> =
        attributes.iter().map(|(name, text)| (*name, text.as_ref().to_owned())).collect();
    if let Some(text) = given.get("tensor").filter(|text| !text.starts_with('[')) {
        let tensor = io::read(text.as_bytes(), "tensor", MemoryLimit::PAGE)?.tensor;
        let source = Source::held(String::new(), Vec::new(), tensor);
        given.insert("document", Document::default().edited(Edit::Source(source))?.to_json());
        given.remove("tensor");
    }
    let is_known = |name: &&str| {
        Document::ATTRIBUTES.contains(name) || ["editable", "autoplay"].contains(name)
    };
    assert_eq!(given.keys().copied().find(|name| !is_known(name)), None, "no such attribute");
    Document::from_attributes(|name| given.get(name).cloned())
}

/// The walk that a figure of storage shows.
pub fn walk(document: &Document) -> Result<Rc<Walk>> {
    let (tensor, view) = (document.source.tensor().unwrap(), &document.view);
    assert!(fits_tensor(tensor), "too big to draw; use a `given` block");
    let element = document.stored_element();
    let picture = Picture::new(
        tensor,
        &document.encoding,
        element,
        Some((&view.plan, Walk::record)),
        view.naming,
    );
    picture.appraisal.error.or(picture.refusal).map_or_else(|| Ok(picture.walk.unwrap()), Err)
}

/// The run that a figure of a program shows, and its results.
pub fn run(document: &Document) -> Result<(Run, String)> {
    let study = Rc::new(Study::new(&document.snippet)?);
    let (run, results) = Run::with_results(study, Surroundings::default(), true);
    let results = join(results.iter().map(elements), " ");
    run.fault.clone().map_or(Ok((run, results)), Err)
}

pub fn of(document: &Document, shown: bool) -> Result<Facts> {
    if document.view.tab == Tab::Slices {
        of_program(document)
    } else {
        of_storage(document, shown)
    }
}

fn of_storage(document: &Document, shown: bool) -> Result<Facts> {
    let (tensor, element) = (document.source.tensor().unwrap(), document.stored_element());
    let list =
        CoordinateList::new(tensor, &document.encoding, element, MemoryLimit::PAGE, &mut ())?;
    let (cost, mut storage) = (list.cost(), list.build(&mut ())?);
    if shown {
        let walk = walk(document)?;
        storage = walk.main(walk.last()).1.storage.clone();
    }
    let mut facts = named([
        ("shape", tensor.shape().to_string()),
        ("cells", tensor.shape().cells().to_string()),
        ("nonzeros", storage.values().iter().filter(|value| !value.is_zero()).count().to_string()),
        ("level-sizes", join(storage.map().sizes(), " ")),
        ("bytes", cost.bytes().to_string()),
        ("dense-bytes", cost.dense_bytes.to_string()),
        ("narrowest", join(cost.narrowest.map(|width| width.bits()), " ")),
    ]);
    for array in Array::all(&document.encoding) {
        let numbers = (0..storage.len(array)).map(|slot| storage.get(array, slot));
        facts.insert(array.to_string(), join(numbers, " "));
        facts.insert(format!("#{array}"), storage.len(array).to_string());
    }
    Ok(facts)
}

fn of_program(document: &Document) -> Result<Facts> {
    let (run, results) = run(document)?;
    let mut copying = run.study.decisions();
    copying.retain(|decision| decision.flags().contains(&"false"));
    let reads = copying.iter().filter_map(|decision| decision.conflict[1].clone());
    let line_of = |byte: usize| document.snippet.text[..=byte].lines().count();
    let mut facts = named([
        ("results", results),
        ("allocations", run.tally.allocations.to_string()),
        ("copies", run.tally.copies.to_string()),
        ("copying-lines", join(copying.iter().map(|decision| decision.line), " ")),
        ("blamed-lines", join(reads.map(|read| line_of(read.start)), " ")),
    ]);
    for step in (0..=run.last()).map(|step| run.step(step)) {
        for card in &step.cards {
            let name = card.title.split(' ').next().unwrap();
            facts.insert(name.to_owned(), elements(&card.grid));
            facts.insert(format!("{name}.shape"), join(&card.grid.sizes, " "));
        }
        facts.extend(step.strips.into_iter().filter_map(|it| Some(("layout".into(), it.view?))));
    }
    Ok(facts)
}

fn named<const N: usize>(facts: [(&str, String); N]) -> Facts {
    facts.map(|(name, text)| (name.to_owned(), text)).into()
}

fn elements(grid: &Grid) -> String {
    join(grid.cells.iter().map(|cell| cell.number().map_or("?".into(), |it| it.to_string())), " ")
}
