//! Top-level definitions.

use refrain_ir::{ConstructorId, DeclKind, Definition, DefinitionKind, Node};

use super::{Env, Executor};

impl<'p> Executor<'p> {
    pub fn definition(&self) -> &'p Definition {
        &self.program[self.definition]
    }

    /// How many times the usual effort the definition asks for.
    pub fn budget(&self) -> usize {
        let nodes = self.program.descendants(Node::Definition(self.definition));
        nodes
            .flat_map(|node| self.program.bindings_at(node))
            .map(|binding| usize::from(binding.budget))
            .max()
            .unwrap_or(1)
    }

    /// Finds the obligations of the definition.
    pub fn run(&mut self) {
        let (program, env) = (self.program, Env::default());
        match &program[self.definition].kind {
            DefinitionKind::Value(binding) if program.is_trusted_external(binding) => {}
            DefinitionKind::Value(binding) => _ = self.binding(binding, &env, None),
            DefinitionKind::Recursive(bindings) => _ = self.recursive_bindings(bindings, &env),
            DefinitionKind::Exception(constructor) => self.declared_fields(*constructor, &env),
            DefinitionKind::Types(decls) => {
                for &decl in decls {
                    if let DeclKind::Alias(ty) = program[decl].kind {
                        self.annotation(ty, &env);
                    }
                    program[decl]
                        .constructors()
                        .iter()
                        .for_each(|&id| self.declared_fields(id, &env));
                }
            }
        }
        self.guesses.closed = true;
    }

    /// Obliges each field's predicates to be safe to run, given the fields before it.
    pub(super) fn declared_fields(&mut self, constructor: ConstructorId, env: &Env<'p>) {
        let program = self.program;
        self.isolated(|this| {
            let mut env = env.clone();
            for field in &program[constructor].fields {
                let ty = this.annotation(field.ty, &env);
                if let Some(binder) = field.binder {
                    env = env.with(binder, this.arbitrary(ty, program[binder].span));
                }
            }
        });
    }
}
