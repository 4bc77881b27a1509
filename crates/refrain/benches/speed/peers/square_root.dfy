method ByOddNumbers(n: nat) returns (root: nat)
  ensures root * root <= n < (root + 1) * (root + 1)
{
  root := 0;
  var next := 1;
  while next <= n
    invariant root * root <= n && next == (root + 1) * (root + 1)
    decreases n - root
  {
    root := root + 1;
    next := next + 2 * root + 1;
  }
}

method ByBisection(n: nat) returns (low: nat)
  ensures low * low <= n < (low + 1) * (low + 1)
{
  low := 0;
  var high := n + 1;
  while low + 1 < high
    invariant low < high && low * low <= n < high * high
  {
    var middle := (low + high) / 2;
    if middle * middle <= n { low := middle; } else { high := middle; }
  }
}
