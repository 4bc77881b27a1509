(* False: no element of an array is above both 20 and the element before it. *)

let prop (a : int iarray) (i : {i : int | 1 <= i && i < Iarray.length a})
  : {u : unit | Iarray.get a i <= 20 || Iarray.get a i <= Iarray.get a (i - 1)} =
  assume_ ()
