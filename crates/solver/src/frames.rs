//! A live solver that keeps, by push and pop, the formulas that successive queries share.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::z3::{Ast, Engine};

pub type Formulas = IndexSet<Ast, FxBuildHasher>;

pub struct Frames {
    pub engine: Engine,
    frames: Vec<Vec<Ast>>,
}

impl Frames {
    pub fn new(engine: Engine) -> Frames {
        Frames { engine, frames: Vec::new() }
    }

    /// Leaves the engine holding exactly `wanted`. Formulas that outlive their frame get one of
    /// their own, below the new ones, so those that last sink to where nothing disturbs them.
    pub fn hold(&mut self, wanted: &Formulas) -> Option<()> {
        let is_wanted = |frame: &&Vec<Ast>| frame.iter().all(|formula| wanted.contains(formula));
        let popped = self.frames.split_off(self.frames.iter().take_while(is_wanted).count());
        if !popped.is_empty() {
            self.engine.pop(popped.len())?;
        }
        self.push(popped.into_iter().flatten().filter(|it| wanted.contains(it)).collect())?;
        let held: FxHashSet<Ast> = self.frames.iter().flatten().copied().collect();
        self.push(wanted.iter().copied().filter(|it| !held.contains(it)).collect())
    }

    fn push(&mut self, frame: Vec<Ast>) -> Option<()> {
        if !frame.is_empty() {
            self.engine.push()?;
            self.engine.assert(&frame)?;
            self.frames.push(frame);
        }
        Some(())
    }
}
