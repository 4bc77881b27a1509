type 'a t = { front : 'a list; rear : 'a list }

let contents q = ghost_ (q.front @ List.rev q.rear)
let debt q = ghost_ (List.size q.rear)
let due q = ghost_ (if q.front = [] then List.size q.rear else 0Z)

let empty = { front = []; rear = [] }
let is_empty q = match q with { front = []; rear = [] } -> true | _ -> false
let enqueue q x = { q with rear = x :: q.rear }

let dequeue q =
  match q.front with
  | x :: front -> x, { q with front }
  | [] ->
    match List.rev q.rear with
    | x :: front -> x, { front; rear = [] }
    | [] -> unreachable_ ()
