"""Questions about a world. They change nothing, and work alike on the true world and on a side's view."""
