(* A queue of two lists, in amortised constant time. Each push saves the step that will move its item to the front. *)

type 'a lists = { front : 'a list @@ global; rear : 'a list @@ global; saved : Steps.token @@ ghost }
type 'a queue = {q : 'a lists | Steps.credits q.saved = List.size q.rear}
type 'a popped = { item : 'a option @@ global; rest : 'a queue }

let items (q : 'a lists @ local immutable) = ghost_ (q.front @ List.rev q.rear)

let empty () : {q : 'a queue | items q === []} @ unique = { front = []; rear = []; saved = Steps.empty () }
[@@cost 1Z]

let push (x : 'a) (q : 'a queue @ unique) : {r : 'a queue | items r === items q @ [x]} @ unique =
  { q with rear = x :: q.rear; saved = Steps.merge q.saved (Steps.save 1Z) }
[@@cost 4Z]

let pop (q : 'a queue @ unique)
    : {r : 'a popped | match r.item with
         | Some x -> items q === x :: items r.rest
         | None -> items q === [] && items r.rest === []} @ unique =
  match q.front with
  | x :: front -> { item = Some x; rest = { q with front } }
  | [] ->
    Steps.spend q.saved;
    match List.rev q.rear with
    | x :: front -> { item = Some x; rest = { front; rear = []; saved = Steps.empty () } }
    | [] -> { item = None; rest = empty () }
[@@cost 5Z]

let () =
  let first = pop (push 2 (push 1 (empty ()))) in
  let second = pop (push 3 first.rest) in
  let third = pop second.rest in
  List.iter (Option.iter print_int) [first.item; second.item; third.item];
  print_newline ()
