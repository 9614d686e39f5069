"""Learns from text, without labels, which words suit which contexts."""
