(* What is left of ghost code is its real effects, in their order. *)

let say text value = print_string text; print_char ' '; value
let show n = print_int n; print_newline ()

type counted = { count : int; history : int list @@ ghost; mutable label : string }
type proof = { witness : int @@ ghost }
type tagged = Plain | Tagged of { tag : int; model : int list @@ ghost }

let step (seen : int list @ ghost) ~(hint : int @ ghost) n = n + 1
let model_of (c : counted) : int list @ ghost = ghost_ (c.count :: c.history)
let noisy_model c : int list @ ghost = say "model" [c.count]

let () =
  let c = { count = say "count" 1; history = say "history" []; label = say "label" "a" } in
  let copy = { c with history = model_of c } in
  copy.label <- "b";
  print_endline (c.label ^ copy.label);
  show (step (noisy_model c) ~hint:(say "hint" 2) (say "n" 3));
  let either = if say "which" true then ghost_ [] else say "never" [1] in
  let { count; history; _ } = { copy with history = either } in
  let p = { witness = say "witness" count } and boxed = { Ghost.ghost = history } in
  List.iter (fun { witness = _ } -> show (step boxed.ghost ~hint:p.witness count)) [p];
  match Tagged { tag = 7; model = history } with Tagged { tag; model } -> show (step model ~hint:0 tag) | Plain -> ()

(* Lemmas, called in the open or passed on. *)
let[@def] rec double (n : int) = if n <= 0 then 0 else 2 + double (n - 1)
let (even @ total) (n : {n : int | n = 1}) : {u : unit | double n = 2} = double_def n

let () =
  even (say "argument" (); 1);
  List.iter double_def [1; 2];
  let before = double 2 in
  prove_ (before = 4);
  show (double 3)

(* Only erased code says what these hold. *)
type point = { x : int; y : int }
type pixel = { x : string }

let is_left (p : point) = p.x < 0
let across p = let _ = ghost_ (is_left p) in p.x
let unused = ref []
let () = show (across { x = 4; y = 5 })

(* Tests that stay. *)
module Range = struct
  let limit = 10
  type small = {n : int | 0 <= n && n < limit}
end

let limit = 1000
let attempt test = print_endline (try test (); "passes" with Assert_failure (_, line, _) -> "fails at " ^ string_of_int line)
let between lo (hi : {hi : int | lo <= hi}) = hi - lo
let prime n : {n : int | n > 1 && forall_ (d : int) -> 1 < d && d < n ==> n mod d <> 0} = assume_ n
let smalls xs : (Range.small * string) list = assume_ xs

let () =
  attempt (fun () -> ignore (assume_ (limit / 100) : Range.small));
  attempt (fun () -> ignore (between (limit + 1) (assume_ (say "hi" 5))));
  attempt (fun () -> ignore (prime 13));
  attempt (fun () -> ignore (prime 15));
  attempt (fun () -> ignore (smalls [1, "a"; 9, "b"]));
  attempt (fun () -> ignore (smalls [1, "a"; -1, "b"]));
  attempt (fun () -> assert (limit < 0 ==> say "never" false))

(* The program's own names do not capture those that the translation needs. *)
module Own = struct
  let ref = 1 and ( ! ) = succ and ignore = 2 and v_1 = 100
  let not n = -n

  let both ?(first = true) () = say "left" first && say "right" true

  let () =
    let mutable sum = ref in
    let mutable steps @ ghost = 0 in
    for i = 1 to 3 do sum <- sum + !i; steps <- ghost_ (steps + 1) done;
    both ~first:false ();
    assert (sum > ignore);
    show (say "a" v_1 - say "b" (not sum))
end

(* A structure inherits from its signature. *)
module Stack : sig
  type item = Number of int | Name of string
  exception Empty
  type t
  val empty : t @@ total
  val push : item -> t -> t @@ total
  let single item = push item empty
  val top : t -> item
end = struct
  type t = item list
  let empty = []
  let push item stack = item :: stack
  let top stack = match stack with [] -> raise Empty | item :: _ -> item
end

let () =
  (match Stack.(top (single (Number 8))) with Number n -> show n | Name _ -> ());
  (match [: 1; 2 :] with [: a; b :] -> show (a lsl b) | _ -> ());
  (try show (1 lsl say "count" 64) with Invalid_argument _ -> print_endline "too far");
  print_endline Bigint.(to_string (List.size [1; 2] * 9_000_000_000_000_000_000Z))
