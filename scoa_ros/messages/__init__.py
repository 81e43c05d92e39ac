"""ROS messages as arrays. They are read by field name, so nodes and bags share this code."""
