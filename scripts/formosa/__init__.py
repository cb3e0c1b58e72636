"""Checks the Jasmin kernels and the EasyCrypt proofs. See docs/formosa.md."""
