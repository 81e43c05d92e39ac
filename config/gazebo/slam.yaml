# For slam_toolbox: where the robot of robot.sdf differs from its defaults.
/**:
  ros__parameters:
    mode: mapping
    base_frame: base_link
    scan_topic: scan
    max_laser_range: 12.0
    map_update_interval: 1.0
    minimum_travel_distance: 0.2
    minimum_travel_heading: 0.3
    transform_timeout: 0.5
