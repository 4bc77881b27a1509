datatype List<T> = Nil | Cons(head: T, tail: List<T>)
datatype Expression = Number(int) | Plus(Expression, Expression) | Minus(Expression, Expression)
datatype Instruction = Push(int) | Add | Subtract

function Value(e: Expression): int
{
  match e
  case Number(n) => n
  case Plus(a, b) => Value(a) + Value(b)
  case Minus(a, b) => Value(a) - Value(b)
}

function Step(i: Instruction, s: List<int>): List<int>
{
  match i
  case Push(n) => Cons(n, s)
  case Add => if s.Cons? && s.tail.Cons? then Cons(s.tail.head + s.head, s.tail.tail) else s
  case Subtract => if s.Cons? && s.tail.Cons? then Cons(s.tail.head - s.head, s.tail.tail) else s
}

function Run(code: List<Instruction>, s: List<int>): List<int>
{ if code.Nil? then s else Run(code.tail, Step(code.head, s)) }

function Append(xs: List<Instruction>, ys: List<Instruction>): List<Instruction>
{ if xs.Nil? then ys else Cons(xs.head, Append(xs.tail, ys)) }

function Compile(e: Expression): List<Instruction>
{
  match e
  case Number(n) => Cons(Push(n), Nil)
  case Plus(a, b) => Append(Compile(a), Append(Compile(b), Cons(Add, Nil)))
  case Minus(a, b) => Append(Compile(a), Append(Compile(b), Cons(Subtract, Nil)))
}

lemma RunAppend(xs: List<Instruction>, ys: List<Instruction>, s: List<int>)
  ensures Run(Append(xs, ys), s) == Run(ys, Run(xs, s))
{}

lemma Correct(e: Expression, s: List<int>)
  ensures Run(Compile(e), s) == Cons(Value(e), s)
{
  match e
  case Number(_) =>
  case Plus(a, b) =>
    RunAppend(Compile(a), Append(Compile(b), Cons(Add, Nil)), s);
    RunAppend(Compile(b), Cons(Add, Nil), Cons(Value(a), s));
  case Minus(a, b) =>
    RunAppend(Compile(a), Append(Compile(b), Cons(Subtract, Nil)), s);
    RunAppend(Compile(b), Cons(Subtract, Nil), Cons(Value(a), s));
}
