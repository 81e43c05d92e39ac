# Every parameter of the nodes that run on a robot, at its default.
# A copy may leave out any that it does not change. Topics are relative to the namespace.
/**:
  ros__parameters:

    ## The robot
    # Odometry.
    odom_topic: "odom"
    # By default, the one that the odometry names.
    odom_frame: ""
    # By default, the one that the odometry names.
    base_frame: ""
    # Seconds of silence that stop the robot. 0.5 to 60.
    stale_after: 2.0

    ## Its cameras
    # Image or CompressedImage. A rig's: a,b,c.
    image_topic: "camera/image_raw"
    # By default, the one beside each image_topic.
    camera_info_topic: ""
    # Depth registered to each image, if there is any.
    depth_topic: ""
    # By default, the one that each image names.
    camera_frame: ""
    # Instead of a calibration: up to 170 across, or 360 for equirectangular. 0 to 360.
    fov_deg: 0.0

    ## Its lidar
    # LaserScan, for the range of sightings.
    scan_topic: "scan"

    ## Its map
    # Nav2's global costmap, published whole.
    costmap_topic: "global_costmap/costmap"
    # Of goals. By default, the one that the costmap names.
    map_frame: ""

    ## Files
    # Where the record and report of each search go.
    out: "~/.ros/scoa"

    ## Models
    # A folder of pretrained models, instead of downloading them.
    models: ""

    ## Panorama node
    # For the detector. 0 leaves Nav2 one core in four. 0 to 256.
    threads: 0
    # Of the detector. `float` uses CUDA if it is there. One of: int8, float.
    precision: "int8"

    ## Policy node
    # `paper` needs a checkpoint, and is slow. One of: robot, paper.
    policy: "robot"
    # Weights from `scoa train`, instead of the shipped ones.
    checkpoint: ""
    # Metres from the start that it may go. 1 to 200.
    radius: 25.0
    # Seconds that a search may take. 1 to 86400.
    time_limit: 900.0
    # The folder of house memories, within `out`; or `none`.
    memory: "houses"
    # Metres from the start within which a person hears. 0 to 1000.
    earshot: 6.0
    # BatteryState, if the robot has it.
    battery_topic: "battery_state"
    # The charge below which it returns. 0 to 1.
    low_battery: 0.15
    # In a row, that end a search. 1 to 1000000.
    max_failed_goals: 8

    ## Speech node
    # Whether to say questions and results aloud.
    speak: true
    # Whether to use the microphone during a search.
    listen: true
    # Whisper also serves if Vosk has no model. One of: vosk, whisper.
    recognizer: "vosk"
    # Whether "Robot, find my keys" starts a search.
    spoken_requests: false
    # Seconds to wait for a reply. 0.1 to 60.
    reply_timeout: 10.0

    ## Recorder node
    # Whether each search also leaves a rosbag in `out`.
    record: false
