"""What the guide is measured with and against: the follower, and the paper's methods."""
