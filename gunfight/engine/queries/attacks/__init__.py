"""What an attack would do: from a command to its plan, with one shared rule to a module."""
