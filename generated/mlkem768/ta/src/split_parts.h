/* Memory for the locals that outlive a part or a call. All zeros is empty. */
#ifndef SPLIT_PARTS_H
#define SPLIT_PARTS_H

/* The pointer, if what it points to has the size that was analysed. */
#ifndef SPLIT_SIZED
#define SPLIT_SIZED(pointer, size) \
	((void)sizeof(char[sizeof(*(pointer)) == (size) ? 1 : -1]), (pointer))
#endif

/* Work that depends only on one key. */
struct split_cache_key {
	_Alignas(16) unsigned char a[4608];
	_Alignas(16) unsigned char s[1536];
	_Alignas(16) unsigned char t[1536];
	unsigned char a_ready;
	unsigned char s_ready;
	unsigned char t_ready;
};

/* Work that depends only on one peer. */
struct split_cache_peer {
	_Alignas(16) unsigned char a[4608];
	_Alignas(16) unsigned char t[1536];
	unsigned char ek_hash[32];
	unsigned char ek_hash_ready;
	unsigned char a_ready;
	unsigned char t_ready;
};

#endif
