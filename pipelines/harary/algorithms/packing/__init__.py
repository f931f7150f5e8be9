"""Lower bounds from packings of cycles, and the certificates that prove them."""
