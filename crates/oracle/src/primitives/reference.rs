//! What each primitive is in OCaml. The matches have no catch-all, so a new one must be added here.

use refrain_ir::{
    BasicOp, BigintOp, CompareOp, IarrayOp, IntOp, OpaqueOp, Primitive, RaiseOp, StringOp,
};

/// What the references need, and the types that OCaml lacks.
pub const PRELUDE: &str = r#"
exception Unspecified
module Bigint = Z
module Iarray = Array
type 'a iarray = 'a array
let shift f a n = if n < 0 || n > 63 then raise Unspecified else f a n
let format text like = Printf.sprintf (Scanf.format_from_string text like)
let decimal text =
  let is_digit c = '0' <= c && c <= '9' in
  let rec after_digit = function
    | c :: rest -> (is_digit c || c = '_') && after_digit rest
    | [] -> true in
  match List.of_seq (String.to_seq text) with
  | ('-' | '+') :: first :: rest | first :: rest when is_digit first && after_digit rest ->
    Some (Z.of_string_base 10 (String.concat "" (String.split_on_char '_' text)))
  | _ -> None
"#;

/// An OCaml function, which raises `Unspecified` where OCaml's manual leaves the result open.
/// There is none for an operation on the outside world: whole programs test those.
pub fn reference(op: Primitive) -> Option<&'static str> {
    Some(match op {
        Primitive::Int(op) => int(op),
        Primitive::Bigint(op) => bigint(op),
        Primitive::Compare(op) => comparison(op),
        Primitive::Basic(BasicOp::Not) => "not",
        Primitive::Basic(BasicOp::And) => "( && )",
        Primitive::Basic(BasicOp::Or) => "( || )",
        Primitive::Basic(BasicOp::Identity) => "Fun.id",
        Primitive::Basic(BasicOp::Ignore) => "ignore",
        Primitive::Basic(BasicOp::CharCode) => "Char.code",
        Primitive::Basic(BasicOp::CharOfCode) => "Char.chr",
        Primitive::Raise(RaiseOp::Raise) => "raise",
        Primitive::Raise(RaiseOp::Failwith) => "failwith",
        Primitive::Raise(RaiseOp::InvalidArg) => "invalid_arg",
        Primitive::Iarray(IarrayOp::Length) => "Array.length",
        Primitive::Iarray(IarrayOp::Get) => "Array.get",
        Primitive::Iarray(IarrayOp::Append) => "Array.append",
        Primitive::Iarray(IarrayOp::Sub) => {
            "fun a i n -> try Array.sub a i n with Invalid_argument _ -> invalid_arg \"Iarray.sub\""
        }
        Primitive::Iarray(IarrayOp::Make) => {
            "fun n x -> try Array.make n x with Invalid_argument _ -> invalid_arg \"Iarray.make\""
        }
        Primitive::String(StringOp::Length) => "String.length",
        Primitive::String(StringOp::Get) => "String.get",
        Primitive::String(StringOp::Append) => "( ^ )",
        Primitive::String(StringOp::Sub) => "String.sub",
        Primitive::String(StringOp::Make) => "String.make",
        // Only the library may name these.
        Primitive::Thread(_) | Primitive::Slice(_) => return None,
        Primitive::Heap(_) | Primitive::Pref(_) => return None,
        Primitive::Opaque(op) => return opaque(op),
    })
}

fn int(op: IntOp) -> &'static str {
    match op {
        IntOp::Neg => "( ~- )",
        IntOp::Add => "( + )",
        IntOp::Sub => "( - )",
        IntOp::Mul => "( * )",
        IntOp::Div => "( / )",
        IntOp::Rem => "( mod )",
        IntOp::And => "( land )",
        IntOp::Or => "( lor )",
        IntOp::Xor => "( lxor )",
        IntOp::ShiftLeft => "shift ( lsl )",
        IntOp::ShiftRightLogical => "shift ( lsr )",
        IntOp::ShiftRight => "shift ( asr )",
    }
}

fn bigint(op: BigintOp) -> &'static str {
    match op {
        BigintOp::Neg => "Z.neg",
        BigintOp::Add => "Z.add",
        BigintOp::Sub => "Z.sub",
        BigintOp::Mul => "Z.mul",
        BigintOp::Div => "fun a b -> if Z.sign b = 0 then Z.zero else Z.ediv a b",
        BigintOp::Modulo => "fun a b -> if Z.sign b = 0 then a else Z.erem a b",
        BigintOp::OfInt => "Z.of_int",
        BigintOp::ToInt => "fun a -> Z.to_int (Z.signed_extract a 0 63)",
    }
}

fn comparison(op: CompareOp) -> &'static str {
    match op {
        CompareOp::Equal => "( = )",
        CompareOp::NotEqual => "( <> )",
        CompareOp::Less => "( < )",
        CompareOp::LessEqual => "( <= )",
        CompareOp::Greater => "( > )",
        CompareOp::GreaterEqual => "( >= )",
        CompareOp::Compare => "compare",
        CompareOp::Min => "min",
        CompareOp::Max => "max",
        CompareOp::Physical => "( == )",
        CompareOp::NotPhysical => "( != )",
    }
}

fn opaque(op: OpaqueOp) -> Option<&'static str> {
    use OpaqueOp::*;
    Some(match op {
        Print | PrintError | Flush | OpenFile | Close | Output | FlushOne | Input | InputLine
        | Seek | Position | FileLength | FileExists | IsDirectory | ReadDirectory | RemoveFile
        | RenameFile | Environment | Time | Arguments | Exit => return None,

        Ref => "ref",
        Read => "( ! )",
        Write => "( := )",
        Incr => "incr",
        Decr => "decr",
        ArrayMake => "Array.make",
        ArrayLength => "Array.length",
        ArrayGet => "Array.get",
        ArraySet => "Array.set",
        ArraySub => "Array.sub",
        ArrayAppend => "Array.append",
        BytesOfString => "Bytes.of_string",
        BytesToString => "Bytes.to_string",
        BytesLength => "Bytes.length",
        BytesGet => "Bytes.get",
        BytesSub => "Bytes.sub_string",
        BytesSet => {
            "fun b i s -> try Bytes.blit_string s 0 b i (String.length s) \
             with Invalid_argument _ -> invalid_arg \"index out of bounds\""
        }
        TextLength => "fun r -> String.length !r",
        TextSub => "fun r -> String.sub !r",
        TextAdd => "fun r s -> r := !r ^ s",
        Hash => "Hashtbl.seeded_hash_param",
        ShowException => "Printexc.to_string",
        IarrayOfList => "Array.of_list",
        IarrayOverwrite => {
            "fun a l -> Array.mapi (fun i x -> Option.value (List.nth_opt l i) ~default:x) a"
        }

        StringConcat => "String.concat",
        StringEscaped => "String.escaped",
        CharEscaped => "Char.escaped",
        StringOfInt => "string_of_int",
        StringOfBigint => "Z.to_string",
        StringOfFloat => "string_of_float",
        ParseInt => "int_of_string_opt",
        ParseBigint => "decimal",
        ParseFloat => "float_of_string_opt",
        FormatInt => {
            "fun f w p -> if String.contains f '.' then format f \"%*.*d\" w p else format f \"%*d\" w"
        }
        FormatFloat => {
            "fun f w p -> if String.contains f '.' then format f \"%*.*f\" w p else format f \"%*f\" w"
        }
        FormatString => "fun f w _ -> format f \"%*s\" w",
        FormatChar => "fun f _ _ -> format f \"%c\"",
        FormatBool => "fun f w _ -> format f \"%*B\" w",

        FloatOfInt => "float_of_int",
        IntOfFloat => {
            "fun x -> if -0x1p62 <= x && x < 0x1p62 then int_of_float x else raise Unspecified"
        }
        FloatAdd => "( +. )",
        FloatSub => "( -. )",
        FloatMul => "( *. )",
        FloatDiv => "( /. )",
        FloatRem => "Float.rem",
        FloatPower => "( ** )",
        FloatAtan2 => "Float.atan2",
        FloatHypot => "Float.hypot",
        FloatCopysign => "Float.copy_sign",
        FloatCompare => "Float.compare",
        FloatFma => "Float.fma",
        // OCaml hands the exponent to C, which keeps 32 bits of it.
        FloatScale => "fun x n -> if n asr 31 = n asr 62 then ldexp x n else raise Unspecified",
        FloatSplit => "Float.frexp",
        FloatNextAfter => "Float.next_after",
        FloatRound => "Float.round",
        FloatTrunc => "Float.trunc",
        FloatCbrt => "Float.cbrt",
        FloatExp2 => "Float.exp2",
        FloatLog2 => "Float.log2",
        FloatAcosh => "Float.acosh",
        FloatAsinh => "Float.asinh",
        FloatAtanh => "Float.atanh",
        FloatNeg => "Float.neg",
        FloatAbs => "Float.abs",
        FloatCeil => "Float.ceil",
        FloatFloor => "Float.floor",
        FloatSqrt => "Float.sqrt",
        FloatExp => "Float.exp",
        FloatExpm1 => "Float.expm1",
        FloatLog => "Float.log",
        FloatLog10 => "Float.log10",
        FloatLog1p => "Float.log1p",
        FloatCos => "Float.cos",
        FloatSin => "Float.sin",
        FloatTan => "Float.tan",
        FloatAcos => "Float.acos",
        FloatAsin => "Float.asin",
        FloatAtan => "Float.atan",
        FloatCosh => "Float.cosh",
        FloatSinh => "Float.sinh",
        FloatTanh => "Float.tanh",
    })
}
