`define WORD 32
