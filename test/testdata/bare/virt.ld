ENTRY(_start)
SECTIONS {
    . = 0x80000000;
    .text : { *(.init) *(.text*) }
    .data : { *(.rodata* .srodata* .data* .sdata* .sbss* .bss*) }
}
