"""Runs generated code natively, under sanitizers. It is no evidence of what OP-TEE does."""
