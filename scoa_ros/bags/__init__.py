"""Reading and replaying rosbags, with no ROS."""
