.PHONY: proofs proofs-quick proofs-frama-c proofs-full

# The others are there to be compared with, and are not sound.
SOUND_SPECS = $(filter-out %-passive.split %-published.split,$(wildcard spec/mlkem*.split))

proofs: proofs-frama-c ## run all the proofs

proofs-quick: proofs-frama-c ## only those of SERVICE and ML-KEM, with their controls

proofs-frama-c: setup packages-proofs ## check SERVICE, ML-KEM and the mutants with Frama-C
	$(PYTHON) proofs/frama-c/run.py $(SPEC)

proofs-full: setup packages-proofs proofs-formosa ## the same for every sound service and example
	$(PYTHON) proofs/frama-c/run.py --full $(SOUND_SPECS)

# The tests of `partitioner prove` are skipped without Frama-C.
test: packages-proofs
