"""ROS messages as arrays. Works on any object with the right fields, so it needs no rclpy."""
