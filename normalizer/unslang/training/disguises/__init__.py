"""Learns the weights of `engine.disguises`, by telling disguises from the odd words of real text."""
