"""What every feature builds on: the scheduler, the bus, leases, the clock and budgets."""
