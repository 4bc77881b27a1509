(* Witnesses, instances, and the types that binders range over. *)

let rising (a : int iarray) : bool @ ghost =
  ghost_ (forall_ (i : int) (j : int) ->
    0 <= i && i <= j && j < Iarray.length a ==> Iarray.get a i <= Iarray.get a j)

let least (a : {a : int iarray | rising a && Iarray.length a > 0})
  : {m : int | forall_ (k : int) -> 0 <= k && k < Iarray.length a ==> m <= Iarray.get a k} =
  Iarray.get a 0

(* expect: refuted *)
let greatest (a : {a : int iarray | rising a && Iarray.length a > 0})
  : {m : int | forall_ (k : int) -> 0 <= k && k < Iarray.length a ==> Iarray.get a k <= m} =
  Iarray.get a 0

let neighbours (a : {a : int iarray | Iarray.length a = 4 &&
    (forall_ (k : int) -> 0 <= k && k < 3 ==> Iarray.get a k < Iarray.get a (k + 1))}) =
  prove_ (Iarray.get a 0 < Iarray.get a 3)

let between (n : {n : int | n > 5}) = prove_ (exists_ k -> 3 < k && k < n)

(* expect: refuted with n = 4 *)
let too_tight (n : {n : int | n > 3}) = prove_ (exists_ k -> 3 < k && k < n)

let even (n : {n : int | n mod 2 = 0}) = prove_ (exists_ (half : int) -> n = 2 * half)

let no_end () = prove_ (forall_ (n : Bigint.t) -> exists_ (m : Bigint.t) -> m > n)

(* expect: unproved *)
let one_for_all () = prove_ (exists_ (m : Bigint.t) -> forall_ (n : Bigint.t) -> m > n)

(* The body has its obligations, under its guard. *)
let guarded (n : int) = ghost_ (forall_ (d : int) -> d > 0 ==> n / d <= n || n < 0); ()

(* expect: refuted *)
let unguarded (n : int) = ghost_ (forall_ (d : int) -> n / d <= max_int); ()

(* A character is not just any integer. *)
let bytes () = prove_ (forall_ (c : char) -> Char.code c < 256)

(* expect: refuted|unproved *)
let all_small (n : int) =
  prove_ (forall_ (c : char) -> Char.code c < 256);
  prove_ (n < 256)

(* Code that differs only in what it ranges over is different code. *)
(* expect: unproved *)
let alike () =
  prove_ ((forall_ (x : unit) (y : unit) -> x === y) = (forall_ (x : string) (y : string) -> x === y))

type positive = {n : int | n > 0}
type box = Box of positive

let opened b = match b with Box n -> n
let[@opaque] fits (b : box) = true

let held (b : box) (_ : {u : unit | forall_ (b : box) -> fits b}) = prove_ (fits b)
let built (_ : {u : unit | forall_ (b : box) -> fits b}) = prove_ (fits (Box 3))

(* The head of an empty list is no value, so nothing follows from this true premise. *)
type void = Void of {n : int | false}

(* expect: refuted|unproved *)
let from_nothing (xs : void list) =
  prove_ (forall_ (v : void) -> match v with Void _ -> false);
  prove_ (match xs with [] -> false | v :: _ -> v === v)

let rec all_positive xs = match xs with [] -> true | x :: rest -> x > 0 && all_positive rest

let deep (xs : positive list) (_ : {u : unit | forall_ (l : positive list) -> all_positive l}) =
  prove_ (all_positive xs)

(* expect: refuted|unproved *)
let shallow (xs : int list) (_ : {u : unit | forall_ (l : positive list) -> all_positive l}) =
  prove_ (all_positive xs)

(* With no range, one failing value refutes. *)
let rec occurs (v : int) xs = match xs with [] -> 0 | x :: rest -> (if x = v then 1 else 0) + occurs v rest

let swap xs : {r : int list | forall_ v -> occurs v r = occurs v xs} =
  match xs with a :: b :: rest -> b :: a :: rest | _ -> xs

(* expect: refuted with xs = [0; 0] *)
let lossy xs : {r : int list | forall_ v -> occurs v r = occurs v xs} =
  match swap xs with a :: _ :: rest -> a :: rest | _ -> xs

(* expect: refuted *)
let far () = prove_ (forall_ (n : int) -> n - 7 <> 123456)

(* No run vouches for such a premise. This one is false of every input. *)
let[@opaque] spike (n : int) = n <> 987654

(* expect: unproved *)
let unvouched (_ : {u : unit | forall_ (n : int) -> spike n}) = prove_ (false)

(* expect: unproved *)
let denied () = prove_ (not (forall_ (n : int) -> spike n))

type square_free = {n : int | forall_ d -> 2 <= d && d <= n ==> n / d mod d <> 0 || n mod d <> 0}

(* status: tested *)
let tested (n : int) : square_free = assume_ n

(* expect: R0305 *)
let endless (n : int) : {n : int | forall_ (k : int) -> k < n ==> spike k} = assume_ n

(* expect: R0330 *)
let running (n : int) = if forall_ (k : int) -> 0 <= k && k < n ==> k < 9 then 1 else 0

(* expect: R0331 *)
let over_functions () = prove_ (forall_ (f : int -> int) -> true)

(* expect: R0331 *)
let over_cells () = prove_ (forall_ (r : int ref) -> true)
