# Constant time. See docs/reference/constant-time.md.

CT_SETS := 512 768 1024
CT_MATRIX = $(PARTITIONER) ct ct-tests/mlkem.split --quick
CT_SHIPPED := $(CT_SETS:%=ct-shipped-%)
CT_FULL := $(foreach set,$(CT_SETS),ct-full-neon-$(set) ct-full-portable-$(set))

.PHONY: ct ct-quick ct-full ct-study ct-setup ct-cells ct-controls ct-dudect $(CT_SHIPPED) $(CT_FULL)

ct: ct-setup ## check constant time: the shipped TAs, the riskiest builds, controls and dudect
	@$(MAKE) --no-print-directory -j$(JOBS) -Otarget $(CT_SHIPPED) ct-cells ct-controls
	@$(MAKE) --no-print-directory ct-dudect

ct-quick: ct-setup ## the same for ML-KEM-768 alone, without dudect
	@$(MAKE) --no-print-directory -j$(JOBS) -Otarget ct-shipped-768 ct-cells ct-controls

ct-full: ct-setup ## check ML-KEM under every compiler, level and target
	@$(MAKE) --no-print-directory -j$(JOBS) -Otarget --keep-going $(CT_FULL)

ct-study: ct-setup ## compare three decoders against KyberSlash: a table and a plot
	$(PYTHON) ct-tests/study.py

ct-setup: setup packages-ct
	@$(PARTITIONER) doctor --prepare board --quiet

$(CT_SHIPPED): ct-shipped-%:
	$(PARTITIONER) ct spec/mlkem$*.split

# The builds in which KyberSlash and Clangover appeared.
ct-cells:
	$(CT_MATRIX) --backend neon --target aarch64 --level Os
	$(CT_MATRIX) --backend portable --level Os
	$(CT_MATRIX) --backend portable --target x86-64,cortex-m4 --compiler clang --level O2,Oz

ct-controls:
	PYTHONPATH=ct-tests $(PYTHON) -m pytest -q ct-tests tests/ct/test_functions.py

# Times are noisy, so this informs and never fails on them.
ct-dudect:
	$(PYTHON) ct-tests/timing.py

$(CT_SETS:%=ct-full-neon-%): ct-full-neon-%:
	$(CT_MATRIX) -D MLKEM_SET=$* --backend neon --target aarch64

$(CT_SETS:%=ct-full-portable-%): ct-full-portable-%:
	$(CT_MATRIX) -D MLKEM_SET=$* --backend portable --matrix
