//! What a test calls so as to run a definition that is in a functor or behind a signature.

use refrain_driver::{Analysis, Cancel, Options, Project, with_workers};
use refrain_ir::DefId;
use refrain_verify::{Applications, Unrunnable};

const LARGEST: &str = "
module type ORDER = sig
  type t : logical_data
  val compare : t -> t -> int @@ total
  val law : (x : t) -> (y : t) -> {u : unit | LAW} @@ total
end
module Largest (O : ORDER) = struct
  let pick x y : {r : O.t | O.compare r x >= 0} = assume_ (if O.compare x y < 0 then y else x)
end
";

/// The names of the functions to call, once natural instances are added.
fn callees(text: &str, name: &str) -> Result<Vec<String>, Unrunnable> {
    let projects = [Project::in_memory(&[("main.ml", text)])];
    let work = || {
        let analysis = Analysis::new(&projects[0], Options::default());
        assert!(analysis.diagnostics.is_empty(), "{:#?}", analysis.diagnostics);
        let analysis = analysis.with_instances().unwrap_or(analysis);
        let program = &analysis.program;
        let mut named = program.definitions().filter(|(_, it)| !it.library && !it.is_inclusion);
        let is_code = |id: DefId| {
            !program[id]
                .bindings()
                .iter()
                .any(|it| program.bound_var(it).is_some_and(|var| program.is_hidden(var)))
        };
        let (id, _) = named
            .find(|(id, it)| is_code(*id) && it.names.iter().any(|(own, _)| own == name))
            .expect("it is defined");
        let found = analysis.with_verifier(&Cancel::default(), false, |verifier| {
            Applications::new(program, verifier).callees(verifier, id)
        });
        let functions = found.expect("it ends")?.into_iter().filter_map(|callee| callee.function);
        let described = |var| {
            let place = if program.is_hidden(var) { "val" } else { "let" };
            format!("{place} {}", program[var].name)
        };
        Ok(functions.map(described).collect())
    };
    with_workers(None, &projects, work).expect("threads start")
}

#[test]
fn a_functor_is_run_where_it_is_applied() {
    let order = "(struct type t = int let compare (a : int) b = compare b a let law _ _ = () end)";
    let text = LARGEST.replace("LAW", "compare x x = 0") + "module Least = Largest " + order;
    assert_eq!(callees(&text, "Largest.pick").unwrap(), ["let Least.pick"]);
}

#[test]
fn a_natural_instance_is_used_only_if_it_obeys_the_laws() {
    let lawful = LARGEST.replace("LAW", "(compare x y < 0) = (compare y x > 0)");
    assert_eq!(callees(&lawful, "Largest.pick").unwrap(), ["let Largest_of_int.pick"]);
    let lawless = LARGEST.replace("LAW", "compare x y = 0");
    assert_eq!(callees(&lawless, "Largest.pick"), Err(Unrunnable::NeverApplied));
}

#[test]
fn a_tested_law_is_called_through_its_signature() {
    let text = "
        module Count : sig
          type t : logical_data
          val zero : t @@ total
          val read : t -> int @@ total
          val law : (c : t) -> {u : unit | read c >= 0}
          val plain : (n : int) -> {u : unit | n >= 0}
        end = struct
          type t = int
          let zero = 0
          let read c = c
          let law c = assume_ ()
          let plain n = assume_ ()
        end";
    assert_eq!(callees(text, "Count.law").unwrap(), ["val Count.law"]);
    assert_eq!(callees(text, "Count.plain").unwrap(), ["let Count.plain"]);
}
