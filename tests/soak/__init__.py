"""Long random runs, to shake out faults. The tests keep a short one of each."""
