BINARY = 3f8a61c4-9d27-4b50-a6e3-0c5b7e19d842
include $(TA_DEV_KIT_DIR)/mk/ta_dev_kit.mk
