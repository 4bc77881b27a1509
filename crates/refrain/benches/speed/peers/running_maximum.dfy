method PlaceOfMaximum(a: seq<int>) returns (best: int)
  requires |a| > 0
  ensures 0 <= best < |a|
  ensures forall k :: 0 <= k < |a| ==> a[k] <= a[best]
{
  best := 0;
  var i := 1;
  while i < |a|
    invariant 0 <= best < i <= |a|
    invariant forall k :: 0 <= k < i ==> a[k] <= a[best]
  {
    if a[i] > a[best] { best := i; }
    i := i + 1;
  }
}

method RunningMaximum(a: seq<int>) returns (b: array<int>)
  ensures b.Length == |a|
  ensures forall j, k :: 0 <= j <= k < |a| ==> a[j] <= b[k]
{
  b := new int[|a|];
  var i := 0;
  while i < |a|
    invariant i <= |a|
    invariant forall j, k :: 0 <= j <= k < i ==> a[j] <= b[k]
  {
    b[i] := if i > 0 && b[i - 1] > a[i] then b[i - 1] else a[i];
    i := i + 1;
  }
}
