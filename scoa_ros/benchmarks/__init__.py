"""CVDN and REVERIE: Matterport's graphs, their tasks, and walks through them."""
