let[@opaque] is_odd (n : int) = n land 1 = 1

module Keep (X : sig val odd : {n : int | is_odd n} end) = struct let odd = X.odd end

module Two = struct let odd = 2 end
