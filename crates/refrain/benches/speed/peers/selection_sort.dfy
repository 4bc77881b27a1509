datatype List = Nil | Cons(head: int, tail: List)
datatype Choice = Choice(least: int, others: List)

function Size(xs: List): nat
{ if xs.Nil? then 0 else 1 + Size(xs.tail) }

function Count(v: int, xs: List): int
{ if xs.Nil? then 0 else (if xs.head == v then 1 else 0) + Count(v, xs.tail) }

predicate AtLeast(low: int, xs: List)
{ xs.Cons? ==> low <= xs.head && AtLeast(low, xs.tail) }

predicate Sorted(xs: List)
{ xs.Cons? ==> AtLeast(xs.head, xs.tail) && Sorted(xs.tail) }

function method Select(x: int, xs: List): (r: Choice)
  ensures r.least <= x && AtLeast(r.least, r.others) && Size(r.others) == Size(xs)
  ensures forall v :: (if r.least == v then 1 else 0) + Count(v, r.others) == (if x == v then 1 else 0) + Count(v, xs)
  ensures forall low :: low <= x && AtLeast(low, xs) ==> low <= r.least && AtLeast(low, r.others)
  decreases xs
{
  match xs
  case Nil => Choice(x, Nil)
  case Cons(y, rest) =>
    var r := Select(if x <= y then x else y, rest);
    Choice(r.least, Cons(if x <= y then y else x, r.others))
}

function method Sort(xs: List): (result: List)
  ensures Sorted(result)
  ensures forall v :: Count(v, result) == Count(v, xs)
  ensures forall low :: AtLeast(low, xs) ==> AtLeast(low, result)
  decreases Size(xs)
{
  match xs
  case Nil => Nil
  case Cons(x, rest) =>
    var r := Select(x, rest);
    Cons(r.least, Sort(r.others))
}
