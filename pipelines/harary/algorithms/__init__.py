"""What several analyses share. Nothing here knows of a command, or of an analysis's tables."""
