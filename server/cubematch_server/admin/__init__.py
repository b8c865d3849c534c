"""What the operator's commands read and change. They run in their own process, not in a node."""
