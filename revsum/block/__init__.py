"""The "Customers say" block: what shoppers may see of a product, and its HTML."""
