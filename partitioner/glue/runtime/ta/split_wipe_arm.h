/* The end of split_wipe_stack() on 32-bit Arm. */
#if defined(__ARM_NEON)
/* Callees have restored q4 to q7. */
__asm__ volatile(".irp n,0,1,2,3,8,9,10,11,12,13,14,15\n"
		 "vmov.i64 q\\n, #0\n.endr");
#elif defined(__ARM_FP)
__asm__ volatile(".irp n,0,1,2,3,4,5,6,7\nvmov d\\n, %0, %0\n.endr" : : "r"(0));
#endif
