"""A second opinion: several models answer, and a referee compares them."""
