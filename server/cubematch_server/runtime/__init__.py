"""What every feature stands on: the clock, leases, the scheduler and the bus."""
