let replicate n x = []
