"""Computer players. Each is handed its side's view and nothing else."""
