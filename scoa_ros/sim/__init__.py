"""Generated houses, with a robot and a person in them. All ground truth lives here."""
