//! Once a whole program is assembled, most of its calls can go straight to their code.

use crate::code::{Image, Instruction, Operand};

/// For code without monitors, which sets each top-level variable once, and before any use.
pub fn link(image: &mut Image) {
    let mut known = image.statics.clone();
    for instruction in &image.code {
        if let Instruction::Define { global, from: Operand::Static(from) } = *instruction {
            known[global as usize] = known[from as usize].clone();
        }
    }
    for address in 0..image.code.len() {
        // A static closure captures nothing, so only a local `let rec` has any use for it.
        let header = |callee, count| match callee {
            Operand::Static(index) => {
                image.exact_callee(&known[index as usize], count).filter(|it| !it.is_local_rec)
            }
            Operand::Slot(_) => None,
        };
        let direct = match image.code[address] {
            Instruction::Call { callee, at, count } => {
                header(callee, count).map(|callee| Instruction::CallKnown { callee, at })
            }
            Instruction::TailCall { callee, count } => {
                header(callee, count).map(|callee| Instruction::TailCallKnown { callee })
            }
            _ => None,
        };
        if let Some(direct) = direct {
            image.code[address] = direct;
        }
    }
}
