"""GitHub Actions: workflows, the workflows that they call, and composite actions."""
