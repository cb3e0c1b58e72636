SECTIONS {
	.data : { ta_data_start = .; *(.data) ta_data_end = .; }
	.bss : { ta_bss_start = .; *(.bss) ta_bss_end = .; }
}
