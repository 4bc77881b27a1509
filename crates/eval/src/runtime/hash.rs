//! Structural hashing. It gives OCaml's numbers, so that a table is walked in OCaml's order.

use refrain_ir::{Scalar, Shape};
use smallvec::SmallVec;

use super::Runtime;
use crate::value::{Block, Kind, Step, Value, ocaml_tag};

/// The most values that one hash can visit.
const MAX_VISITED: i64 = 256;

/// The values to visit. Those of a small key need no allocation.
type Queue = SmallVec<[Value; 8]>;

/// The state of a 32-bit MurmurHash3, which is fed words and not only bytes.
struct Mixer(u32);

impl Mixer {
    fn word(&mut self, word: u32) {
        let word = word.wrapping_mul(0xcc9e_2d51).rotate_left(15).wrapping_mul(0x1b87_3593);
        self.0 = (self.0 ^ word).rotate_left(13).wrapping_mul(5).wrapping_add(0xe654_6b64);
    }

    /// With its tag bit, folded so that a small number gives its low half.
    fn int(&mut self, n: i64) {
        let tagged = (n << 1) | 1;
        self.word(((tagged >> 32) ^ (tagged >> 63) ^ tagged) as u32);
    }

    /// Floats that compare as equal give the same words.
    fn float(&mut self, x: f64) {
        let bits = if x.is_nan() { 0x7ff0_0000_0000_0001 } else { (x + 0.0).to_bits() };
        self.word(bits as u32);
        self.word((bits >> 32) as u32);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(4) {
            self.word(chunk.iter().rfold(0, |word, &byte| (word << 8) | u32::from(byte)));
        }
        self.0 ^= bytes.len() as u32;
    }

    /// Thirty bits.
    fn finish(self) -> i64 {
        let state = (self.0 ^ (self.0 >> 16)).wrapping_mul(0x85eb_ca6b);
        let state = (state ^ (state >> 13)).wrapping_mul(0xc2b2_ae35);
        ((state ^ (state >> 16)) & 0x3fff_ffff).into()
    }
}

impl Runtime<'_> {
    /// Goes breadth first, until it has met `leaves` scalars or `visited` values.
    pub(super) fn hash(&mut self, leaves: i64, visited: i64, seed: i64, root: &Value) -> Step<i64> {
        let visited = if visited < 0 { MAX_VISITED } else { visited.min(MAX_VISITED) } as usize;
        let (mut mixer, mut queue, mut leaves) = (Mixer(seed as u32), Queue::new(), leaves);
        queue.push(root.clone());
        let mut next = 0;
        while leaves > 0
            && let Some(value) = queue.get(next).cloned()
        {
            next += 1;
            match &value {
                Value::Unit => mixer.int(0),
                Value::Bool(n) | Value::Char(n) | Value::Int(n) => mixer.int(*n),
                Value::Float(bits) => mixer.float(f64::from_bits(*bits)),
                Value::String(_) => mixer.bytes(self.scanned(&value)?),
                Value::Bigint(n) => mixer.bytes(&n.to_signed_bytes_le()),
                Value::Block(block) => {
                    let room = visited.saturating_sub(queue.len());
                    leaves -= self.hash_block(block, &mut mixer, leaves, room, &mut queue)?;
                    continue;
                }
            }
            leaves -= 1;
        }
        self.spend(queue.len() as u64).map(|()| mixer.finish())
    }

    /// Queues up to `room` fields, and tells how many of `leaves` the block used.
    fn hash_block(
        &self,
        block: &Block,
        mixer: &mut Mixer,
        leaves: i64,
        room: usize,
        queue: &mut Queue,
    ) -> Step<i64> {
        let fields = block.fields.borrow();
        let tag = match block.kind {
            Kind::Data(id) => match ocaml_tag(self.program, id) {
                Some(tag) if fields.is_empty() => {
                    mixer.int(tag as i64);
                    return Ok(1);
                }
                Some(tag) => tag,
                None => {
                    mixer.bytes(self.program[id].name.as_bytes());
                    return Ok(1);
                }
            },
            Kind::Tuple | Kind::Iarray | Kind::Array | Kind::Handle => 0,
            Kind::Closure(_) | Kind::Partial | Kind::Table { .. } => return Ok(1),
            // Built code has a `ref` of the last field for these, and `()` for those below.
            Kind::Atomic | Kind::Pointer => {
                mixer.word(1 << 10);
                queue.extend(fields.last().filter(|_| room > 0).cloned());
                return Ok(0);
            }
            Kind::Heap | Kind::Token => {
                mixer.int(0);
                return Ok(1);
            }
        };
        let real = (fields.iter().enumerate())
            .filter_map(|(index, field)| (!self.is_ghost(block.kind, index)).then_some(field));
        if self.is_flat(block) {
            let mut floats = real.take(leaves as usize);
            return floats
                .try_fold(0, |count, x| x.float().map(|x| mixer.float(x)).map(|()| count + 1));
        }
        mixer.word(((fields.len() << 10) | tag) as u32);
        queue.extend(real.take(room).cloned());
        Ok(0)
    }

    /// Whether OCaml stores the block as bare floats.
    fn is_flat(&self, block: &Block) -> bool {
        let program = self.program;
        match block.kind {
            Kind::Array | Kind::Iarray => {
                matches!(block.fields.borrow().first(), Some(Value::Float(_)))
            }
            Kind::Data(id) if program[id].name.is_empty() => (program[id].fields.iter())
                .all(|field| matches!(program[field.shape], Shape::Scalar(Scalar::Float))),
            _ => false,
        }
    }
}
