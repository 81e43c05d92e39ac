"""Training the policy in generated houses."""
