# A TurtleBot 4: give this file as params_file. All else keeps the defaults of params.yaml.
/**:
  ros__parameters:
    # Compressed, so that the panorama node may also run on a laptop.
    image_topic: oakd/rgb/preview/image_raw/compressed
    # The Raspberry Pi's other two cores are for Nav2 and the drivers.
    threads: 2
    # The Create 3 reaches the other nodes through a republisher, which pauses now and then.
    stale_after: 3.0
    # Well above the charge at which the robot switches itself off.
    low_battery: 0.25
    # It has no microphone or loudspeaker: `scoa find` shows the questions and takes the replies.
    speak: false
    listen: false
    reply_timeout: 30.0
