//! The OCaml that stands for Refrain's library and primitives.

mod primitives;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use refrain_diagnostics::Span;
use refrain_emit::{External, Modules, Support};
use refrain_ir::Primitive;

const NATIVE: &str = include_str!("native.txt");
const IARRAY: &str = include_str!("ocaml/iarray.ml");

/// Modules of their own, which texts call `Refrain_shift` and so on. Each uses only later ones.
const HELPERS: &[(&str, &str)] = &[
    ("slice", include_str!("ocaml/slice.ml")),
    ("threads", include_str!("ocaml/threads.ml")),
    ("shift", include_str!("ocaml/shift.ml")),
    ("iarray", IARRAY),
    ("frozen", include_str!("ocaml/frozen.ml")),
];

/// Each text goes at the start of its module, after what OCaml has.
const HANDWRITTEN: &[(&str, &str)] = &[
    ("Array", include_str!("ocaml/array.ml")),
    ("Array_handle", include_str!("ocaml/array_handle.ml")),
    ("Atomic_cell", include_str!("ocaml/atomic_cell.ml")),
    ("Buffer", include_str!("ocaml/buffer.ml")),
    ("Bytes", include_str!("ocaml/bytes.ml")),
    ("Ghost_pref", include_str!("ocaml/ghost_pref.ml")),
    ("Iarray", IARRAY),
    ("In_channel", include_str!("ocaml/in_channel.ml")),
    ("List_base", include_str!("ocaml/list_base.ml")),
    ("Map", include_str!("ocaml/map.ml")),
    ("Pref", include_str!("ocaml/pref.ml")),
    ("Seq_node", include_str!("ocaml/seq_node.ml")),
    ("Set", include_str!("ocaml/set.ml")),
    ("Stdlib", include_str!("ocaml/stdlib.ml")),
    ("String", include_str!("ocaml/string.ml")),
    ("Vox_parallel", include_str!("ocaml/vox_parallel.ml")),
];

type Names = BTreeMap<&'static str, BTreeSet<&'static str>>;

pub struct Ocaml {
    modules: Modules,
    /// The name and the text of each module that is written only if another names it.
    pub helpers: Vec<(String, String)>,
    native: Names,
    by_hand: Names,
    handwritten: BTreeMap<&'static str, String>,
    include_iarray: String,
    primitives: HashMap<Primitive, String>,
}

impl Ocaml {
    /// Its modules are named after the library, so that several libraries can be linked together.
    pub fn for_library(name: &str) -> Ocaml {
        let module = |part| own_module(name, part);
        let modules = Modules {
            library: module("stdlib"),
            iarray: module("iarray"),
            frozen: module("frozen"),
            slice: module("slice"),
        };
        let native = NATIVE.split("\n\n").skip(1).filter_map(|paragraph| {
            let mut words = paragraph.split_whitespace();
            Some((words.next()?, words.collect()))
        });
        let by_hand = HANDWRITTEN.iter().map(|&(module, text)| (module, defined_names(text)));
        let code = |&op| Some((op, rename(&primitives::code(op)?, name)));
        Ocaml {
            helpers: HELPERS
                .iter()
                .map(|(part, text)| (module(part), rename(text, name)))
                .collect(),
            native: native.collect(),
            by_hand: by_hand.collect(),
            handwritten: HANDWRITTEN.iter().map(|&(it, text)| (it, rename(text, name))).collect(),
            include_iarray: format!("include {}", modules.iarray),
            primitives: Primitive::ALL.iter().filter_map(code).collect(),
            modules,
        }
    }
}

fn own_module(library: &str, part: &str) -> String {
    refrain_driver::module_name(format!("{library}_{part}.ml").as_ref())
}

fn rename(text: &str, library: &str) -> String {
    HELPERS.iter().fold(text.into(), |text, (part, _)| {
        text.replace(&format!("Refrain_{part}"), &own_module(library, part))
    })
}

/// Those of the items that start at the margin.
fn defined_names(text: &str) -> BTreeSet<&str> {
    const KEYWORDS: [&str; 7] = ["let", "let[@inline]", "module", "type", "'a", "('v,", "'a)"];
    let items = text.lines().map(|line| line.split(' '));
    let items = items.filter(|words| words.clone().take(1).any(|it| KEYWORDS.contains(&it)));
    items.filter_map(|mut words| words.find(|word| !KEYWORDS.contains(word))).collect()
}

impl Support for Ocaml {
    fn modules(&self) -> &Modules {
        &self.modules
    }

    fn is_native(&self, module: &str) -> bool {
        self.native.contains_key(module)
    }

    fn provides(&self, module: &str, name: &str) -> bool {
        self.overrides(module, name) || self.native.get(module).is_some_and(|it| it.contains(name))
    }

    fn handwritten(&self, module: &str) -> &str {
        match module {
            "Iarray" => &self.include_iarray,
            _ => self.handwritten.get(module).map_or("", String::as_str),
        }
    }

    fn overrides(&self, module: &str, name: &str) -> bool {
        self.by_hand.get(module).is_some_and(|names| names.contains(name))
    }

    fn primitive(&self, op: Primitive) -> Option<&str> {
        self.primitives.get(&op).map(String::as_str)
    }

    /// No C function has a dot in its name.
    fn external(&self, _: Span, _: &str, symbol: &str) -> External {
        let (modules, name) = refrain_ir::split_path(symbol);
        let is_word =
            |it: &str| it.chars().all(|it| it.is_ascii_alphanumeric() || "_'.".contains(it));
        let is_operator = name.chars().all(|it| "!$%&*+-./:<=>?@^|~".contains(it));
        match is_word(modules) && !modules.is_empty() {
            true if is_operator => External::Value(format!("{modules}( {name} )")),
            true if is_word(name) => External::Value(symbol.into()),
            _ => External::Stub(format!("\"{}\"", symbol.as_bytes().escape_ascii())),
        }
    }
}
