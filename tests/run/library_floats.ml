(* Floats at their edges, and the small modules. *)

let edges = [0.0; -0.0; 0.5; -2.5; 3.0; 1e-310; max_float; infinity; neg_infinity; nan]
let show x = if Float.is_nan x then print_string "nan " else Printf.printf "%h " x

let class_name x =
  match classify_float x with
  | FP_normal -> "normal" | FP_subnormal -> "subnormal" | FP_zero -> "zero" | FP_infinite -> "infinite" | FP_nan -> "nan"

let () =
  edges |> List.iter (fun x ->
      let fraction, whole = modf x and mantissa, exponent = frexp x in
      List.iter show Float.[round x; trunc x; succ x; pred x; fraction; whole; ldexp mantissa exponent; fma x 2.0 1.0];
      Printf.printf "%s %b %b\n" (class_name x) (Float.is_integer x) (Float.is_finite x));
  edges |> List.iter (fun x ->
      List.iter (fun y -> List.iter show Float.[min x y; max x y; min_num x y; max_num x y]; print_int (Float.compare x y))
        [0.0; -0.0; nan];
      print_newline ())

let () =
  let evens, odds = List.partition_map (fun n -> if n mod 2 = 0 then Either.left n else Either.right (-n)) [1; 2; 3; 4] in
  List.iter (Printf.printf "%d ") (evens @ odds);
  List.iter (Printf.printf "%d ")
    [Either.compare ~left:compare ~right:compare (Left 2) (Right 1); Bool.compare true false; Bool.to_int true;
     Result.compare ~ok:compare ~error:compare (Error 1) (Ok 2); Result.get_ok (Result.join (Ok (Ok 5)));
     String.compare "ab" "abc"; String.compare "b" "abc"; String.compare "\255" "a"; String.compare "" ""];
  try Result.get_error (Ok 1) with Invalid_argument why -> print_endline why
