.PHONY: test-targets

ARMV7_BACKENDS := neon portable jasmin
ON_THE_BOARD := tests/mlkem/test_ta_vectors.py tests/hostile/test_raw_calls.py \
	tests/client/test_on_board.py

# The client links the board's OpenSSL, which is for 64 bits.
test-targets: setup packages-test packages-armv7 ## test the other boards, and ML-KEM in 32-bit TAs
	@$(PARTITIONER) doctor --prepare armv7 --prepare release --prepare hardened --quiet
	$(PYTHON) -m pytest -n $(JOBS) -ra --all-boards --long tests/targets/test_boards.py \
		tests/targets/test_cpu.py
	for backend in $(ARMV7_BACKENDS); do \
		$(PYTHON) -m pytest -n $(JOBS) --dist loadfile -ra -k 'not 1024' $(ON_THE_BOARD) \
			--for-board "--ta-target armv7 --host-target aarch64 --backend $$backend" || exit; \
	done
