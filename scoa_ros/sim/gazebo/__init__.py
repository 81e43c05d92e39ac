"""Gazebo: its worlds, its installation, and a robot in it that needs no Nav2."""
