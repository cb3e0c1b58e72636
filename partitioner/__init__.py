"""Splits annotated C into an OP-TEE Trusted Application and a host library."""
