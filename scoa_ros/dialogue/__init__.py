"""Questions, replies, and whoever gives them."""
