	.section .rodata
	.balign 4
	.globl divisor
divisor:
	.long 3
	.section .note.GNU-stack, "", %progbits
