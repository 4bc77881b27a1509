//! The primitives, with their names, types and effects. `ARCHITECTURE.md` tells how to add one.

/// What a call of a primitive may do besides returning a function of its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Total,
    /// Raises outside a domain, which is an obligation where totality is demanded.
    Guarded,
    /// Total at the types where it has a logical meaning, and partial elsewhere.
    Comparison,
    /// Never total. The words complete "… because it".
    Partial(&'static str),
}

macro_rules! primitives {
    ($($(#[$doc:meta])* $group:ident($family:ident) {
        $($variant:ident $name:literal $ty:literal $effect:expr,)*
    })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Primitive {
            $($group($family)),*
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub enum $family {
                $($variant),*
            }
        )*

        impl Primitive {
            pub const ALL: &[Primitive] = &[$($(Primitive::$group($family::$variant),)*)*];

            pub fn named(name: &str) -> Option<Primitive> {
                match name {
                    $($($name => Some(Primitive::$group($family::$variant)),)*)*
                    _ => None,
                }
            }

            fn row(self) -> (&'static str, &'static str, Effect) {
                use Effect::*;
                match self {
                    $($(Primitive::$group($family::$variant) => ($name, $ty, $effect),)*)*
                }
            }
        }
    };
}

impl Primitive {
    /// What an `external` calls it.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// Its most general type, in source syntax. No parameter is a function.
    pub fn signature(self) -> &'static str {
        self.row().1
    }

    pub fn effect(self) -> Effect {
        self.row().2
    }

    /// Whether only the library may name it, under a contract that is trusted and not checked.
    pub fn is_trusted(self) -> bool {
        matches!(
            self,
            Primitive::Thread(_) | Primitive::Slice(_) | Primitive::Heap(_) | Primitive::Pref(_)
        )
    }

    /// What it stands for on an `iarray`, which OCaml reads with the primitives of `array`.
    pub fn on_iarray(self) -> Primitive {
        match self {
            Primitive::Opaque(OpaqueOp::ArrayLength) => Primitive::Iarray(IarrayOp::Length),
            Primitive::Opaque(OpaqueOp::ArrayGet) => Primitive::Iarray(IarrayOp::Get),
            _ => self,
        }
    }

    pub fn arity(self) -> usize {
        self.signature().matches("->").count()
    }
}

primitives! {
    /// Wrapping 63-bit arithmetic. Division truncates; a shift count lies in 0 to 63.
    Int(IntOp) {
        Neg "%negint" "int -> int" Total,
        Add "%addint" "int -> int -> int" Total,
        Sub "%subint" "int -> int -> int" Total,
        Mul "%mulint" "int -> int -> int" Total,
        Div "%divint" "int -> int -> int" Guarded,
        Rem "%modint" "int -> int -> int" Guarded,
        And "%andint" "int -> int -> int" Total,
        Or "%orint" "int -> int -> int" Total,
        Xor "%xorint" "int -> int -> int" Total,
        ShiftLeft "%lslint" "int -> int -> int" Guarded,
        ShiftRightLogical "%lsrint" "int -> int -> int" Guarded,
        ShiftRight "%asrint" "int -> int -> int" Guarded,
    }
    /// Unbounded arithmetic. Division is Euclidean; by zero it gives 0, and the dividend remains.
    Bigint(BigintOp) {
        Neg "%bigint_neg" "Bigint.t -> Bigint.t" Total,
        Add "%bigint_add" "Bigint.t -> Bigint.t -> Bigint.t" Total,
        Sub "%bigint_sub" "Bigint.t -> Bigint.t -> Bigint.t" Total,
        Mul "%bigint_mul" "Bigint.t -> Bigint.t -> Bigint.t" Total,
        Div "%bigint_div" "Bigint.t -> Bigint.t -> Bigint.t" Total,
        Modulo "%bigint_modulo" "Bigint.t -> Bigint.t -> Bigint.t" Total,
        OfInt "%bigint_of_int" "int -> Bigint.t" Total,
        ToInt "%bigint_to_int" "Bigint.t -> int" Total,
    }
    /// OCaml's polymorphic comparison.
    Compare(CompareOp) {
        Equal "%equal" "'a -> 'a -> bool" Comparison,
        NotEqual "%notequal" "'a -> 'a -> bool" Comparison,
        Less "%lessthan" "'a -> 'a -> bool" Comparison,
        LessEqual "%lessequal" "'a -> 'a -> bool" Comparison,
        Greater "%greaterthan" "'a -> 'a -> bool" Comparison,
        GreaterEqual "%greaterequal" "'a -> 'a -> bool" Comparison,
        Compare "%compare" "'a -> 'a -> int" Comparison,
        Min "%min" "'a -> 'a -> 'a" Comparison,
        Max "%max" "'a -> 'a -> 'a" Comparison,
        Physical "%eq" "'a -> 'a -> bool" Partial("compares addresses"),
        NotPhysical "%noteq" "'a -> 'a -> bool" Partial("compares addresses"),
    }
    Basic(BasicOp) {
        Not "%boolnot" "bool -> bool" Total,
        And "%sequand" "bool -> bool -> bool" Total,
        Or "%sequor" "bool -> bool -> bool" Total,
        Identity "%identity" "'a -> 'a" Total,
        Ignore "%ignore" "'a -> unit" Total,
        CharCode "%char_code" "char -> int" Total,
        CharOfCode "%char_of_code" "int -> char" Guarded,
    }
    /// Operations whose domain is empty.
    Raise(RaiseOp) {
        Raise "%raise" "exn -> 'a" Guarded,
        Failwith "%failwith" "string -> 'a" Guarded,
        InvalidArg "%invalid_arg" "string -> 'a" Guarded,
    }
    /// `sub` takes a position and a length.
    Iarray(IarrayOp) {
        Length "%iarray_length" "'a iarray -> int" Total,
        Get "%iarray_get" "'a iarray -> int -> 'a" Guarded,
        Append "%iarray_append" "'a iarray -> 'a iarray -> 'a iarray" Guarded,
        Sub "%iarray_sub" "'a iarray -> int -> int -> 'a iarray" Guarded,
        Make "%iarray_make" "int -> 'a -> 'a iarray" Guarded,
    }
    String(StringOp) {
        Length "%string_length" "string -> int" Total,
        Get "%string_safe_get" "string -> int -> char" Guarded,
        Append "%string_append" "string -> string -> string" Guarded,
        Sub "%string_sub" "string -> int -> int -> string" Guarded,
        Make "%string_make" "int -> char -> string" Guarded,
    }
    /// On a handle `'h`, which is a range of an array. Their contracts are in `borrow_iarray.ml`.
    Slice(SliceOp) {
        Current "%slice_current" "'h -> 'a iarray" Total,
        Final "%slice_final" "'h -> 'a iarray" Total,
        Length "%slice_length" "'h -> int" Total,
        Get "%slice_get" "'h -> int -> 'a" Total,
        Set "%slice_set" "'h -> int -> 'a -> 'h" Total,
        Snapshot "%slice_snapshot" "'h -> 'a iarray" Total,
        OfIarray "%slice_of_iarray" "'a iarray -> 'h" Total,
        IntoIarray "%slice_into_iarray" "'h -> 'a iarray" Total,
        Split "%slice_split" "'h -> int -> 'h * 'h" Total,
        Append "%slice_append" "'h -> 'h -> 'h" Partial("joins two arrays"),
        Lend "%slice_lend" "'h -> 'h * 'h" Partial("opens a loan"),
        Resume "%slice_resume" "'h -> 'h" Partial("ends a loan"),
        Finish "%slice_finish" "'h -> unit" Partial("finishes a loan"),
    }
    /// On an atomic `'c`, whose invariant has the key `'k` and holds an `'r`.
    /// Each access gives the integer before it.
    /// Their contracts are in `verified_atomic.ml`, `ghost_counter.ml` and `ghost_agreement.ml`.
    Thread(ThreadOp) {
        Fork "%fork" "unit -> unit" Partial("starts a thread"),
        Make "%atomic_make" "'k -> int -> 'r -> 'c" Partial("allocates an atomic"),
        Load "%atomic_load" "'c -> int" Partial("reads an atomic"),
        Exchange "%atomic_exchange" "'c -> int -> int" Partial("writes an atomic"),
        Add "%atomic_add" "'c -> int -> int" Partial("writes an atomic"),
        Replace "%atomic_replace" "'c -> int -> int -> int" Partial("writes an atomic"),
        Key "%invariant_key" "'c -> 'k" Total,
        Take "%invariant_take" "'c -> int -> 'r" Total,
        Give "%invariant_give" "'c -> int -> 'r -> 'o -> 'o" Total,
        Claim "%ghost_claim" "'r -> 'r" Total,
        Name "%counter_name" "unit -> int" Partial("makes a ghost counter"),
    }
    /// On a heap `'h`, which is a finite map from pointers `'p`.
    Heap(HeapOp) {
        Empty "%heap_empty" "unit -> 'h" Total,
        Put "%heap_put" "'h -> 'p -> 'a -> 'h" Total,
        At "%heap_at" "'h -> 'p -> 'a option" Total,
        Mem "%heap_mem" "'h -> 'p -> bool" Total,
        Union "%heap_union" "'h -> 'h -> 'h" Total,
        Restrict "%heap_restrict" "'h -> 'h -> 'h" Total,
        Exclude "%heap_exclude" "'h -> 'h -> 'h" Total,
        Disjoint "%heap_disjoint" "'h -> 'h -> bool" Total,
        SameDomain "%heap_same_domain" "'h -> 'h -> bool" Total,
    }
    /// On a token `'t`. A result `'r` is a record of two fields. The contracts are in `pref.ml`.
    Pref(PrefOp) {
        Own "%pref_own" "'t -> 'h" Total,
        Empty "%pref_empty" "unit -> 't" Total,
        Alloc "%pref_alloc" "'a -> 't -> 'r" Partial("allocates a cell"),
        Read "%pref_read" "'p -> 't -> 'a" Partial("reads a cell"),
        Write "%pref_write" "'p -> 'a -> 't -> 't" Partial("writes a cell"),
        Split "%pref_split" "'h -> 't -> 'r" Total,
        Join "%pref_join" "'t -> 't -> 't" Total,
        Equal "%pref_equal" "'p -> 'p -> bool" Total,
        Keep "%pref_keep" "'p -> 'v -> 'a -> 't -> 't" Partial("writes a cell"),
        Fetch "%pref_fetch" "'p -> 't -> 'v" Partial("reads a cell"),
        Numbered "%pref_numbered" "int -> 'p" Partial("makes an input"),
        Adopt "%pref_adopt" "'p -> 'a -> 't -> 't" Partial("makes an input"),
    }
    /// The logic knows nothing of these, except that a total one is a function of its arguments.
    Opaque(OpaqueOp) {
        Ref "%makemutable" "'a -> 'a ref" Partial("allocates a mutable cell"),
        Read "%field0" "'a ref -> 'a" Partial("reads a mutable cell"),
        Write "%setfield0" "'a ref -> 'a -> unit" Partial("writes a mutable cell"),
        Incr "%incr" "int ref -> unit" Partial("writes a mutable cell"),
        Decr "%decr" "int ref -> unit" Partial("writes a mutable cell"),
        ArrayMake "%array_make" "int -> 'a -> 'a array" Partial("allocates an array"),
        ArrayLength "%array_length" "'a array -> int" Total,
        ArrayGet "%array_safe_get" "'a array -> int -> 'a" Partial("reads an array"),
        ArraySet "%array_safe_set" "'a array -> int -> 'a -> unit" Partial("writes an array"),
        ArraySub "%array_sub" "'a array -> int -> int -> 'a array" Partial("reads an array"),
        ArrayAppend "%array_append" "'a array -> 'a array -> 'a array" Partial("reads an array"),
        BytesOfString "%bytes_of_string" "string -> bytes" Partial("allocates mutable text"),
        BytesToString "%bytes_to_string" "bytes -> string" Partial("reads mutable text"),
        BytesLength "%bytes_length" "bytes -> int" Total,
        BytesGet "%bytes_safe_get" "bytes -> int -> char" Partial("reads mutable text"),
        BytesSub "%bytes_sub_string" "bytes -> int -> int -> string" Partial("reads mutable text"),
        BytesSet "%bytes_set_string" "bytes -> int -> string -> unit" Partial("writes mutable text"),
        TextLength "%text_length" "string ref -> int" Partial("reads mutable text"),
        TextSub "%text_sub" "string ref -> int -> int -> string" Partial("reads mutable text"),
        TextAdd "%text_add" "string ref -> string -> unit" Partial("writes mutable text"),
        Hash "%hash" "int -> int -> int -> 'a -> int" Partial("hashes a value of any type"),
        ShowException "%show_exception" "exn -> string" Partial("looks inside an exception"),
        IarrayOfList "%iarray_of_list" "'a list -> 'a iarray" Guarded,
        IarrayOverwrite "%iarray_overwrite" "'a iarray -> 'a list -> 'a iarray" Total,
        StringConcat "%string_concat" "string -> string list -> string" Guarded,
        StringEscaped "%string_escaped" "string -> string" Guarded,
        CharEscaped "%char_escaped" "char -> string" Total,
        StringOfInt "%string_of_int" "int -> string" Total,
        StringOfBigint "%string_of_bigint" "Bigint.t -> string" Total,
        StringOfFloat "%string_of_float" "float -> string" Total,
        ParseInt "%parse_int" "string -> int option" Total,
        ParseBigint "%parse_bigint" "string -> Bigint.t option" Total,
        ParseFloat "%parse_float" "string -> float option" Total,
        FormatInt "%format_int" "string -> int -> int -> int -> string" Guarded,
        FormatFloat "%format_float" "string -> int -> int -> float -> string" Guarded,
        FormatString "%format_string" "string -> int -> int -> string -> string" Guarded,
        FormatChar "%format_char" "string -> int -> int -> char -> string" Guarded,
        FormatBool "%format_bool" "string -> int -> int -> bool -> string" Guarded,
        Print "%print" "string -> unit" Partial("prints"),
        PrintError "%print_error" "string -> unit" Partial("prints"),
        Flush "%flush" "unit -> unit" Partial("prints"),
        OpenFile "%open_file" "string -> string -> int -> int" Partial("opens a file"),
        Close "%close" "int -> unit" Partial("closes a channel"),
        Output "%output" "int -> string -> unit" Partial("prints"),
        FlushOne "%flush_channel" "int -> unit" Partial("prints"),
        Input "%input" "int -> int -> string" Partial("reads input"),
        InputLine "%input_line" "int -> string" Partial("reads input"),
        Seek "%seek" "int -> int -> unit" Partial("moves in a file"),
        Position "%position" "int -> int" Partial("looks at a file"),
        FileLength "%file_length" "int -> int" Partial("looks at a file"),
        FileExists "%file_exists" "string -> bool" Partial("looks at a file"),
        IsDirectory "%is_directory" "string -> bool" Partial("looks at a file"),
        ReadDirectory "%read_directory" "string -> string array" Partial("looks at a file"),
        RemoveFile "%remove_file" "string -> unit" Partial("removes a file"),
        RenameFile "%rename_file" "string -> string -> unit" Partial("renames a file"),
        Environment "%environment" "string -> string option" Partial("reads the environment"),
        Time "%time" "unit -> float" Partial("reads the clock"),
        Arguments "%arguments" "unit -> string array" Partial("reads the command line"),
        Exit "%exit" "int -> 'a" Partial("ends the program"),
        FloatOfInt "%floatofint" "int -> float" Total,
        IntOfFloat "%intoffloat" "float -> int" Total,
        FloatAdd "%addfloat" "float -> float -> float" Total,
        FloatSub "%subfloat" "float -> float -> float" Total,
        FloatMul "%mulfloat" "float -> float -> float" Total,
        FloatDiv "%divfloat" "float -> float -> float" Total,
        FloatRem "%float_rem" "float -> float -> float" Total,
        FloatPower "%float_power" "float -> float -> float" Total,
        FloatAtan2 "%float_atan2" "float -> float -> float" Total,
        FloatHypot "%float_hypot" "float -> float -> float" Total,
        FloatCopysign "%float_copysign" "float -> float -> float" Total,
        FloatCompare "%float_compare" "float -> float -> int" Total,
        FloatFma "%float_fma" "float -> float -> float -> float" Total,
        FloatScale "%float_ldexp" "float -> int -> float" Total,
        FloatSplit "%float_frexp" "float -> float * int" Total,
        FloatNextAfter "%float_next_after" "float -> float -> float" Total,
        FloatRound "%float_round" "float -> float" Total,
        FloatTrunc "%float_trunc" "float -> float" Total,
        FloatCbrt "%float_cbrt" "float -> float" Total,
        FloatExp2 "%float_exp2" "float -> float" Total,
        FloatLog2 "%float_log2" "float -> float" Total,
        FloatAcosh "%float_acosh" "float -> float" Total,
        FloatAsinh "%float_asinh" "float -> float" Total,
        FloatAtanh "%float_atanh" "float -> float" Total,
        FloatNeg "%negfloat" "float -> float" Total,
        FloatAbs "%absfloat" "float -> float" Total,
        FloatCeil "%float_ceil" "float -> float" Total,
        FloatFloor "%float_floor" "float -> float" Total,
        FloatSqrt "%float_sqrt" "float -> float" Total,
        FloatExp "%float_exp" "float -> float" Total,
        FloatExpm1 "%float_expm1" "float -> float" Total,
        FloatLog "%float_log" "float -> float" Total,
        FloatLog10 "%float_log10" "float -> float" Total,
        FloatLog1p "%float_log1p" "float -> float" Total,
        FloatCos "%float_cos" "float -> float" Total,
        FloatSin "%float_sin" "float -> float" Total,
        FloatTan "%float_tan" "float -> float" Total,
        FloatAcos "%float_acos" "float -> float" Total,
        FloatAsin "%float_asin" "float -> float" Total,
        FloatAtan "%float_atan" "float -> float" Total,
        FloatCosh "%float_cosh" "float -> float" Total,
        FloatSinh "%float_sinh" "float -> float" Total,
        FloatTanh "%float_tanh" "float -> float" Total,
    }
}
