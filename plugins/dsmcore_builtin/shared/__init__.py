"""What several stages or queries use."""
