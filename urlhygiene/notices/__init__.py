"""What a build says of moves, losses, collisions, scheduled posts and versions."""
