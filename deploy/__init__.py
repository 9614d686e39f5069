"""What runs unslang in production, and the demo. None of it is in the wheel."""
