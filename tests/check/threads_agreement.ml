module A = Ghost_agreement
module P = Ghost_pref

let agrees (x : int) : unit =
  let both = A.choose (A.create ()) x in
  let both = A.agree both.left both.right in
  prove_ (A.value both.right = x)

let learns (a : int A.copy @ unique ghost) (b : {b : int A.copy | A.subject b === A.subject a} @ unique ghost)
    : {u : unit | A.value a = A.value b} =
  ignore (A.agree a b)

(* expect: unproved *)
let learns_without_agreeing (a : int A.copy @ unique ghost)
    (b : {b : int A.copy | A.subject b === A.subject a} @ unique ghost) : {u : unit | A.value a = A.value b} =
  ()

(* expect: refuted *)
let mixes_two_choices () : {u : unit | false} =
  let one = A.choose (A.create ()) 1 and two = A.choose (A.create ()) 2 in
  ignore (A.agree one.left two.left)

(* expect: mode *)
let chooses_twice () : {u : unit | false} =
  let blank = A.create () in
  let one = A.choose blank 1 in
  let two = A.choose blank 2 in
  ignore (A.agree one.left two.left)

(* expect: mode *)
let chooses_again_in_ghost_code () : {u : unit | false} =
  let blank = A.create () in
  ghost_ (let one = A.choose blank 1 in let two = A.choose blank 2 in ignore (A.agree one.left two.left))

(* expect: mode *)
let chooses_twice_in_a_predicate (blank : A.blank @ unique ghost) =
  prove_ (let _ = A.agree (A.choose blank 1).left (A.choose blank 2).left in false)

(* expect: mode *)
let (makes_a_blank_in_a_lemma @ total) () = A.create ()

(* expect: mode *)
let takes_a_blank_out_of_a_choice () : {u : unit | false} =
  let blank = A.create () in
  let holder = A.choose (A.create ()) (borrow_ blank) in
  let one = A.choose blank 1 and two = A.choose (ghost_ (A.value (borrow_ holder.left))) 2 in
  ignore (A.agree one.left two.left)

let leaves_a_token_unique () : {n : int | n = 2} =
  let c = P.alloc 1 (P.empty ()) in
  let _ = A.choose (A.create ()) (borrow_ c.state) in
  let t = P.write c.value 2 c.state in
  P.read c.value (borrow_ t)

(* expect: mode *)
let reads_through_a_chosen_token () : {n : int | n = 1} =
  let c = P.alloc 1 (P.empty ()) in
  let both = A.choose (A.create ()) (borrow_ c.state) in
  let _ = P.write c.value 2 c.state in
  P.read c.value (ghost_ (A.value both.left))

(* expect: mode *)
let reads_a_chosen_slice (s : {s : int Borrow.Slice.t | Borrow.Slice.current s = [1]} @ local unique) : int =
  let both = A.choose (A.create ()) (borrow_ s) in
  let _ = Borrow.Slice.set s 0 2 in
  Borrow.Slice.get (ghost_ (A.value both.left)) 0

(* expect: type *)
let chooses_a_mutable_value () = A.choose (A.create ()) (ref 0)
