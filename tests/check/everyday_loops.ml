(* Loops with no invariant, each with a twin that is off by a little. *)

(* Bounds between counters and lengths. *)

let search (a : int array) (x : int) : int option =
  let lo = ref 0 and hi = ref (Array.length a - 1) in
  let found = ref None in
  while !found = None && !lo <= !hi do
    let mid = (!lo + !hi) / 2 in
    if a.(mid) = x then found := Some mid
    else if a.(mid) < x then lo := mid + 1
    else hi := mid - 1
  done;
  !found
[@@raises nothing]

(* expect: R0405 *)
let search_off (a : int array) (x : int) : int option =
  let lo = ref 0 and hi = ref (Array.length a ) in
  let found = ref None in
  while !found = None && !lo <= !hi do
    let mid = (!lo + !hi) / 2 in
    if a.(mid) = x then found := Some mid
    else if a.(mid) < x then lo := mid + 1
    else hi := mid - 1
  done;
  !found
[@@raises nothing]

let lower_bound (a : int array) (x : int) : int =
  let rec go lo hi =
    if lo >= hi then lo
    else
      let mid = lo + ((hi - lo) / 2) in
      if a.(mid) < x then go (mid + 1) hi else go lo mid
  in
  go 0 (Array.length a)
[@@raises nothing]

(* expect: R0405 *)
let lower_bound_off (a : int array) (x : int) : int =
  let rec go lo hi =
    if lo > hi then lo
    else
      let mid = lo + ((hi - lo) / 2) in
      if a.(mid) < x then go (mid + 1) hi else go lo mid
  in
  go 0 (Array.length a)
[@@raises nothing]

let insertion_sort (a : int array) : unit =
  for i = 1 to Array.length a - 1 do
    let key = a.(i) in
    let j = ref (i - 1) in
    while !j >= 0 && a.(!j) > key do
      a.(!j + 1) <- a.(!j);
      decr j
    done;
    a.(!j + 1) <- key
  done
[@@raises nothing]

(* expect: R0405 *)
let insertion_sort_off (a : int array) : unit =
  for i = 1 to Array.length a - 1 do
    let key = a.(i) in
    let j = ref (i - 1) in
    while !j >= -1 && a.(!j) > key do
      a.(!j + 1) <- a.(!j);
      decr j
    done;
    a.(!j + 1) <- key
  done
[@@raises nothing]

let dutch_flag (a : int array) (pivot : int) : unit =
  let lo = ref 0 and mid = ref 0 and hi = ref (Array.length a - 1) in
  while !mid <= !hi do
    let x = a.(!mid) in
    if x < pivot then (a.(!mid) <- a.(!lo); a.(!lo) <- x; incr lo; incr mid)
    else if x > pivot then (a.(!mid) <- a.(!hi); a.(!hi) <- x; decr hi)
    else incr mid
  done
[@@raises nothing]

(* expect: R0405 *)
let dutch_flag_off (a : int array) (pivot : int) : unit =
  let lo = ref 0 and mid = ref 0 and hi = ref (Array.length a ) in
  while !mid <= !hi do
    let x = a.(!mid) in
    if x < pivot then (a.(!mid) <- a.(!lo); a.(!lo) <- x; incr lo; incr mid)
    else if x > pivot then (a.(!mid) <- a.(!hi); a.(!hi) <- x; decr hi)
    else incr mid
  done
[@@raises nothing]

let trim (s : string) : string =
  let n = String.length s in
  let i = ref 0 and j = ref (n - 1) in
  while !i < n && s.[!i] = ' ' do incr i done;
  while !j >= !i && s.[!j] = ' ' do decr j done;
  String.sub s !i (!j - !i + 1)
[@@raises nothing]

(* expect: R0405 *)
let trim_off (s : string) : string =
  let n = String.length s in
  let i = ref 0 and j = ref (n - 1) in
  while !i < n && s.[!i] = ' ' do incr i done;
  while !j >= !i && s.[!j] = ' ' do decr j done;
  String.sub s !i (!j - !i + 2)
[@@raises nothing]

let find (pattern : string) (text : string) : int option =
  let m = String.length pattern and n = String.length text in
  let rec from i =
    if i > n - m  then None
    else begin
      let j = ref 0 in
      while !j < m && text.[i + !j] = pattern.[!j] do incr j done;
      if !j = m then Some i else from (i + 1)
    end
  in
  from 0
[@@raises nothing]

(* expect: R0405 *)
let find_off (pattern : string) (text : string) : int option =
  let m = String.length pattern and n = String.length text in
  let rec from i =
    if i > n - m + 1 then None
    else begin
      let j = ref 0 in
      while !j < m && text.[i + !j] = pattern.[!j] do incr j done;
      if !j = m then Some i else from (i + 1)
    end
  in
  from 0
[@@raises nothing]

let heapsort (a : int array) : unit =
  let swap i j = let t = a.(i) in a.(i) <- a.(j); a.(j) <- t in
  let rec sift i size =
    let left = (2 * i) + 1 and right = (2 * i) + 2 in
    let largest = if left < size && a.(left) > a.(i) then left else i in
    let largest = if right < size && a.(right) > a.(largest) then right else largest in
    if largest <> i then (swap i largest; sift largest size)
  in
  let n = Array.length a in
  for i = (n / 2) - 1 downto 0 do sift i n done;
  for last = n - 1 downto 1 do swap 0 last; sift 0 last done
[@@raises nothing]

(* expect: R0405 *)
let heapsort_off (a : int array) : unit =
  let swap i j = let t = a.(i) in a.(i) <- a.(j); a.(j) <- t in
  let rec sift i size =
    let left = (2 * i) + 1 and right = (2 * i) + 2 in
    let largest = if left < size && a.(left) > a.(i) then left else i in
    let largest = if right <= size && a.(right) > a.(largest) then right else largest in
    if largest <> i then (swap i largest; sift largest size)
  in
  let n = Array.length a in
  for i = (n / 2) - 1 downto 0 do sift i n done;
  for last = n - 1 downto 1 do swap 0 last; sift 0 last done
[@@raises nothing]

let probe (table : {t : int array | Array.length t > 0}) (key : int) : bool =
  let n = Array.length table in
  let slot = ref ((key land max_int) mod n) and tries = ref 0 in
  while !tries < n && table.(!slot) <> key do
    slot := (!slot + 1) mod n;
    incr tries
  done;
  !tries < n
[@@raises nothing]

(* expect: R0405 *)
let probe_off (table : {t : int array | Array.length t > 0}) (key : int) : bool =
  let n = Array.length table in
  let slot = ref ((abs key) mod n) and tries = ref 0 in
  while !tries < n && table.(!slot) <> key do
    slot := (!slot + 1) mod n;
    incr tries
  done;
  !tries < n
[@@raises nothing]

let grid (rows : {r : int | 0 <= r && r <= 1000}) (cols : {c : int | 0 <= c && c <= 1000}) : int array =
  let cells = Array.make (rows * cols) 0 in
  for i = 0 to rows - 1 do
    for j = 0 to cols - 1 do
      cells.((i * cols) + j) <- i + j
    done
  done;
  cells
[@@raises nothing]

(* expect: R0405 *)
let grid_off (rows : {r : int | 0 <= r && r <= 1000}) (cols : {c : int | 0 <= c && c <= 1000}) : int array =
  let cells = Array.make (rows * cols) 0 in
  for i = 0 to rows - 1 do
    for j = 0 to cols do
      cells.((i * cols) + j) <- i + j
    done
  done;
  cells
[@@raises nothing]

(* Equations, paces and steps. *)

let merge_for (a : int array) (b : int array) : int array =
  let n = Array.length a and m = Array.length b in
  let out = Array.append a b in
  let i = ref 0 and j = ref 0 in
  for k = 0 to n + m - 1 do
    if !j >= m || (!i < n && a.(!i) <= b.(!j)) then (out.(k) <- a.(!i); incr i)
    else (out.(k) <- b.(!j); incr j)
  done;
  out
[@@raises nothing]

(* expect: R0405 *)
let merge_for_off (a : int array) (b : int array) : int array =
  let n = Array.length a and m = Array.length b in
  let out = Array.append a b in
  let i = ref 0 and j = ref 0 in
  for k = 0 to n + m - 1 do
    if !j > m || (!i < n && a.(!i) <= b.(!j)) then (out.(k) <- a.(!i); incr i)
    else (out.(k) <- b.(!j); incr j)
  done;
  out
[@@raises nothing]

let merge_sort (a : int array) : unit =
  let tmp = Array.copy a in
  let merge lo mid hi =
    let i = ref lo and j = ref mid in
    for k = lo to hi - 1 do
      if !i < mid && (!j >= hi || a.(!i) <= a.(!j)) then (tmp.(k) <- a.(!i); incr i)
      else (tmp.(k) <- a.(!j); incr j)
    done;
    Array.blit tmp lo a lo (hi - lo)
  in
  let rec sort lo hi =
    if hi - lo > 1 then begin
      let mid = (lo + hi) / 2 in
      sort lo mid; sort mid hi; merge lo mid hi
    end
  in
  sort 0 (Array.length a)
[@@raises nothing]

(* expect: R0405 *)
let merge_sort_off (a : int array) : unit =
  let tmp = Array.copy a in
  let merge lo mid hi =
    let i = ref lo and j = ref mid in
    for k = lo to hi - 1 do
      if !i < mid && (!j > hi || a.(!i) <= a.(!j)) then (tmp.(k) <- a.(!i); incr i)
      else (tmp.(k) <- a.(!j); incr j)
    done;
    Array.blit tmp lo a lo (hi - lo)
  in
  let rec sort lo hi =
    if hi - lo > 1 then begin
      let mid = (lo + hi) / 2 in
      sort lo mid; sort mid hi; merge lo mid hi
    end
  in
  sort 0 (Array.length a)
[@@raises nothing]

let base64_size (s : {s : string | String.length s < 1_000_000 && String.length s mod 3 = 0}) : string =
  let n = String.length s in
  let out = Bytes.create (n / 3 * 4) and i = ref 0 and k = ref 0 in
  while !i < n do
    Bytes.set out !k s.[!i];
    Bytes.set out (!k + 1) s.[!i + 1];
    Bytes.set out (!k + 2) s.[!i + 2];
    Bytes.set out (!k + 3) '=';
    i := !i + 3;
    k := !k + 4
  done;
  Bytes.to_string out
[@@raises nothing]

(* expect: R0405 *)
let base64_size_off (s : {s : string | String.length s < 1_000_000 && String.length s mod 3 = 0}) : string =
  let n = String.length s in
  let out = Bytes.create (n / 3 * 3) and i = ref 0 and k = ref 0 in
  while !i < n do
    Bytes.set out !k s.[!i];
    Bytes.set out (!k + 1) s.[!i + 1];
    Bytes.set out (!k + 2) s.[!i + 2];
    Bytes.set out (!k + 3) '=';
    i := !i + 3;
    k := !k + 4
  done;
  Bytes.to_string out
[@@raises nothing]

let escape (s : {s : string | String.length s < 1_000_000}) : string =
  let out = Bytes.create (2 * String.length s) and k = ref 0 in
  for i = 0 to String.length s - 1 do
    if s.[i] = '"' then (Bytes.set out !k '\\'; incr k);
    Bytes.set out !k s.[i];
    incr k
  done;
  Bytes.sub_string out 0 !k
[@@raises nothing]

(* expect: R0405 *)
let escape_off (s : {s : string | String.length s < 1_000_000}) : string =
  let out = Bytes.create (String.length s + 1) and k = ref 0 in
  for i = 0 to String.length s - 1 do
    if s.[i] = '"' then (Bytes.set out !k '\\'; incr k);
    Bytes.set out !k s.[i];
    incr k
  done;
  Bytes.sub_string out 0 !k
[@@raises nothing]

let sum_pairs (s : {s : string | String.length s mod 2 = 0}) : int =
  let i = ref 0 and total = ref 0 in
  while !i < String.length s do
    total := !total + (256 * Char.code s.[!i]) + Char.code s.[!i + 1];
    i := !i + 2
  done;
  !total
[@@raises nothing]

(* expect: R0405 *)
let sum_pairs_off (s : {s : string | String.length s mod 1 = 0}) : int =
  let i = ref 0 and total = ref 0 in
  while !i < String.length s do
    total := !total + (256 * Char.code s.[!i]) + Char.code s.[!i + 1];
    i := !i + 2
  done;
  !total
[@@raises nothing]

(* A bound that depends on a flag, and a square that must not wrap. *)

let bubble_sort (a : int array) : unit =
  let n = ref (Array.length a) and swapped = ref true in
  while !swapped do
    swapped := false;
    for i = 1 to !n - 1 do
      if a.(i - 1) > a.(i) then begin
        let t = a.(i) in
        a.(i) <- a.(i - 1);
        a.(i - 1) <- t;
        swapped := true
      end
    done;
    decr n
  done
[@@raises nothing]

(* expect: R0405 *)
let bubble_sort_off (a : int array) : unit =
  let n = ref (Array.length a) and swapped = ref true in
  while !swapped do
    swapped := false;
    for i = 0 to !n - 1 do
      if a.(i - 1) > a.(i) then begin
        let t = a.(i) in
        a.(i) <- a.(i - 1);
        a.(i - 1) <- t;
        swapped := true
      end
    done;
    decr n
  done
[@@raises nothing]

let sieve (n : {n : int | 1 <= n && n < 1_000_000_000}) : bool array =
  let prime = Array.make (n + 1) true in
  prime.(0) <- false;
  prime.(1) <- false;
  let i = ref 2 in
  while !i * !i <= n do
    if prime.(!i) then begin
      let j = ref (!i * !i) in
      while !j <= n do
        prime.(!j) <- false;
        j := !j + !i
      done
    end;
    incr i
  done;
  prime
[@@raises nothing]

(* expect: R0405 *)
let sieve_off (n : {n : int | 1 <= n && n < 1_000_000_000}) : bool array =
  let prime = Array.make (n) true in
  prime.(0) <- false;
  prime.(1) <- false;
  let i = ref 2 in
  while !i * !i <= n do
    if prime.(!i) then begin
      let j = ref (!i * !i) in
      while !j <= n do
        prime.(!j) <- false;
        j := !j + !i
      done
    end;
    incr i
  done;
  prime
[@@raises nothing]

(* Elements, rows, and cells that a closure assigns. *)

let quicksort (a : int array) : unit =
  let swap i j =
    let t = a.(i) in
    a.(i) <- a.(j);
    a.(j) <- t
  in
  let partition lo hi =
    let pivot = a.(hi) and store = ref lo in
    for j = lo to hi - 1 do
      if a.(j) < pivot then begin
        swap !store j;
        incr store
      end
    done;
    swap !store hi;
    !store
  in
  let rec sort lo hi =
    if lo < hi then begin
      let p = partition lo hi in
      sort lo (p - 1);
      sort (p + 1) hi
    end
  in
  sort 0 (Array.length a - 1)
[@@raises nothing]

(* expect: R0405 *)
let quicksort_off (a : int array) : unit =
  let swap i j =
    let t = a.(i) in
    a.(i) <- a.(j);
    a.(j) <- t
  in
  let partition lo hi =
    let pivot = a.(hi) and store = ref lo in
    for j = lo to hi - 1 do
      if a.(j) < pivot then begin
        swap !store j;
        incr store
      end
    done;
    swap !store hi;
    !store
  in
  let rec sort lo hi =
    if lo < hi then begin
      let p = partition lo hi in
      sort lo (p - 1);
      sort (p + 1) hi
    end
  in
  sort 0 (Array.length a )
[@@raises nothing]

let components (n : {n : int | 0 < n && n < 1000}) (edges : ({u : int | 0 <= u && u < n} * {v : int | 0 <= v && v < n}) list) : int =
  let parent = Array.init n (fun i -> i) in
  let rec root i = if parent.(i) = i then i else root parent.(i) in
  List.iter (fun (u, v) -> parent.(root u) <- root v) edges;
  root 0
[@@raises nothing]

(* expect: R0405 *)
let components_off (n : {n : int | 0 < n && n < 1000}) (edges : ({u : int | 0 <= u && u <= n} * {v : int | 0 <= v && v < n}) list) : int =
  let parent = Array.init n (fun i -> i) in
  let rec root i = if parent.(i) = i then i else root parent.(i) in
  List.iter (fun (u, v) -> parent.(root u) <- root v) edges;
  root 0
[@@raises nothing]

let longest (words : {a : string array | Array.length a > 0}) : string =
  let best = ref 0 in
  let consider i = if String.length words.(i) > String.length words.(!best) then best := i in
  for i = 1 to Array.length words - 1 do consider i done;
  words.(!best)
[@@raises nothing]

(* expect: R0405 *)
let longest_off (words : {a : string array | Array.length a > 0}) : string =
  let best = ref 0 in
  let consider i = if String.length words.(i) > String.length words.(!best) then best := i + 1 in
  for i = 1 to Array.length words - 1 do consider i done;
  words.(!best)
[@@raises nothing]

let pascal (n : {n : int | 0 <= n && n < 60}) : int =
  let t = Array.init (n + 1) (fun _ -> Array.make (n + 1) 0) in
  for i = 0 to n do
    t.(i).(0) <- 1;
    for j = 1 to i do t.(i).(j) <- t.(i - 1).(j - 1) + t.(i - 1).(j) done
  done;
  t.(n).(n / 2)
[@@raises nothing]

(* expect: R0405 *)
let pascal_off (n : {n : int | 0 <= n && n < 60}) : int =
  let t = Array.init (n + 1) (fun _ -> Array.make (n) 0) in
  for i = 0 to n do
    t.(i).(0) <- 1;
    for j = 1 to i do t.(i).(j) <- t.(i - 1).(j - 1) + t.(i - 1).(j) done
  done;
  t.(n).(n / 2)
[@@raises nothing]

let lcs (s : {s : string | String.length s < 10_000}) (t : {t : string | String.length t < 10_000}) : string =
  let n = String.length s and m = String.length t in
  let best = Array.make_matrix (n + 1) (m + 1) 0 in
  for i = n - 1 downto 0 do
    for j = m - 1 downto 0 do
      best.(i).(j) <-
        (if s.[i] = t.[j] then 1 + best.(i + 1).(j + 1) else max best.(i + 1).(j) best.(i).(j + 1))
    done
  done;
  let out = Buffer.create 16 and i = ref 0 and j = ref 0 in
  while !i < n && !j < m do
    if s.[!i] = t.[!j] then (Buffer.add_char out s.[!i]; incr i; incr j)
    else if best.(!i + 1).(!j) >= best.(!i).(!j + 1) then incr i
    else incr j
  done;
  Buffer.contents out
[@@raises nothing]

(* expect: R0405 *)
let lcs_off (s : {s : string | String.length s < 10_000}) (t : {t : string | String.length t < 10_000}) : string =
  let n = String.length s and m = String.length t in
  let best = Array.make_matrix (n + 1) (m + 1) 0 in
  for i = n - 1 downto 0 do
    for j = m - 1 downto 0 do
      best.(i).(j) <-
        (if s.[i] = t.[j] then 1 + best.(i + 1).(j + 1) else max best.(i + 1).(j) best.(i).(j + 1))
    done
  done;
  let out = Buffer.create 16 and i = ref 0 and j = ref 0 in
  while !i < n && !j <= m do
    if s.[!i] = t.[!j] then (Buffer.add_char out s.[!i]; incr i; incr j)
    else if best.(!i + 1).(!j) >= best.(!i).(!j + 1) then incr i
    else incr j
  done;
  Buffer.contents out
[@@raises nothing]

let edit_distance_swapping (s : string) (t : {t : string | String.length t < 100_000}) : int =
  let m = String.length t in
  let previous = ref (Array.init (m + 1) Fun.id) and current = ref (Array.make (m + 1) 0) in
  for i = 1 to String.length s do
    !current.(0) <- i;
    for j = 1 to m do
      let cost = if s.[i - 1] = t.[j - 1] then 0 else 1 in
      !current.(j) <- min (min (!previous.(j) + 1) (!current.(j - 1) + 1)) (!previous.(j - 1) + cost)
    done;
    let row = !previous in
    previous := !current;
    current := row
  done;
  !previous.(m)
[@@raises nothing]

(* expect: R0405 *)
let edit_distance_swapping_off (s : string) (t : {t : string | String.length t < 100_000}) : int =
  let m = String.length t in
  let previous = ref (Array.init (m + 1) Fun.id) and current = ref (Array.make (m) 0) in
  for i = 1 to String.length s do
    !current.(0) <- i;
    for j = 1 to m do
      let cost = if s.[i - 1] = t.[j - 1] then 0 else 1 in
      !current.(j) <- min (min (!previous.(j) + 1) (!current.(j - 1) + 1)) (!previous.(j - 1) + cost)
    done;
    let row = !previous in
    previous := !current;
    current := row
  done;
  !previous.(m)
[@@raises nothing]

(* A guess that is true of every small run is still not believed. *)

(* expect: rejected *)
let wraps (a : {a : int array | Array.length a > 0}) (turns : int) : int =
  let i = ref 0 and k = ref 0 in
  while !i < turns do incr i; k := !k + 2 done;
  if !k < 0 then a.(-1) else a.(0)
[@@raises nothing]

(* expect: rejected *)
let one_bad_element (a : {a : int array | Array.length a > 0}) (key : int) : int =
  let indexes = Array.make 2 0 in
  let mark () = if key * 7 = 864_197_523 then indexes.(1) <- Array.length a in
  mark ();
  a.(indexes.(1))
[@@raises nothing]

(* expect: rejected *)
let one_short_row (key : int) : int =
  let rows = Array.init 2 (fun _ -> Array.make 3 0) in
  let alias = rows in
  if key * 7 = 864_197_523 then alias.(1) <- [||];
  rows.(1).(2)
[@@raises nothing]

(* expect: rejected *)
let of_an_earlier_turn (n : {n : int | 0 < n && n < 100}) : unit =
  let kept = Array.make 1 [| 0 |] in
  for i = 0 to n do
    kept.(0).(i) <- 1;
    kept.(0) <- Array.make (i + 1) 0
  done
[@@raises nothing]
