(** Chains of equalities, with a hint for each step: [Chain.(a ==. b @? lemma x ==. c |> qed)]. *)

(** One step, which is an obligation. *)
let (( ==. ) @ total) (a : 'a) (b : {b : 'a | b === a}) : {r : 'a | r === b} = b

(** The value, with a call of the lemma that the step to it needs. *)
let (( @? ) @ total) (value : 'a) (hint : unit) : {r : 'a | r === value} = value

(** Ends a chain. What it has shown stays known. *)
let (qed @ total) (last : 'a) : unit = ()
