//! The primitives that the logic does not interpret: state, floats, text, input and output.

use std::fs;

use refrain_ir::{CompareOp, OpaqueOp, StringOp, wrap};

use super::numbers::words;
use super::sequences::sequence;
use super::system::entries;
use super::world::{STDERR, STDOUT, World};
use super::{Args, Runtime, raise, unit};
use crate::value::{Kind, Step, Stop, Value};
use crate::{errors, text};

impl Runtime<'_> {
    pub(super) fn opaque(&mut self, op: OpaqueOp, args: Args) -> Step {
        use OpaqueOp::*;
        let [a, b, c, d] = args;
        let unary = |op: fn(f64) -> f64| Ok(Value::from(op(a.float()?)));
        let binary = |op: fn(f64, f64) -> f64| Ok(Value::from(op(a.float()?, b.float()?)));
        match op {
            Ref => Ok(Value::data(self.program.builtins.cell, [a.clone()])),
            Read | BytesToString => a.field(0),
            Write => self.write(a, 0, b).map(unit),
            Incr | Decr => {
                let step = if op == Incr { 1 } else { -1 };
                a.set_field(0, Value::Int(wrap(a.field(0)?.int()? + step))).map(unit)
            }

            ArrayMake => Ok(sequence(Kind::Array, self.repeated(a, b.clone(), "Array.make")?)),
            ArrayLength => a.length().map(Value::Int),
            ArrayGet => self.element(&a.fields()?, b).cloned(),
            ArraySet => self.set_element(a, b, c).map(unit),
            ArraySub => Ok(sequence(Kind::Array, self.part(&a.fields()?, b, c, "Array.sub")?)),
            ArrayAppend => Ok(sequence(Kind::Array, self.joined(&[&a.fields()?, &b.fields()?])?)),
            BytesOfString => {
                let bytes = &self.program[self.program.builtins.bytes];
                Ok(Value::data(bytes.constructors()[0], [a.clone()]))
            }
            // Reading the cell would leave its string on the stack, for the next write to copy.
            BytesLength | TextLength => self.string(StringOp::Length, [&a.field(0)?, b, c, d]),
            BytesGet => self.string(StringOp::Get, [&a.field(0)?, b, c, d]),
            BytesSub | TextSub => self.string(StringOp::Sub, [&a.field(0)?, b, c, d]),
            BytesSet => self.overwrite_text(a, b, c),
            TextAdd => self.extend_text(a, b),
            Hash => self.hash(a.int()?, b.int()?, c.int()?, d).map(Value::Int),
            ShowException => {
                Ok(Value::from(errors::exception_text(self.program, self.sources, a)?))
            }
            IarrayOfList => Ok(sequence(Kind::Iarray, self.items(a)?)),
            IarrayOverwrite => {
                let mut items = self.joined(&[&a.fields()?])?;
                items.iter_mut().zip(self.items(b)?).for_each(|(old, new)| *old = new);
                Ok(sequence(Kind::Iarray, items))
            }

            StringConcat => {
                let (separator, items) = (a.bytes()?, self.items(b)?);
                let parts = items.iter().flat_map(|item| [Ok(separator), item.bytes()]).skip(1);
                Ok(Value::from(self.joined(&parts.collect::<Step<Vec<_>>>()?)?))
            }
            StringEscaped => Ok(Value::from(text::escape(self.scanned(a)?, b'"'))),
            CharEscaped => Ok(Value::from(text::escape(&[a.char()?], b'\''))),
            StringOfInt => Ok(Value::from(a.int()?.to_string())),
            StringOfFloat => Ok(Value::from(text::float_literal(a.float()?, 12))),
            StringOfBigint => {
                self.spend(words(a.bigint()?).saturating_pow(2))?;
                Ok(Value::from(a.bigint()?.to_string()))
            }
            ParseInt => self.parsed(a, |digits| text::parse_int(digits).map(Value::Int)),
            ParseFloat => self.parsed(a, |digits| text::parse_float(digits).map(Value::from)),
            ParseBigint => {
                self.spend((a.bytes()?.len() as u64 / 64).saturating_pow(2))?;
                self.parsed(a, |digits| digits.parse::<num_bigint::BigInt>().ok().map(Value::from))
            }
            FormatInt | FormatFloat | FormatString | FormatChar | FormatBool => {
                self.format(a.bytes()?, b.int()?, c.int()?, d)
            }

            Print => self.print(STDOUT, a),
            PrintError => self.print(STDERR, a),
            Output => self.print(a.int()?, b),
            Flush => self.flush(None),
            FlushOne => self.flush(Some(a.int()?)),
            OpenFile => self.open_file(a, b, c),
            Close => self.on_channel(a, World::close).map(|()| Value::Unit),
            Input => self.input(a, b),
            InputLine => match self.on_channel(a, World::read_line)? {
                Some(line) => Ok(Value::from(line)),
                None => Err(raise(self.program.builtins.end_of_file)),
            },
            Seek => self.seek(a, b),
            Position => self.on_channel(a, World::position).map(|n| Value::Int(n as i64)),
            FileLength => self.on_channel(a, World::length).map(|n| Value::Int(n as i64)),
            FileExists => self.on_path(a, |path| Ok(Value::from(path.exists()))),
            IsDirectory => self.on_path(a, |path| Ok(Value::from(path.metadata()?.is_dir()))),
            ReadDirectory => self.on_path(a, entries),
            RemoveFile => self.on_path(a, |path| fs::remove_file(path).map(|()| Value::Unit)),
            RenameFile => self.rename_file(a, b),
            Environment => self.environment(a),
            Time => Ok(Value::from(self.real_world()?.start.elapsed().as_secs_f64())),
            Arguments => {
                let arguments = self.real_world()?.argv.iter().cloned().map(Value::from);
                Ok(sequence(Kind::Array, arguments.collect()))
            }
            Exit => Err(Stop::Exit((a.int()? & 0xff) as i32)),

            FloatOfInt => Ok(Value::from(a.int()? as f64)),
            IntOfFloat => {
                let x = a.float()?;
                Ok(Value::Int(if x.abs() < i64::MAX as f64 { wrap(x as i64) } else { 0 }))
            }
            FloatAdd => binary(|x, y| x + y),
            FloatSub => binary(|x, y| x - y),
            FloatMul => binary(|x, y| x * y),
            FloatDiv => binary(|x, y| x / y),
            FloatRem => binary(|x, y| x % y),
            FloatPower => binary(f64::powf),
            FloatAtan2 => binary(f64::atan2),
            FloatHypot => binary(f64::hypot),
            FloatCopysign => binary(f64::copysign),
            FloatCompare => self.comparison(CompareOp::Compare, a, b),
            FloatFma => Ok(Value::from(a.float()?.mul_add(b.float()?, c.float()?))),
            FloatScale => {
                let exponent = b.int()?.clamp(i32::MIN.into(), i32::MAX.into());
                Ok(Value::from(libm::ldexp(a.float()?, exponent as i32)))
            }
            FloatSplit => {
                let (fraction, exponent) = libm::frexp(a.float()?);
                let parts = [Value::from(fraction), Value::Int(exponent.into())];
                Ok(Value::new(Kind::Tuple, parts.into_iter().collect()))
            }
            FloatNextAfter => binary(libm::nextafter),
            FloatRound => unary(f64::round),
            FloatTrunc => unary(f64::trunc),
            FloatCbrt => unary(f64::cbrt),
            FloatExp2 => unary(f64::exp2),
            FloatLog2 => unary(f64::log2),
            FloatAcosh => unary(libm::acosh),
            FloatAsinh => unary(libm::asinh),
            FloatAtanh => unary(libm::atanh),
            FloatNeg => unary(|x| -x),
            FloatAbs => unary(f64::abs),
            FloatCeil => unary(f64::ceil),
            FloatFloor => unary(f64::floor),
            FloatSqrt => unary(f64::sqrt),
            FloatExp => unary(f64::exp),
            FloatExpm1 => unary(f64::exp_m1),
            FloatLog => unary(f64::ln),
            FloatLog10 => unary(f64::log10),
            FloatLog1p => unary(f64::ln_1p),
            FloatCos => unary(f64::cos),
            FloatSin => unary(f64::sin),
            FloatTan => unary(f64::tan),
            FloatAcos => unary(f64::acos),
            FloatAsin => unary(f64::asin),
            FloatAtan => unary(f64::atan),
            FloatCosh => unary(f64::cosh),
            FloatSinh => unary(f64::sinh),
            FloatTanh => unary(f64::tanh),
        }
    }

    /// The elements of a list, paid for.
    fn items(&mut self, list: &Value) -> Step<Vec<Value>> {
        let items = list.items()?;
        self.spend(items.len() as u64)?;
        Ok(items)
    }

    /// The bytes of a string, paid for.
    pub(super) fn scanned<'v>(&mut self, string: &'v Value) -> Step<&'v [u8]> {
        self.spend(string.bytes()?.len() as u64 / 4)?;
        string.bytes()
    }

    fn parsed(&mut self, string: &Value, parse: fn(&str) -> Option<Value>) -> Step {
        let parsed = str::from_utf8(self.scanned(string)?).ok().and_then(parse);
        Ok(self.option(parsed))
    }

    pub(super) fn option(&self, value: Option<Value>) -> Value {
        let builtins = &self.program.builtins;
        Value::data(if value.is_some() { builtins.some } else { builtins.none }, value)
    }
}
