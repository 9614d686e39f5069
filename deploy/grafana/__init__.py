"""The dashboard, its generator and its provisioning."""
