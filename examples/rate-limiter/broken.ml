(* The token bucket, with two slips that tests seldom find. *)

type time = {t : int | t >= 0}

type t = {
  burst : {n : int | n > 0};
  period : {n : int | n > 0};  (* The time that one token takes to come back. *)
  mutable tokens : {n : int | 0 <= n && n <= burst};
  mutable refilled_at : time;
}

(* expect: refuted *)
(* The sum is capped too late: after a long wait it has already wrapped. *)
let refill limiter (now : time) =
  if now > limiter.refilled_at then begin
    let elapsed = now - limiter.refilled_at in
    limiter.tokens <- min limiter.burst (limiter.tokens + elapsed / limiter.period);
    limiter.refilled_at <- now - elapsed mod limiter.period
  end

(* expect: refuted *)
(* The user's own limiter may be the shared one. *)
let admit_by_both own shared =
  let ok = own.tokens > 0 && shared.tokens > 0 in
  if ok then begin
    own.tokens <- own.tokens - 1;
    shared.tokens <- shared.tokens - 1
  end;
  ok
