//! The types and exceptions that the primitives and the syntax depend on.

use refrain_diagnostics::Span;

use crate::{
    Arenas, Constructor, ConstructorId, Decl, DeclId, DeclKind, Field, Modes, Scalar, Shape,
    ShapeId, Type, TypeVar, Var, Variance,
};

#[derive(Clone, Debug)]
pub struct Builtins {
    pub list: DeclId,
    pub nil: ConstructorId,
    pub cons: ConstructorId,
    pub option: DeclId,
    pub none: ConstructorId,
    pub some: ConstructorId,
    /// `'a ref`, a record with the mutable field `contents`.
    pub reference: DeclId,
    pub cell: ConstructorId,
    pub iarray: DeclId,
    pub array: DeclId,
    /// A cell of a string. Its constructor has a name that no code can write, so its length is fixed.
    pub bytes: DeclId,
    /// What a polymorphic field holds, and the marker for a variable that its type binds.
    pub packed: DeclId,
    pub bound: DeclId,
    pub exn: DeclId,
    pub failure: ConstructorId,
    pub invalid_argument: ConstructorId,
    pub division_by_zero: ConstructorId,
    pub end_of_file: ConstructorId,
    pub sys_error: ConstructorId,
    pub stack_overflow: ConstructorId,
    pub assert_failure: ConstructorId,
    pub match_failure: ConstructorId,
}

impl Builtins {
    pub(crate) fn declare(arenas: &mut Arenas) -> Builtins {
        let (list, element) = generic(arenas, "list", Variance::Covariant, DeclKind::Abstract);
        let tail = arenas.shapes.alloc(Shape::Named(list, vec![element]));
        let [nil, cons] = variant(arenas, list, [("[]", &[]), ("::", &[element, tail])]);

        let (option, payload) = generic(arenas, "option", Variance::Covariant, DeclKind::Abstract);
        let [none, some] = variant(arenas, option, [("None", &[]), ("Some", &[payload])]);

        let (reference, contents) = generic(arenas, "ref", Variance::Invariant, DeclKind::Abstract);
        let cell = constructor(arenas, reference, "", 0, &[contents]);
        arenas.decls[reference].kind = DeclKind::Record(cell);
        let field = &mut arenas.constructors[cell].fields[0];
        field.mutable = true;
        field.binder = Some(arenas.vars.alloc(Var {
            name: "contents".into(),
            span: Span::default(),
            shape: contents,
            generics: Vec::new(),
            declared: None,
            definition: None,
        }));

        let (iarray, _) = generic(arenas, "iarray", Variance::Covariant, DeclKind::Iarray);
        let (array, _) = generic(arenas, "array", Variance::Invariant, DeclKind::Array);

        let (packed, _) = generic(arenas, "(polymorphic)", Variance::Invariant, DeclKind::Abstract);
        let (bound, _) = generic(arenas, "(any)", Variance::Invariant, DeclKind::Abstract);

        let exn = decl(arenas, "exn", DeclKind::Exception);
        let string = arenas.shapes.alloc(Shape::Scalar(Scalar::String));
        let bytes = decl(arenas, "bytes", DeclKind::Abstract);
        let of_string = constructor(arenas, bytes, "Bytes.of_string", 0, &[string]);
        arenas.decls[bytes].kind = DeclKind::Variant(vec![of_string]);
        arenas.constructors[of_string].fields[0].mutable = true;

        let int = arenas.shapes.alloc(Shape::Scalar(Scalar::Int));
        let place = arenas.shapes.alloc(Shape::Tuple(vec![string, int, int]));
        let mut exception = |name, fields: &[ShapeId]| constructor(arenas, exn, name, 0, fields);
        Builtins {
            list,
            nil,
            cons,
            option,
            none,
            some,
            reference,
            cell,
            iarray,
            array,
            bytes,
            packed,
            bound,
            exn,
            failure: exception("Failure", &[string]),
            invalid_argument: exception("Invalid_argument", &[string]),
            division_by_zero: exception("Division_by_zero", &[]),
            end_of_file: exception("End_of_file", &[]),
            sys_error: exception("Sys_error", &[string]),
            stack_overflow: exception("Stack_overflow", &[]),
            assert_failure: exception("Assert_failure", &[place]),
            match_failure: exception("Match_failure", &[place]),
        }
    }
}

fn decl(arenas: &mut Arenas, name: &str, kind: DeclKind) -> DeclId {
    arenas.decls.alloc(Decl {
        name: name.into(),
        span: Span::default(),
        parameters: Vec::new(),
        kind,
        logical: false,
        definition: None,
    })
}

/// A type with one parameter, and the shape of that parameter.
fn generic(
    arenas: &mut Arenas,
    name: &str,
    variance: Variance,
    kind: DeclKind,
) -> (DeclId, ShapeId) {
    let id = decl(arenas, name, kind);
    let parameter = arenas.type_vars.alloc(TypeVar { name: "a".into() });
    arenas.decls[id].parameters.push((parameter, variance));
    (id, arenas.shapes.alloc(Shape::Var(parameter)))
}

fn variant(
    arenas: &mut Arenas,
    owner: DeclId,
    cases: [(&str, &[ShapeId]); 2],
) -> [ConstructorId; 2] {
    let ids = [0, 1].map(|tag| constructor(arenas, owner, cases[tag].0, tag, cases[tag].1));
    arenas.decls[owner].kind = DeclKind::Variant(ids.to_vec());
    arenas.decls[owner].logical = true;
    ids
}

fn constructor(
    arenas: &mut Arenas,
    owner: DeclId,
    name: &str,
    tag: usize,
    shapes: &[ShapeId],
) -> ConstructorId {
    let field = |&shape| {
        let ty = arenas.types.alloc(Type::Plain(shape));
        Field { binder: None, ty, shape, mutable: false, modes: Modes::default() }
    };
    let fields = shapes.iter().map(field).collect();
    let (name, span) = (name.into(), Span::default());
    arenas.constructors.alloc(Constructor {
        name,
        span,
        owner,
        tag,
        fields,
        definition: None,
        behind: None,
        is_promised: false,
    })
}
