"""Checks the Jasmin kernels and the EasyCrypt proofs. See docs/reference/formosa.md."""
