//! A Z3 context, with its sorts and function symbols.

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;
use std::sync::Once;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use z3_sys::*;

static CONTEXTS_MADE: AtomicUsize = AtomicUsize::new(0);

/// How many Z3 contexts this process has made.
pub fn contexts_made() -> usize {
    CONTEXTS_MADE.load(Ordering::Relaxed)
}

/// The memory of all contexts together.
pub fn bytes_in_use() -> u64 {
    // SAFETY: any thread may read this counter.
    unsafe { Z3_get_estimated_alloc_size() }
}

pub fn version() -> [u32; 3] {
    let [mut major, mut minor, mut patch, mut revision] = [0; 4];
    // SAFETY: Z3 writes one number through each pointer.
    unsafe { Z3_get_version(&mut major, &mut minor, &mut patch, &mut revision) };
    [major, minor, patch]
}

/// An expression. Equal expressions have equal handles, ordered by first appearance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ast(Handle);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sort(pub(super) Handle);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Function(pub(super) Handle);

/// An index among the context's nodes; `None` is poison.
type Handle = Option<u32>;

/// The sort of a constructor's field.
pub enum Field {
    Declared(Sort),
    /// The data sort at this position in the group being declared.
    InGroup(usize),
}

/// Every node is retained as soon as it is made, until the context goes. That is what makes the
/// calls in this module safe: each passes only such nodes, and arrays together with their lengths.
pub struct Context {
    pub(super) raw: Z3_context,
    nodes: RefCell<IndexSet<Z3_ast, FxBuildHasher>>,
    names_used: Cell<i32>,
    failures: Cell<u64>,
}

impl Context {
    pub fn new() -> Option<Context> {
        static CONFIGURED: Once = Once::new();
        // SAFETY: the strings end in NUL, and the configuration outlives the call that reads it.
        let raw = unsafe {
            CONFIGURED.call_once(|| {
                // Left alone, Z3 would swallow Ctrl-C and write to standard error.
                for name in [c"ctrl_c", c"warning"] {
                    Z3_global_param_set(name.as_ptr(), c"false".as_ptr());
                }
            });
            let configuration = Z3_mk_config()?;
            let raw = Z3_mk_context_rc(configuration);
            Z3_del_config(configuration);
            Z3_set_error_handler(raw?, None);
            raw?
        };
        CONTEXTS_MADE.fetch_add(1, Ordering::Relaxed);
        let (nodes, names_used, failures) = Default::default();
        Some(Context { raw, nodes, names_used, failures })
    }

    /// `None` if `build` met poison. All poisoned handles are equal, so two of them may have
    /// cancelled out and left no trace in what it built.
    pub fn unless_poisoned<T>(&self, build: impl FnOnce() -> T) -> Option<T> {
        let before = self.failures.get();
        Some(build()).filter(|_| self.failures.get() == before)
    }

    /// Lets another thread cut short the call that is under way. It must not outlive the context.
    pub(super) fn interrupter(&self) -> impl Fn() + Send + Sync + 'static {
        let raw = AtomicPtr::new(self.raw.as_ptr());
        // SAFETY: any thread may interrupt a context.
        move || unsafe { Z3_interrupt(NonNull::new_unchecked(raw.load(Ordering::Relaxed))) }
    }

    /// Runs calls of Z3 that may take long, under the watchdog's limits on time and memory.
    pub fn watched<T>(&self, work: impl FnOnce() -> T) -> T {
        crate::watchdog::watched(self.interrupter(), work)
    }

    pub fn bool_sort(&self) -> Sort {
        Sort(self.make(|z3| unsafe { Z3_mk_bool_sort(z3) }))
    }

    pub fn integer_sort(&self) -> Sort {
        Sort(self.make(|z3| unsafe { Z3_mk_int_sort(z3) }))
    }

    pub fn vector_sort(&self, bits: u32) -> Sort {
        Sort(self.make(|z3| unsafe { Z3_mk_bv_sort(z3, bits) }))
    }

    pub fn fresh_sort(&self) -> Sort {
        Sort(self.make(|z3| unsafe { Z3_mk_uninterpreted_sort(z3, self.fresh_name()?) }))
    }

    pub fn fresh_function(&self, domain: &[Sort], range: Sort) -> Function {
        Function(self.make(|z3| {
            let domain = self.nodes(domain.iter().map(|sort| sort.0))?;
            let (name, range) = (self.fresh_name()?, self.node(range.0)?);
            unsafe { Z3_mk_func_decl(z3, name, domain.len() as u32, domain.as_ptr(), range) }
        }))
    }

    /// Declares data sorts that may mention one another, each given by its constructors' fields.
    pub fn data_sorts(&self, group: &[Vec<Vec<Field>>]) -> Vec<Sort> {
        let sorts = self.try_data_sorts(group);
        (0..group.len()).map(|index| Sort(self.make(|_| Some(sorts.as_ref()?[index])))).collect()
    }

    pub fn constructor(&self, sort: Sort, tag: usize) -> Function {
        Function(self.make(|z3| unsafe {
            Z3_get_datatype_sort_constructor(z3, self.node(sort.0)?, tag as u32)
        }))
    }

    pub fn tester(&self, sort: Sort, tag: usize) -> Function {
        Function(self.make(|z3| unsafe {
            Z3_get_datatype_sort_recognizer(z3, self.node(sort.0)?, tag as u32)
        }))
    }

    pub fn selector(&self, sort: Sort, tag: usize, index: usize) -> Function {
        Function(self.make(|z3| unsafe {
            let sort = self.node(sort.0)?;
            Z3_get_datatype_sort_constructor_accessor(z3, sort, tag as u32, index as u32)
        }))
    }

    fn try_data_sorts(&self, group: &[Vec<Vec<Field>>]) -> Option<Vec<Z3_sort>> {
        let (mut names, mut lists, mut all_constructors) = (Vec::new(), Vec::new(), Vec::new());
        for sort in group {
            let constructors: Vec<_> =
                sort.iter().map(|fields| self.describe(fields)).collect::<Option<_>>()?;
            names.push(self.fresh_name()?);
            lists.push(unsafe {
                Z3_mk_constructor_list(self.raw, constructors.len() as u32, constructors.as_ptr())?
            });
            all_constructors.extend(constructors);
        }
        let mut sorts = vec![NonNull::dangling(); group.len()];
        // SAFETY: `sorts` is returned only if Z3 has filled it.
        unsafe {
            let count = group.len() as u32;
            Z3_mk_datatypes(
                self.raw,
                count,
                names.as_ptr(),
                sorts.as_mut_ptr(),
                lists.as_mut_ptr(),
            );
            let declared = self.succeeded();
            lists.into_iter().for_each(|list| Z3_del_constructor_list(self.raw, list));
            all_constructors.into_iter().for_each(|each| Z3_del_constructor(self.raw, each));
            declared.map(|()| sorts)
        }
    }

    fn describe(&self, fields: &[Field]) -> Option<Z3_constructor> {
        let (mut names, mut sorts, mut positions) = (Vec::new(), Vec::new(), Vec::new());
        for field in fields {
            let (sort, position) = match *field {
                Field::Declared(sort) => (Some(self.node(sort.0)?), 0),
                Field::InGroup(position) => (None, position as u32),
            };
            names.push(self.fresh_name()?);
            sorts.push(sort);
            positions.push(position);
        }
        let (name, tester, count) = (self.fresh_name()?, self.fresh_name()?, fields.len() as u32);
        let (names, sorts, positions) = (names.as_ptr(), sorts.as_ptr(), positions.as_mut_ptr());
        unsafe { Z3_mk_constructor(self.raw, name, tester, count, names, sorts, positions) }
    }

    fn fresh_name(&self) -> Option<Z3_symbol> {
        let number = self.names_used.replace(self.names_used.get() + 1);
        unsafe { Z3_mk_int_symbol(self.raw, number) }
    }

    /// Whether the last call went well.
    pub(super) fn succeeded(&self) -> Option<()> {
        (unsafe { Z3_get_error_code(self.raw) } == ErrorCode::Ok).then_some(())
    }

    /// Sorts, functions and expressions are all nodes to Z3, and differ by a cast.
    pub(super) fn make<T>(&self, call: impl FnOnce(Z3_context) -> Option<NonNull<T>>) -> Handle {
        let Some(node) = call(self.raw).filter(|_| self.succeeded().is_some()) else {
            self.failures.update(|count| count + 1);
            return None;
        };
        let (index, is_new) = self.nodes.borrow_mut().insert_full(node.cast());
        if is_new {
            unsafe { Z3_inc_ref(self.raw, node.cast()) };
        }
        Some(index as u32)
    }

    pub(super) fn node<T>(&self, handle: Handle) -> Option<NonNull<T>> {
        Some(self.nodes.borrow().get_index(handle? as usize)?.cast())
    }

    fn nodes<T>(&self, handles: impl Iterator<Item = Handle>) -> Option<Vec<NonNull<T>>> {
        handles.map(|handle| self.node(handle)).collect()
    }

    pub(super) fn make_ast(&self, call: impl FnOnce(Z3_context) -> Option<Z3_ast>) -> Ast {
        Ast(self.make(call))
    }

    pub(super) fn ast(&self, ast: Ast) -> Option<Z3_ast> {
        self.node(ast.0)
    }

    pub(super) fn asts(&self, asts: &[Ast]) -> Option<Vec<Z3_ast>> {
        self.nodes(asts.iter().map(|ast| ast.0))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: whatever refers to the context holds it by `Rc`, and so is gone.
        unsafe {
            self.nodes.get_mut().iter().for_each(|&node| Z3_dec_ref(self.raw, node));
            Z3_del_context(self.raw);
        }
    }
}
