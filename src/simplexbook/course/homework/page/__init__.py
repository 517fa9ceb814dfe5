"""The page on which a student answers a homework. It holds no answer."""
