let captured (xs : int list) : {r : int | r = 3} =
  let marks = [| 3; 7 |] in
  List.iter (fun _ -> marks.(1) <- 9) xs;
  marks.(0)

let aliased () : {r : string | r = "a"} =
  let text = Buffer.create 1 in
  Printf.bprintf text "a";
  Buffer.contents text

let counted () : {r : int | r = 6} =
  let total = ref 0 in
  List.iter (fun x -> total := !total + x) [1; 2; 3];
  !total

let (in_total_code @ total) () : int =
  let marks = Array.make 2 0 in
  let first () = marks.(0) in
  first ()

let in_an_invariant () =
  let text = Buffer.create 1 in
  for[@invariant Buffer.length text = i] i = 0 to 3 do
    Printf.bprintf text "a"
  done

let forgotten_by_a_loop () : {r : int | r = 2} =
  let marks = Array.make 4 0 in
  for i = 0 to 3 do marks.(i) <- i done;
  marks.(2)
