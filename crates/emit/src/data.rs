//! Building records and variants, which have lost their ghost fields.

use refrain_ir::{ConstructorId, DeclKind, Field};
use refrain_syntax::ast::{Expr, ExprKind, Name, Path};
use refrain_typing::{Meaning, Namespace};

use crate::code::{Code, Doc, Level, docs, hang};
use crate::printer::Printer;

impl<'a> Printer<'a> {
    pub fn construct(&mut self, path: &Path, argument: Option<&'a Expr>) -> Code {
        let constructor = Code::word(&self.path(Namespace::Constructor, path));
        let built = match argument.map(|it| (it, &it.kind)) {
            None => constructor,
            Some((_, ExprKind::Tuple(parts))) => {
                self.in_order(parts, |printer| constructor.construct(printer.exprs(parts)))
            }
            Some((_, ExprKind::Record { base, fields })) => {
                self.record(base.as_deref(), fields, |record| constructor.construct(vec![record]))
            }
            Some((argument, _)) => constructor.construct(vec![self.expr(argument)]),
        };
        self.disambiguated(built, Namespace::Constructor, &path.name)
    }

    /// `finish` gets the record itself, within any `let` that fixes the order of its fields.
    pub fn record(
        &mut self,
        base: Option<&'a Expr>,
        fields: &'a [(Path, Expr)],
        finish: impl FnOnce(Code) -> Code,
    ) -> Code {
        let operands = base.into_iter().chain(fields.iter().map(|(_, value)| value));
        let (ghosts, real): (Vec<_>, Vec<_>) =
            fields.iter().partition(|(field, _)| self.facts.is_ghost_field(&field.name));
        let runs_ghosts = ghosts.iter().any(|(_, value)| !self.is_idle(value));
        let whole = |printer: &mut Self| {
            let record = printer.record_of(base, &fields[0].0, &real);
            let record = printer.disambiguated(record, Namespace::Field, &fields[0].0.name);
            finish(record)
        };
        if !runs_ghosts {
            return self.in_order(operands, whole);
        }
        let early = self.with_effects(operands);
        self.after_running(early, whole)
    }

    fn record_of(
        &mut self,
        base: Option<&'a Expr>,
        first: &Path,
        real: &[&'a (Path, Expr)],
    ) -> Code {
        let base = base.map(|base| self.expr(base));
        let mut fields: Vec<Doc> = Vec::new();
        for (field, value) in real {
            let value = self.expr(value);
            fields.push(self.field_entry(field, first, value));
        }
        let declared = self.declared_fields(&first.name);
        let name = |field: &Field| field.binder.map_or("", |it| self.program[it].name.as_str());
        let (mutable, placeholder) = (declared.iter().find(|it| it.mutable), declared.first());
        let named = |field: Option<&Field>| {
            let name = Name { text: field.map_or("", name).into(), span: first.name.span };
            Path { modules: first.modules.clone(), name }
        };
        let (mutable, placeholder) = (mutable.map(|it| named(Some(it))), named(placeholder));
        match (base, fields.is_empty(), mutable) {
            (None, true, _) => {
                Code::bracketed("{", [self.field_entry(&placeholder, first, Code::unit())], "}")
            }
            (None, false, _) => Code::bracketed("{", fields, "}"),
            (Some(base), false, _) => updated(base, fields),
            (Some(base), true, None) => base,
            (Some(base), true, Some(field)) => {
                let original = self.fresh("v");
                let same = Code::word(&original).field(&self.path(Namespace::Field, &field));
                let field = self.field_entry(&field, first, same);
                updated(Code::word(&original), vec![field]).under_let(&original, base)
            }
        }
    }

    /// `field = value`. If the first field is erased, its module passes to the others.
    pub fn field_entry(&mut self, field: &Path, first: &Path, value: Code) -> Doc {
        let lends = field.modules.is_empty() && self.facts.is_ghost_field(&first.name);
        let modules = if lends { &first.modules } else { &field.modules }.clone();
        let path = self.path(Namespace::Field, &Path { modules, name: field.name.clone() });
        match value.is(&field.name.text) {
            true => docs![path],
            false => hang(docs![path, " ="], value.at(Level::Or)),
        }
    }

    fn declared_fields(&self, field: &Name) -> &'a [Field] {
        self.constructor_of(Namespace::Field, field).map_or(&[], |it| &self.program[it].fields)
    }

    fn constructor_of(&self, namespace: Namespace, name: &Name) -> Option<ConstructorId> {
        match self.meaning(namespace, name) {
            Meaning::Constructor(id) | Meaning::Field(id, _) => Some(id),
            _ => None,
        }
    }

    pub fn field(&mut self, record: &'a Expr, field: &Path) -> Code {
        let record = self.expr(record);
        let record = self.disambiguated(record, Namespace::Field, &field.name);
        record.field(&self.path(Namespace::Field, field))
    }

    /// Erased code, or the order of operands, may be what told which type a name belongs to.
    pub fn disambiguated(&mut self, code: Code, namespace: Namespace, name: &Name) -> Code {
        let is_ambiguous = !self.in_library() && self.facts.ambiguous.contains(&name.text);
        let Some(id) = self.constructor_of(namespace, name).filter(|_| is_ambiguous) else {
            return code;
        };
        let owner = self.program[id].owner;
        let is_whole = match self.program[owner].kind {
            DeclKind::Record(_) => true,
            DeclKind::Variant(_) => namespace == Namespace::Constructor,
            _ => false,
        };
        let arguments = vec![Code::word("_"); self.program[owner].parameters.len()];
        match is_whole.then(|| self.named_type(owner, arguments, name.span)).flatten() {
            Some(ty) => code.annotated(ty),
            None => code,
        }
    }
}

fn updated(base: Code, mut fields: Vec<Doc>) -> Code {
    fields[0] = docs![base.at(Level::Field), " with", Doc::line(), fields[0].clone()];
    Code::bracketed("{", fields, "}")
}
