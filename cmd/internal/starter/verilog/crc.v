// CRC-32 behind CFU Playground's handshake. A word takes 32 / BITS clock edges.
module crc #(parameter BITS = 8) ( // 1, 2, 4, 8, 16 or 32
    input         clk,
    input         reset,
    input         cmd_valid,
    output        cmd_ready,
    input  [9:0]  cmd_payload_function_id, // funct7 << 3 | funct3
    input  [31:0] cmd_payload_inputs_0,    // rs1
    input  [31:0] cmd_payload_inputs_1,    // rs2
    output        rsp_valid,
    input         rsp_ready,
    output [31:0] rsp_payload_outputs_0    // rd
);
  reg [31:0] value;
  reg [5:0]  left; // bits of the word
  reg        busy;

  function [31:0] step(input [31:0] from);
    integer i;
    begin
      step = from;
      for (i = 0; i < BITS; i = i + 1) step = (step >> 1) ^ ({32{step[0]}} & 32'hedb88320);
    end
  endfunction

  wire update = cmd_payload_function_id[0]; // or else start, which answers at once
  wire [31:0] stepped = step(busy ? value : value ^ cmd_payload_inputs_0);

  assign cmd_ready = !busy;
  assign rsp_valid = busy ? left == 0 : cmd_valid && !update;
  assign rsp_payload_outputs_0 = value;

  always @(posedge clk)
    if (reset) {value, left, busy} <= 0;
    else if (busy && left != 0) {value, left} <= {stepped, left - BITS[5:0]};
    else if (busy) busy <= !rsp_ready;
    else if (cmd_valid && update) {value, left, busy} <= {stepped, 6'd32 - BITS[5:0], 1'b1};
    else if (cmd_valid) value <= cmd_payload_inputs_0;
endmodule
