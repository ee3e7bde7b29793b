"""What runs inside sandboxes. One package, so that its names never collide with an app's modules."""
