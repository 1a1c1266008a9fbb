"""What a fight is made of: the world, its components, and the commands and events that go in and out."""
