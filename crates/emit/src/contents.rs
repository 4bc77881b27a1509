//! Testing what a value holds at the parameters of its type. Its own fields were proved when it
//! was built.

use refrain_diagnostics::deep;
use refrain_ir::{DeclId, DeclKind, Shape, ShapeId, TypeVarId};

use crate::code::{Code, Doc, docs, hang};
use crate::errors;
use crate::predicate::Site;
use crate::printer::Printer;

/// The types that are being looked into, each with the name of its function.
type Open = Vec<(DeclId, Code)>;

impl Printer<'_> {
    /// `tests` has a function for each argument of the type that not every value passes.
    pub fn test_contents(
        &mut self,
        decl: DeclId,
        tests: Vec<Option<Code>>,
        value: Code,
        site: &mut Site,
        open: &mut Open,
    ) -> Option<Code> {
        let first = tests.iter().flatten().next()?.clone();
        let (declared, builtins) = (&self.program[decl], &self.program.builtins);
        let known = open.iter().find(|(it, _)| *it == decl).map(|(_, name)| name.clone());
        let anything = || Code::word("true").after(docs!["fun _ ->"]);
        let arguments =
            tests.into_iter().map(|it| it.unwrap_or_else(anything)).chain([value.clone()]);
        Some(match (&declared.kind, known) {
            (_, Some(function)) => function.call(arguments),
            _ if decl == builtins.list => self.stdlib("List.for_all").call(arguments),
            _ if decl == builtins.option => {
                let some = Code::word(&self.fresh("x"));
                let cases = vec![
                    (docs!["None"], Code::word("true")),
                    (docs!["Some ", some.clone()], first.call([some])),
                ];
                Code::cases(docs!["match ", value, " with"], cases)
            }
            (DeclKind::Array, _) => self.stdlib("Array.for_all").call(arguments),
            (DeclKind::Iarray, _) => Code::word(&self.iarray("for_all")).call(arguments),
            (DeclKind::Variant(_) | DeclKind::Record(_), _) if !declared.is_empty_variant() => {
                let name = Code::word(&self.fresh("all"));
                open.push((decl, name.clone()));
                let function = self.contents_function(decl, site, open);
                open.pop();
                name.clone().call(arguments).under(docs!["let rec ", name, " ", function])
            }
            _ => self.refuse(errors::unrunnable(site.at)),
        })
    }

    /// The parameters and the body of the function for a variant or a record.
    fn contents_function(&mut self, decl: DeclId, site: &mut Site, open: &mut Open) -> Doc {
        let (program, mut cases) = (self.program, Vec::new());
        let parameters = program[decl].parameters.iter();
        let tests: Vec<_> = parameters.map(|it| (it.0, Code::word(&self.fresh("test")))).collect();
        for &constructor in program[decl].constructors() {
            let fields = &program[constructor].fields;
            let names: Vec<_> = fields.iter().map(|_| Code::word(&self.fresh("x"))).collect();
            let real = fields.iter().zip(&names).filter(|(field, _)| !field.modes.ghost);
            let each = real
                .filter_map(|(it, name)| {
                    self.test_shape(it.shape, &tests, name.clone(), site, open)
                })
                .collect();
            let pattern = self.core_data(constructor, site, |_, at, _| names[at].clone());
            cases.push((pattern.doc, self.all_of(each).unwrap_or_else(|| Code::word("true"))));
        }
        let head = Doc::intersperse(tests.into_iter().map(|(_, name)| name.doc), " ");
        hang(docs![head, " ="], Code::cases(docs!["function"], cases).doc)
    }

    fn test_shape(
        &mut self,
        shape: ShapeId,
        tests: &[(TypeVarId, Code)],
        value: Code,
        site: &mut Site,
        open: &mut Open,
    ) -> Option<Code> {
        let shape = &self.program[shape];
        let mut each = |parts: &[ShapeId]| -> Vec<(Code, Option<Code>)> {
            let test = |&part: &ShapeId| {
                let name = Code::word(&self.fresh("x"));
                (name.clone(), deep(|| self.test_shape(part, tests, name, site, open)))
            };
            parts.iter().map(test).collect()
        };
        match shape {
            Shape::Var(var) => {
                tests.iter().find(|(it, _)| it == var).map(|(_, test)| test.clone().call([value]))
            }
            Shape::Tuple(parts) => {
                let (names, tests): (Vec<_>, Vec<_>) = each(parts).into_iter().unzip();
                let test = self.all_of(tests.into_iter().flatten().collect())?;
                Some(test.under(docs!["let ", Code::tuple(names), " = ", value]))
            }
            Shape::Named(decl, arguments) => {
                let function = |(name, test): (Code, Option<Code>)| {
                    Some(test?.after(docs!["fun ", name, " ->"]))
                };
                let tests = each(arguments).into_iter().map(function).collect();
                self.test_contents(*decl, tests, value, site, open)
            }
            Shape::Scalar(_) | Shape::Arrow(..) => None,
        }
    }
}
