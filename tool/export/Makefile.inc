# The formats of `mcount export`.
