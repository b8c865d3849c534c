"""What the operator can see and do, from a process of their own beside the nodes."""
