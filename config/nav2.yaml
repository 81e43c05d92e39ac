# Nav2 (Jazzy or Kilted) for the simulated robots. On a real one, keep your own, and copy the three
# marked lines of the global costmap. Topics that start with / are remapped into the namespace.
/**:
  ros__parameters:
    use_sim_time: true
    enable_stamped_cmd_vel: false

/**/bt_navigator:
  ros__parameters:
    odom_topic: odom
    navigators: [navigate_to_pose]
    navigate_to_pose: {plugin: "nav2_bt_navigator::NavigateToPoseNavigator"}
    # Milliseconds. A simulator shares the computer, so Nav2's servers answer late.
    bt_loop_duration: 50
    default_server_timeout: 1000
    wait_for_service_timeout: 10000

/**/planner_server:
  ros__parameters:
    expected_planner_frequency: 1.0
    planner_plugins: [GridBased]
    GridBased: {plugin: "nav2_navfn_planner::NavfnPlanner", tolerance: 0.5, allow_unknown: false}

/**/controller_server:
  ros__parameters:
    controller_frequency: 20.0
    failure_tolerance: 1.0
    progress_checker_plugins: [progress]
    progress:
      plugin: "nav2_controller::SimpleProgressChecker"
      required_movement_radius: 0.2
      movement_time_allowance: 12.0
    goal_checker_plugins: [arrival]
    arrival:
      plugin: "nav2_controller::SimpleGoalChecker"
      xy_goal_tolerance: 0.15
      yaw_goal_tolerance: 0.3
    controller_plugins: [FollowPath]
    FollowPath:
      plugin: "nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController"
      desired_linear_vel: 0.3
      lookahead_dist: 0.35
      rotate_to_heading_angular_vel: 0.8
      rotate_to_heading_min_angle: 0.5
      max_angular_accel: 8.0
      regulated_linear_scaling_min_speed: 0.15
      min_approach_linear_velocity: 0.1
      approach_velocity_scaling_dist: 0.3
      max_allowed_time_to_collision_up_to_carrot: 0.5
      transform_tolerance: 0.5

/**/behavior_server:
  ros__parameters:
    cycle_frequency: 20.0
    transform_tolerance: 0.5
    behavior_plugins: [spin, backup, wait]
    spin: {plugin: "nav2_behaviors::Spin"}
    backup: {plugin: "nav2_behaviors::BackUp"}
    wait: {plugin: "nav2_behaviors::Wait"}
    max_rotational_vel: 0.8
    min_rotational_vel: 0.4

/**/global_costmap/global_costmap:
  ros__parameters:
    always_send_full_costmap: true  # Needed.
    track_unknown_space: true  # Needed.
    publish_frequency: 2.0  # At least 0.5.
    update_frequency: 2.0
    transform_tolerance: 0.5
    robot_radius: 0.2
    plugins: [walls, obstacles, inflation]
    walls: {plugin: "nav2_costmap_2d::StaticLayer", map_topic: /map}
    obstacles:
      plugin: "nav2_costmap_2d::ObstacleLayer"
      observation_sources: points
      points:
        topic: /points
        data_type: PointCloud2
        clearing: true
        min_obstacle_height: 0.06
        max_obstacle_height: 1.0
        obstacle_max_range: 5.0
        raytrace_max_range: 5.0
    inflation: {plugin: "nav2_costmap_2d::InflationLayer", inflation_radius: 0.6, cost_scaling_factor: 4.0}

/**/local_costmap/local_costmap:
  ros__parameters:
    global_frame: odom
    rolling_window: true
    width: 3
    height: 3
    resolution: 0.05
    update_frequency: 5.0
    publish_frequency: 2.0
    always_send_full_costmap: true
    transform_tolerance: 0.5
    robot_radius: 0.17
    plugins: [obstacles, inflation]
    obstacles:
      plugin: "nav2_costmap_2d::ObstacleLayer"
      observation_sources: points
      points:
        topic: /points
        data_type: PointCloud2
        clearing: true
        min_obstacle_height: 0.06
        max_obstacle_height: 1.0
    inflation: {plugin: "nav2_costmap_2d::InflationLayer", inflation_radius: 0.45, cost_scaling_factor: 4.0}
