// The key-expansion unit as a circuit, for 128-bit keys. Only the standard schedule is AES. An S-box stage and
// each word's XOR take a cycle. funct3 picks the command, as for the unit in Go, and funct7 is the doubleword.
//
//   0  aeskw  write rs1 to the key          2  aeskr  read the subkeys
//   1  aeskx  expand the key, and answer in the cycle that makes the last word
module aeskey #(
    parameter SCHEDULE = "standard"  // or "pipelined" or "forkjoin"
) (
    input         clk,
    input         reset,
    input         cmd_valid,
    output        cmd_ready,
    input  [ 9:0] cmd_payload_function_id,
    input  [63:0] cmd_payload_inputs_0,
    input  [63:0] cmd_payload_inputs_1,
    output        rsp_valid,
    input         rsp_ready,
    output [63:0] rsp_payload_outputs_0
);
  localparam AESKW = 0, AESKX = 1;
  localparam FORKED = SCHEDULE == "forkjoin", FEED = SCHEDULE == "standard" ? 3 : 0;

  wire [2:0] command = cmd_payload_function_id[2:0];
  wire [4:0] index = cmd_payload_function_id[7:3];

  reg busy;
  reg [127:0] key = 0;
  wire [2047:0] subkeys;
  wire accepted = cmd_valid && cmd_ready;
  wire start = accepted && command == AESKX;
  wire finishing;

  assign cmd_ready = !busy && rsp_ready;
  assign rsp_valid = finishing || accepted && !start;
  assign rsp_payload_outputs_0 = subkeys[{index, 6'd0}+:64];
  assign subkeys[127:0] = key;
  assign subkeys[2047:1408] = 0;

  always @(posedge clk) begin
    busy <= !reset && (start || busy && !finishing);
    if (accepted && command == AESKW && index == 0) key[63:0] <= cmd_payload_inputs_0;
    if (accepted && command == AESKW && index == 1) key[127:64] <= cmd_payload_inputs_0;
  end

  generate
    if (FORKED) begin : two_chains
      aeskey_chain #(5, FEED, FEED, 8'h01) early (clk, reset, busy, start, key, subkeys[767:128], finishing);
      aeskey_chain #(5, 2, FEED, 8'h20) late (clk, reset, busy, start, key, subkeys[1407:768], );
    end else begin : one_chain
      aeskey_chain #(10, FEED, FEED, 8'h01) only (clk, reset, busy, start, key, subkeys[1407:128], finishing);
    end
  endgenerate
endmodule

// Makes subkeys one from another, starting from the key, with one S-box stage and an XOR for each column.
module aeskey_chain #(
    parameter SUBKEYS = 10,
    parameter FIRST_FEED = 3,  // the word of the key that the S-box reads
    parameter FEED = 3,  // the word of each subkey that it reads
    parameter [7:0] FIRST_CONSTANT = 1
) (
    input                    clk,
    input                    reset,
    input                    busy,
    input                    start,
    input  [          127:0] key,
    output [128*SUBKEYS-1:0] subkeys,
    output                   finishing
);
  localparam PERIOD = FEED + 2;  // cycles from one subkey to the next
  localparam LAST = PERIOD * (SUBKEYS - 1) + 4;

  function [7:0] twice(input [7:0] x);
    twice = {x[6:0], 1'b0} ^ (x[7] ? 8'h1b : 8'h00);
  endfunction

  // FIPS 197, section 5.1.1. The powers of 3 are all of the field but 0, and 3^i is the inverse of 3^(255 - i).
  function [2047:0] sbox_table(input [7:0] constant);
    integer i;
    reg [2047:0] powers;
    reg [15:0] inverse;
    begin
      powers = 1;
      for (i = 1; i < 256; i = i + 1) powers[8*i+:8] = powers[8*(i-1)+:8] ^ twice(powers[8*(i-1)+:8]);
      sbox_table = constant;
      for (i = 0; i < 255; i = i + 1) begin
        inverse = {2{powers[8*(255-i)+:8]}};
        sbox_table[8*powers[8*i+:8]+:8] = inverse[7:0] ^ inverse[14:7] ^ inverse[13:6] ^ inverse[12:5] ^ inverse[11:4] ^ constant;
      end
    end
  endfunction

  localparam [2047:0] SBOX = sbox_table(8'h63);
  reg [7:0] sbox[0:255];
  integer entry;
  initial for (entry = 0; entry < 256; entry = entry + 1) sbox[entry] = SBOX[8*entry+:8];

  reg  [ 5:0] cycle;  // since the start
  reg  [ 4:0] turn;  // bit c + 1 lets column c work, and bit 0 the S-box
  reg  [ 7:0] constant;
  reg  [31:0] substituted;
  wire [31:0] column[0:4];  // the S-box stage, and then the newest word of each column
  wire [31:0] feed = busy ? column[FEED+1] : key[32*FIRST_FEED+:32];

  assign column[0] = substituted;
  assign finishing = busy && cycle == LAST;

  always @(posedge clk) begin
    cycle <= busy ? cycle + 6'd1 : 6'd1;
    turn <= busy ? {turn[3:0], turn[FEED+1]} : 5'b00010;
    if (reset || finishing) constant <= FIRST_CONSTANT;
    else if (start || busy && turn[0]) constant <= twice(constant);
    substituted <= {sbox[feed[7:0]], sbox[feed[31:24]], sbox[feed[23:16]], sbox[feed[15:8]] ^ constant};
  end

  genvar c, s;
  generate
    for (c = 0; c < 4; c = c + 1) begin : columns
      reg  [31:0] newest;
      wire [31:0] made = newest ^ column[c];
      always @(posedge clk)
        if (!busy) newest <= key[32*c+:32];
        else if (turn[c+1]) newest <= made;
      assign column[c+1] = newest;

      for (s = 0; s < SUBKEYS; s = s + 1) begin : subkey
        reg [31:0] word = 0;
        always @(posedge clk) if (busy && cycle == PERIOD * s + c + 1) word <= made;
        assign subkeys[128*s+32*c+:32] = word;
      end
    end
  endgenerate
endmodule
