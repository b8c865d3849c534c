"""Running on a machine: workers, the private and the in-process Redis, backups and logs."""
