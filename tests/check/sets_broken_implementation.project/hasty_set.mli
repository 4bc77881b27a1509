include Sets.S with type elt = int
