"""Past snapshots, judged under new policies and under old ones."""
