/* As many of OP-TEE's system calls as the glue of a TA makes. */
#include <tee_internal_api.h>

TEE_Result _utee_storage_obj_open(unsigned long storage, const void *id,
				  size_t id_size, unsigned long flags,
				  uint32_t *file);
TEE_Result _utee_storage_obj_create(unsigned long storage, const void *id,
				    size_t id_size, unsigned long flags,
				    unsigned long attributes, const void *data,
				    size_t size, uint32_t *file);
TEE_Result _utee_storage_obj_read(unsigned long file, void *data, size_t size,
				  uint64_t *count);
TEE_Result _utee_storage_obj_write(unsigned long file, const void *data,
				   size_t size);
TEE_Result _utee_storage_obj_seek(unsigned long file, int32_t offset,
				  unsigned long whence);
TEE_Result _utee_storage_obj_del(unsigned long file);
TEE_Result _utee_cryp_obj_close(unsigned long file);
TEE_Result _utee_storage_alloc_enum(uint32_t *files);
TEE_Result _utee_storage_start_enum(unsigned long files, unsigned long storage);
TEE_Result _utee_storage_next_enum(unsigned long files, void *info, void *id,
				   uint64_t *id_size);
TEE_Result _utee_storage_free_enum(unsigned long files);
