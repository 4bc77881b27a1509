(* Strings and hash tables: write a text, cut it into words, and count them. *)

let text (length : int) : string =
  let buffer = Buffer.create 16 and seed = ref 1 in
  for _ = 1 to length do
    seed := (!seed * 1103515245 + 12345) land 0x3FFFFFFF;
    let n = (!seed lsr 20) land 7 in
    prove_ (0 <= n && n < 8);
    Buffer.add_char buffer "etaoi   ".[n]
  done;
  Buffer.contents buffer

let rec (word_end @ total) (s : string) (i : {i : int | 0 <= i && i <= String.length s}) :
    {r : int | i <= r && r <= String.length s && (r = String.length s || s.[r] = ' ')} =
  if i = String.length s || s.[i] = ' ' then i else word_end s (i + 1)
[@@decreases String.length s - i]

let rec count counts (s : string) (i : {i : int | 0 <= i}) : unit =
  if i < String.length s then begin
    let stop = word_end s i in
    if stop > i then begin
      let word = String.sub s i (stop - i) in
      match Hashtbl.find_opt counts word with
      | Some seen -> incr seen
      | None -> Hashtbl.add counts word (ref 1)
    end;
    count counts s (stop + 1)
  end

let () =
  let counts = Hashtbl.create 16 in
  count counts (text 1_200_000) 0;
  let most = Hashtbl.fold (fun _ seen most -> max !seen most) counts 0 in
  Printf.printf "%d %d\n" (Hashtbl.length counts) most
