"""Neural and linear models, and the code that trains them."""
