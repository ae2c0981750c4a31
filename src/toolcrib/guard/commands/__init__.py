"""Running programs: rules, approvals, the process itself, and jobs."""
