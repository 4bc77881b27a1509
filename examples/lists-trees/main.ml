open Lists_trees

let show title words = Printf.printf "%-10s %s\n" title (String.concat " " words)

let rec of_list (words : string list) : string Linked_list.t @ unique =
  match words with
  | [] -> Linked_list.empty ()
  | word :: rest -> Linked_list.insert 0 word (of_list rest)

let () =
  let list = of_list ["one"; "two"; "four"; "five"; "oops"] in
  show "List:" (Linked_list.to_list (borrow_ list));
  let list = Linked_list.remove 5 (Linked_list.insert 2 "three" list) in
  show "Edited:" (Linked_list.to_list (borrow_ list));
  let list = Linked_list.reverse list in
  show "Reversed:" (Linked_list.to_list (borrow_ list))

let rec balanced (low : int) (past : int) : int Tree.t @ unique =
  if low >= past then Tree.leaf ()
  else
    let middle = low + (past - low) / 2 in
    Tree.branch (balanced low middle) middle (balanced (middle + 1) past)

let () =
  let tree = balanced 1 11 in
  show "Tree:" (List.map string_of_int (Tree.to_list (borrow_ tree)));
  let tree = Tree.mirror tree in
  show "Mirrored:" (List.map string_of_int (Tree.to_list (borrow_ tree)))
