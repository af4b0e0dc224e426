"""The seven stages, and the runner that chains them."""
