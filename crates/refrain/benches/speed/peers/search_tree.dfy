datatype Tree = Leaf | Node(Tree, int, Tree)

predicate Mem(x: int, t: Tree)
{
  match t
  case Leaf => false
  case Node(l, k, r) => x == k || Mem(x, l) || Mem(x, r)
}

predicate Ordered(t: Tree)
{
  match t
  case Leaf => true
  case Node(l, k, r) =>
    Ordered(l) && Ordered(r) && (forall x :: Mem(x, l) ==> x < k) && (forall x :: Mem(x, r) ==> k < x)
}

function method Insert(x: int, t: Tree): (result: Tree)
  requires Ordered(t)
  ensures Ordered(result)
  ensures forall y :: Mem(y, result) <==> y == x || Mem(y, t)
{
  match t
  case Leaf => Node(Leaf, x, Leaf)
  case Node(l, k, r) => if x < k then Node(Insert(x, l), k, r) else if k < x then Node(l, k, Insert(x, r)) else t
}

function method Lookup(x: int, t: Tree): (found: bool)
  requires Ordered(t)
  ensures found <==> Mem(x, t)
{
  match t
  case Leaf => false
  case Node(l, k, r) => if x < k then Lookup(x, l) else if k < x then Lookup(x, r) else true
}
