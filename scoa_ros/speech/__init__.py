"""The robot's voice and hearing. No sound is stored, and none leaves the computer."""
