(* A token bucket. It never holds more than a burst, nor less than nothing, whatever the clock says. *)

type time = {t : int | t >= 0}

type t = {
  burst : {n : int | n > 0};
  period : {n : int | n > 0};  (* The time that one token takes to come back. *)
  mutable tokens : {n : int | 0 <= n && n <= burst};
  mutable refilled_at : time;
}

let create (burst : {n : int | n > 0}) (period : {n : int | n > 0}) =
  { burst; period; tokens = burst; refilled_at = 0 }

let refill limiter (now : time) =
  if now > limiter.refilled_at then begin
    let elapsed = now - limiter.refilled_at in
    limiter.tokens <- limiter.tokens + min (elapsed / limiter.period) (limiter.burst - limiter.tokens);
    limiter.refilled_at <- now - elapsed mod limiter.period
  end
[@@raises nothing]

let admit limiter (now : time) (cost : {n : int | n >= 0}) : {ok : bool | ok ==> cost <= limiter.burst} =
  refill limiter now;
  if limiter.tokens >= cost then (limiter.tokens <- limiter.tokens - cost; true) else false
[@@raises nothing]

let () =
  let limiter = create 2 10 in
  let request (now : time) =
    Printf.printf "%2d: %s\n" now (if admit limiter now 1 then "served" else "refused")
  in
  List.iter request [0; 1; 2; 10; 11; 50; 50; 50]
