//! Functions and bindings.

use refrain_diagnostics::Span;
use refrain_syntax::ast::{
    AttributeKind, Binding, Bindings, Expr, ExprKind, Function, Name, ParameterKind, PatternKind,
};
use refrain_typing::Namespace;

use crate::code::{Code, Doc, docs, hang, spelled};
use crate::pattern::{is_ghost, variables};
use crate::printer::Printer;

impl<'a> Printer<'a> {
    pub fn lambda(&mut self, function: &'a Function) -> Code {
        let function = self.merged(function);
        let head = docs!["fun", self.parameters(&function), " ->"];
        let (result, body) = (self.result(function.last), self.body(&function));
        result.into_iter().fold(body, Code::annotated).after(head)
    }

    fn result(&mut self, function: &'a Function) -> Option<Code> {
        let is_ghost = is_ghost(&function.result_modes) || self.facts.is_ghost(&function.body);
        self.lost_contract |= is_ghost;
        function.result.as_ref().filter(|_| !is_ghost).map(|ty| self.ty(ty))
    }

    /// What comes between `let` and `=`.
    pub fn header(&mut self, binding: &'a Binding) -> Doc {
        let function = self.merged(&binding.function);
        let is_variable = matches!(binding.pattern.kind, PatternKind::Variable(_));
        let (pattern, parameters) = (self.pattern(&binding.pattern), self.parameters(&function));
        match self.result(function.last).or_else(|| self.weak_type(binding)) {
            Some(ty) if !is_variable => pattern.annotated(ty).doc,
            Some(ty) => docs![pattern, parameters, docs![Doc::softline(), ": ", ty].nest(4)],
            None => docs![pattern, parameters],
        }
    }

    pub fn definition(&mut self, keyword: &str, header: Doc, binding: &'a Binding) -> Doc {
        let function = self.merged(&binding.function);
        let code = self.locally(|printer| printer.body(&function));
        let head = docs![keyword, " ", header, " ="].group();
        match function.last.body.kind {
            ExprKind::Function(_) if function.first_late.is_none() => {
                docs![head, " ", code.doc.nest(2)]
            }
            _ => hang(head, code.doc),
        }
    }

    /// `let f_def _ … = ()`, for real code that passes the lemma on.
    pub fn lemma_of_definition(&self, binding: &Binding) -> Option<(Span, Doc)> {
        let PatternKind::Variable(name) = &binding.pattern.kind else { return None };
        binding.attributes.iter().find(|it| matches!(it.kind, AttributeKind::Def { .. }))?;
        let value = self.facts.bindings.get(&binding.pattern.span)?.value;
        let parameters = " _".repeat(self.program.spine(value).0.len());
        let lemma = format!("{}_def", name.text);
        Some((self.definition_lemma(name.span, &lemma)?, docs!["let ", lemma, parameters, " = ()"]))
    }

    /// Whether running it can do more than make its value.
    pub fn has_effect(&mut self, binding: &Binding) -> bool {
        let may_fail =
            self.facts.bindings.get(&binding.pattern.span).is_some_and(|it| !it.exhaustive);
        let is_function =
            binding.function.parameters.iter().any(|it| matches!(it.kind, ParameterKind::Value(_)));
        may_fail || !is_function && !self.is_idle(&binding.function.body)
    }

    fn is_ghost_binding(&self, binding: &Binding) -> bool {
        let function = &binding.function;
        is_ghost(&binding.modes)
            || function.parameters.is_empty() && self.facts.is_ghost(&function.body)
    }

    /// Whether it is there for erased code alone. The code in its scope is printed already.
    fn is_spent(&mut self, binding: &Binding) -> bool {
        let names = variables(&binding.pattern);
        let is_for_proofs = names.iter().any(|name| self.facts.mentioned.contains(&name.span))
            || self.facts.is_unit(&binding.function.body);
        is_for_proofs
            && !names.iter().any(|it| self.used.contains(&it.span))
            && !self.has_effect(binding)
    }

    pub fn local_let(&mut self, group: &'a Bindings, body: &'a Expr) -> Code {
        let mut body = self.expr(body);
        for (lemma, definition) in
            group.bindings.iter().filter_map(|it| self.lemma_of_definition(it))
        {
            if self.used.contains(&lemma) {
                body = body.under(definition);
            }
        }
        if let [only] = &group.bindings[..]
            && self.is_ghost_binding(only)
        {
            let is_run = self.has_effect(only);
            let effects = Vec::from_iter(is_run.then(|| self.statement(&only.function.body)));
            return Code::sequence(effects, body);
        }
        if let [only] = &group.bindings[..]
            && self.facts.refutable.contains_key(&only.pattern.span)
        {
            let (result, value) = (self.result(&only.function), self.expr(&only.function.body));
            return self.destructured(
                result.into_iter().fold(value, Code::annotated),
                &only.pattern,
                body,
            );
        }
        let mut kept: Vec<_> = group.bindings.iter().filter(|it| !self.is_spent(it)).collect();
        if group.recursive && !kept.is_empty() {
            kept = group.bindings.iter().collect();
        }
        let mut definitions = Vec::new();
        for binding in kept {
            let header = self.header(binding);
            definitions.push(self.definition(keyword(group, definitions.len()), header, binding));
        }
        match definitions.is_empty() {
            true => body,
            false => body.under(Doc::intersperse(definitions, Doc::hardline())),
        }
    }

    /// The variable becomes a `ref`, which OCaml keeps in a register since no closure holds it.
    pub fn let_mutable(&mut self, binding: &'a Binding, body: &'a Expr) -> Code {
        let PatternKind::Variable(name) = &binding.pattern.kind else { return Code::unit() };
        let Function { result, body: initial, .. } = &binding.function;
        let is_ghost = self.is_ghost_binding(binding);
        self.cells.insert(name.span, is_ghost);
        if is_ghost {
            let initial = self.statement(initial);
            return Code::sequence(vec![initial], self.expr(body));
        }
        let initial = self.expr(initial);
        let initial = result.iter().fold(initial, |value, ty| value.annotated(self.ty(ty)));
        let cell = self.stdlib("ref").call([initial]);
        self.expr(body).under_let(&spelled(&name.text), cell)
    }

    pub fn assignment(&mut self, name: &Name, value: &'a Expr) -> Code {
        let declaration = self.facts.declaration(Namespace::Value, name);
        if declaration.is_some_and(|it| self.cells.get(&it) == Some(&true)) {
            return self.statement(value);
        }
        self.mention(Namespace::Value, name);
        self.stdlib(":=").call([Code::word(&spelled(&name.text)), self.expr(value)])
    }
}

/// The word before the binding at this position among those that are written.
pub fn keyword(group: &Bindings, position: usize) -> &'static str {
    match (position, group.recursive) {
        (0, true) => "let rec",
        (0, false) => "let",
        _ => "and",
    }
}
