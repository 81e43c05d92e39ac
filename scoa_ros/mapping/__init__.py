"""Routes and waypoints from a costmap, and the memory of one search."""
