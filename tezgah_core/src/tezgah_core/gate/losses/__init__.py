"""What a call would destroy beyond the reach of a checkpoint."""
