"""Marshalling and handles around the two halves of a service, naming no TEE."""
