datatype List = Nil | Cons(int, List)
datatype Runs = End | Run(count: int, item: int, later: Runs)

function {:fuel 2} Repeat(n: int, x: int, rest: List): List
{ if n <= 0 then rest else Cons(x, Repeat(n - 1, x, rest)) }

function Decode(runs: Runs): List
{
  match runs
  case End => Nil
  case Run(n, x, rest) => Repeat(n, x, Decode(rest))
}

predicate Compact(runs: Runs)
{
  match runs
  case End => true
  case Run(n, x, rest) => n > 0 && Compact(rest) && (rest.Run? ==> x != rest.item)
}

function method Encode(xs: List): (r: Runs)
  ensures Compact(r) && Decode(r) == xs
{
  match xs
  case Nil => End
  case Cons(x, rest) =>
    var runs := Encode(rest);
    if runs.Run? && runs.item == x then Run(runs.count + 1, x, runs.later) else Run(1, x, runs)
}
