//! Each primitive as an OCaml function, which means the same whatever names are in scope.

use refrain_ir::{
    BasicOp, BigintOp, CompareOp, HeapOp, IarrayOp, IntOp, OpaqueOp, PrefOp, Primitive, RaiseOp,
    SliceOp, StringOp, ThreadOp,
};

/// There is none for those that only serve the machine's own channels and formats.
pub fn code(op: Primitive) -> Option<String> {
    let code = match op {
        Primitive::Int(op) => int(op),
        Primitive::Bigint(op) => bigint(op),
        Primitive::Compare(op) => compare(op),
        Primitive::Basic(op) => basic(op),
        Primitive::Raise(RaiseOp::Raise) => "raise",
        Primitive::Raise(RaiseOp::Failwith) => "failwith",
        Primitive::Raise(RaiseOp::InvalidArg) => "invalid_arg",
        Primitive::Iarray(op) => iarray(op),
        Primitive::String(op) => string(op),
        // Only ghost code asks for these.
        Primitive::Slice(SliceOp::Current | SliceOp::Final) => return None,
        Primitive::Slice(_) => &op.name().replace("%slice_", "Refrain_slice."),
        Primitive::Thread(ThreadOp::Take | ThreadOp::Give | ThreadOp::Key) => return None,
        Primitive::Thread(ThreadOp::Claim) => "Fun.id",
        Primitive::Thread(ThreadOp::Fork) => "ignore",
        Primitive::Thread(ThreadOp::Name) => "(fun () -> 0)",
        Primitive::Thread(_) => &op.name().replace("%atomic_", "Refrain_threads."),
        // The cell's type is that of the description of its value.
        Primitive::Pref(PrefOp::Keep) => "fun p v _ _ -> (Obj.magic p : Obj.t ref) := Obj.repr v",
        Primitive::Pref(PrefOp::Fetch) => "fun p _ -> Obj.obj !(Obj.magic p : Obj.t ref)",
        Primitive::Heap(HeapOp::Empty) => "ignore",
        Primitive::Heap(HeapOp::Put) => "fun _ _ _ -> ()",
        Primitive::Heap(_) => "fun _ _ -> ()",
        // The modules of these are written by hand.
        Primitive::Pref(_) => return None,
        Primitive::Opaque(op) => opaque(op)?,
    };
    Some(match code {
        _ if code.starts_with("fun ") => format!("Stdlib.({code})"),
        _ if code.starts_with("Z.") || code.starts_with("Refrain_") => code.into(),
        _ => format!("Stdlib.{code}"),
    })
}

/// Proofs allow a length up to 2^60 - 1, so one between OCaml's limit and that is a lack of memory.
macro_rules! make {
    ($module:literal, $limit:literal) => {
        concat!(
            "fun n x -> if n > Sys.",
            $limit,
            " && n < 1 lsl 60 then raise Out_of_memory else ",
            $module,
            ".make n x"
        )
    };
}

fn int(op: IntOp) -> &'static str {
    use IntOp::*;
    match op {
        Neg => "( ~- )",
        Add => "( + )",
        Sub => "( - )",
        Mul => "( * )",
        Div => "( / )",
        Rem => "( mod )",
        And => "( land )",
        Or => "( lor )",
        Xor => "( lxor )",
        ShiftLeft => "Refrain_shift.left",
        ShiftRightLogical => "Refrain_shift.right_logical",
        ShiftRight => "Refrain_shift.right",
    }
}

fn bigint(op: BigintOp) -> &'static str {
    use BigintOp::*;
    match op {
        Neg => "Z.neg",
        Add => "Z.add",
        Sub => "Z.sub",
        Mul => "Z.mul",
        Div => "fun a b -> if Z.equal b Z.zero then Z.zero else Z.ediv a b",
        Modulo => "fun a b -> if Z.equal b Z.zero then a else Z.erem a b",
        OfInt => "Z.of_int",
        ToInt => "fun n -> Z.to_int (if Z.fits_int n then n else Z.signed_extract n 0 63)",
    }
}

fn compare(op: CompareOp) -> &'static str {
    use CompareOp::*;
    match op {
        Equal => "( = )",
        NotEqual => "( <> )",
        Less => "( < )",
        LessEqual => "( <= )",
        Greater => "( > )",
        GreaterEqual => "( >= )",
        Compare => "compare",
        Min => "min",
        Max => "max",
        Physical => "( == )",
        NotPhysical => "( != )",
    }
}

fn basic(op: BasicOp) -> &'static str {
    use BasicOp::*;
    match op {
        Not => "not",
        And => "( && )",
        Or => "( || )",
        Identity => "Fun.id",
        Ignore => "ignore",
        CharCode => "Char.code",
        CharOfCode => "Char.chr",
    }
}

fn iarray(op: IarrayOp) -> &'static str {
    use IarrayOp::*;
    match op {
        Length => "Refrain_iarray.length",
        Get => "Refrain_iarray.get",
        Append => "Refrain_iarray.append",
        Sub => "fun a pos len -> Refrain_iarray.sub a ~pos ~len",
        Make => "Refrain_iarray.make",
    }
}

fn string(op: StringOp) -> &'static str {
    use StringOp::*;
    match op {
        Length => "String.length",
        Get => "String.get",
        Append => "( ^ )",
        Sub => "String.sub",
        Make => make!("String", "max_string_length"),
    }
}

fn opaque(op: OpaqueOp) -> Option<&'static str> {
    use OpaqueOp::*;
    Some(match op {
        Ref => "ref",
        Read => "( ! )",
        Write => "( := )",
        Incr => "incr",
        Decr => "decr",
        ArrayMake => make!("Array", "max_array_length"),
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
            "fun b i s ->\n  if i < 0 || i > Bytes.length b - String.length s \
             then invalid_arg \"index out of bounds\";\n  String.blit s 0 b i (String.length s)"
        }
        TextLength => "fun text -> String.length !text",
        TextSub => "fun text -> String.sub !text",
        TextAdd => "fun text more -> text := !text ^ more",
        Hash => "Hashtbl.seeded_hash_param",
        ShowException => "Printexc.to_string_default",
        IarrayOverwrite => {
            "fun old xs ->\n  let a = Refrain_iarray.to_array old in\n  \
             List.iteri (fun i x -> if i < Array.length a then a.(i) <- x) xs;\n  Refrain_frozen.Frozen a"
        }
        IarrayOfList => "Refrain_iarray.of_list",
        StringOfBigint => "Z.to_string",
        StringConcat => "String.concat",
        StringEscaped => "String.escaped",
        CharEscaped => "Char.escaped",
        StringOfInt => "string_of_int",
        StringOfFloat => "string_of_float",
        ParseInt => "int_of_string_opt",
        ParseFloat => "float_of_string_opt",
        // Zarith also reads other bases, and a sign with no digit.
        ParseBigint => {
            "fun text ->\n  let sign = if text <> \"\" && (text.[0] = '-' || text.[0] = '+') then 1 else 0 in\n  \
             let digits = String.sub text sign (String.length text - sign) in\n  \
             if digits = \"\" || digits.[0] = '_' || String.exists (fun c -> (c < '0' || c > '9') && c <> '_') digits then None\n  \
             else\n    let n = Z.of_string_base 10 (String.concat \"\" (String.split_on_char '_' digits)) in\n    \
             Some (if text.[0] = '-' then Z.neg n else n)"
        }
        Print => "print_string",
        PrintError => "prerr_string",
        Flush => "flush_all",
        FileExists => "Sys.file_exists",
        IsDirectory => "Sys.is_directory",
        ReadDirectory => {
            "fun path -> let names = Sys.readdir path in Array.sort compare names; names"
        }
        RemoveFile => "Sys.remove",
        RenameFile => "Sys.rename",
        Environment => "Sys.getenv_opt",
        Time => "Sys.time",
        Arguments => "fun () -> Array.copy Sys.argv",
        Exit => "fun n -> let rec leave n = try exit n with _ -> leave 2 in leave n",
        FloatOfInt => "float_of_int",
        IntOfFloat => "int_of_float",
        FloatAdd => "( +. )",
        FloatSub => "( -. )",
        FloatMul => "( *. )",
        FloatDiv => "( /. )",
        FloatRem => "Float.rem",
        FloatPower => "Float.pow",
        FloatAtan2 => "Float.atan2",
        FloatHypot => "Float.hypot",
        FloatCopysign => "Float.copy_sign",
        FloatCompare => "Float.compare",
        FloatFma => "Float.fma",
        // OCaml keeps only 32 bits of the exponent.
        FloatScale => "fun x n -> Float.ldexp x (max (-9999) (min n 9999))",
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
        FormatInt | FormatFloat | FormatString | FormatChar | FormatBool => return None,
        OpenFile | Close | Output | FlushOne | Input | InputLine => return None,
        Seek | Position | FileLength => return None,
    })
}
