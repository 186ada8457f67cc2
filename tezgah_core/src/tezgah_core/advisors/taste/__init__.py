"""What the user corrects after the agent wrote code. Opt-in, and nothing of it goes back to a model."""
