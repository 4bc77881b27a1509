let rec fill n i seed (a : int array) =
  if i < n then begin
    a.(i) <- seed;
    fill n (i + 1) ((seed * 1103515245 + 12345) land 0xFFFFFFF) a
  end

let rec insert x i (a : int array) =
  if i = 0 then a.(0) <- x
  else
    let y = a.(i - 1) in
    if y > x then begin
      a.(i) <- y;
      insert x (i - 1) a
    end
    else a.(i) <- x

let rec sort n i a =
  if i < n then begin
    insert a.(i) i a;
    sort n (i + 1) a
  end

let () =
  let n = 5_000 in
  let a = Array.make n 0 in
  fill n 0 1 a;
  sort n 1 a;
  Printf.printf "%d\n" a.(n / 2)
