.PHONY: proofs proofs-formosa

proofs: proofs-formosa

# It needs only Python's standard library, and never installs Jasmin or EasyCrypt.
proofs-formosa: | packages-base ## check the Jasmin kernels and EasyCrypt proofs, or their stamp
	$(SYSTEM_PYTHON) -m scripts.formosa

# The tests run the Cortex-M4 assembly.
test: packages-ct
