//! Every feature on the examples, whole and damaged.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use refrain_driver::{Analysis, Cancel, STACK_SIZE, Status};
use refrain_ide::{self as ide, Place, Refusal};
use refrain_typing::Occurrence;

use crate::fixture::analyze;

/// The name and text of each source in a folder of `examples/`.
fn example(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(folder);
    let names =
        fs::read_dir(&folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let names: BTreeSet<_> =
        names.filter(|it| it.ends_with(".ml") || it.ends_with(".mli")).collect();
    names
        .into_iter()
        .map(|name| (name.clone(), fs::read_to_string(folder.join(name)).unwrap()))
        .collect()
}

fn on_a_large_stack(test: fn()) {
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(test).unwrap().join().unwrap();
}

fn damage(text: &mut String, random: &mut fastrand::Rng) {
    const SCRAPS: [&str; 14] = [
        "", "", " let ", " match ", "(", ")", ".", " ~", "{", "\"", "(** é", "[@@", " List.",
        "\r\n",
    ];
    let start = text.floor_char_boundary(random.usize(..=text.len()));
    let longest = if random.u8(..8) == 0 { text.len() } else { 12 };
    let end = text.floor_char_boundary(start + random.usize(..=longest));
    text.replace_range(start..end, SCRAPS[random.usize(..SCRAPS.len())]);
}

/// Asks every question, and reads the text of every span in the answers.
fn ask_everything(analysis: &Analysis, at: Place) {
    let mut spans = [ide::definition(analysis, at), ide::declaration(analysis, at)].concat();
    spans.extend(ide::hover(analysis, at).map(|it| it.span));
    spans.extend(ide::references(analysis, at).iter().map(|it| it.span));
    spans.extend(ide::prepare_rename(analysis, at));
    for span in spans {
        assert!(analysis.sources[span.file].text.get(span.range()).is_some());
    }
    assert_eq!(ide::completions(analysis, at).replace.end, at.offset);
    if let Some(help) = ide::signature_help(analysis, at) {
        assert!(help.active.is_none_or(|it| it < help.parameters.len()));
    }
}

#[test]
fn damaged_examples_answer_every_question() {
    on_a_large_stack(|| {
        let mut random = fastrand::Rng::with_seed(5);
        for folder in ["abs", "array-search", "insertion-sort", "sets"].repeat(4) {
            let mut files = example(folder);
            let chosen = random.usize(..files.len());
            let (name, text) = &mut files[chosen];
            (0..3).for_each(|_| damage(text, &mut random));
            let (name, text) = (name.clone(), text.clone());
            println!("{text}");
            let analysis = analyze(&files);
            let file = analysis.file(name.as_ref()).unwrap();
            let offsets = text.char_indices().map(|(at, _)| at).filter(|_| random.u8(..16) == 0);
            for offset in offsets.chain([text.len()]) {
                ask_everything(&analysis, Place::new(file, offset as u32));
            }
            let tokens = ide::semantic_tokens(&analysis, file);
            assert!(tokens.is_sorted_by(|a, b| a.span.end <= b.span.start));
            assert!(tokens.iter().all(|it| !analysis.sources.text(it.span).contains('\n')));
            let symbols = ide::document_symbols(&analysis, file);
            assert!(symbols.iter().all(|it| it.span.contains(it.name_span)));
        }
    });
}

fn verdicts(analysis: &Analysis) -> Vec<Status> {
    let report = analysis.verify(None, &Cancel::default(), &|_| {}).ok().unwrap();
    report.definitions.iter().map(|it| it.status).collect()
}

#[test]
fn renaming_names_keeps_the_verdicts() {
    on_a_large_stack(|| {
        // Each rename types the project, so the large one has only its signatures' names renamed.
        for (folder, every_name) in [("insertion-sort", true), ("sets", false)] {
            let mut analysis = analyze(&example(folder));
            let (before, mut renamed) = (verdicts(&analysis), 0);
            // Each rename adds a suffix, so the next name to rename is the first that lacks it.
            let mut refused = 0;
            loop {
                let names = analysis.files.iter().flat_map(|it| analysis.index.occurrences(it.0));
                let names = names.filter(|it| it.declaration == Some(it.span));
                let is_linked = |span| analysis.index.links().any(|link| link.declared == span);
                let names = names.filter(|it| every_name || is_linked(it.span));
                let is_old = |it: &&Occurrence| !name_of(&analysis, it).ends_with("_new");
                let Some(name) = names.filter(is_old).nth(refused) else { break };
                let new = format!("{}_new", name_of(&analysis, name));
                match ide::rename(&analysis, Place::new(name.span.file, name.span.start), &new) {
                    Ok(edits) => {
                        analysis = analysis.edited(&ide::apply(&analysis, &edits));
                        renamed += 1;
                    }
                    Err(Refusal::Required { .. } | Refusal::Operator { .. }) => refused += 1,
                    Err(refusal) => panic!("{folder}: {new}: {refusal}"),
                }
            }
            assert!(renamed > 10, "{folder}");
            assert_eq!(verdicts(&analysis), before, "{folder}");
        }
    });
}

fn name_of<'a>(analysis: &'a Analysis, name: &Occurrence) -> &'a str {
    analysis.sources.text(name.span)
}
