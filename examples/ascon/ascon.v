// The Ascon permutation of NIST SP 800-232, on a state held in the unit. ascon.c is the same unit in C.
// permute runs UNROLL rounds at each clock edge. The other instructions answer in their own cycle.
module ascon #(parameter UNROLL = 1) (
    input         clk,
    input         reset,
    input         cmd_valid,
    output        cmd_ready,
    input  [9:0]  cmd_payload_function_id,
    input  [63:0] cmd_payload_inputs_0,
    input  [63:0] cmd_payload_inputs_1,
    output        rsp_valid,
    input         rsp_ready,
    output [63:0] rsp_payload_outputs_0
);
  localparam CLEAR = 0, ABSORB = 1, SQUEEZE = 2, PERMUTE = 3;
  wire [1:0] operation = cmd_payload_function_id[1:0];
  wire [3:0] imm = cmd_payload_function_id[6:3];

  reg [319:0] state; // word 0 is lowest
  reg [4:0]   next;  // the round that is due
  reg         busy;

  wire [4:0]   first = busy ? next : {1'b0, imm};
  wire [319:0] stage[0:UNROLL];
  assign stage[0] = state;
  genvar i;
  generate
    for (i = 0; i < UNROLL; i = i + 1) begin : rounds
      wire [4:0]   number = first + i;
      wire [319:0] after;
      ascon_round logic_(.from(stage[i]), .number(number[3:0]), .to(after));
      assign stage[i+1] = number < 12 ? after : stage[i];
    end
  endgenerate

  wire [63:0] given = imm[3] ? cmd_payload_inputs_0 << 32 : cmd_payload_inputs_0;
  reg  [63:0]  word;
  reg  [319:0] absorbed;
  integer w;
  always @* begin
    word = 0;
    absorbed = state;
    for (w = 0; w < 5; w = w + 1)
      if (imm[2:0] == w) begin
        word = state[64*w+:64];
        absorbed[64*w+:64] = state[64*w+:64] ^ given;
      end
  end

  wire done = busy && next >= 12;
  assign cmd_ready = !busy;
  assign rsp_valid = busy ? done : cmd_valid && operation != PERMUTE;
  assign rsp_payload_outputs_0 = imm[3] ? word >> 32 : word;

  always @(posedge clk)
    if (reset) {state, next, busy} <= 0;
    else if (done) busy <= !rsp_ready;
    else if (busy || cmd_valid && operation == PERMUTE) {state, next, busy} <= {stage[UNROLL], first + UNROLL[4:0], 1'b1};
    else if (cmd_valid && operation == ABSORB) state <= absorbed;
    else if (cmd_valid && operation == CLEAR) state <= 0;
endmodule

module ascon_round (
    input  [319:0] from,
    input  [3:0]   number,
    output [319:0] to
);
  wire [63:0] s0, s1, s2, s3, s4;
  assign {s4, s3, s2, s1, s0} = from;

  wire [63:0] x0 = s0 ^ s4, x1 = s1, x2 = s2 ^ {56'b0, ~number, number} ^ s1, x3 = s3, x4 = s4 ^ s3;
  wire [63:0] y0 = x0 ^ (~x1 & x2), y1 = x1 ^ (~x2 & x3), y2 = x2 ^ (~x3 & x4), y3 = x3 ^ (~x4 & x0), y4 = x4 ^ (~x0 & x1);

  function [63:0] diffuse(input [63:0] x, input integer a, input integer b);
    diffuse = x ^ (x >> a | x << 64 - a) ^ (x >> b | x << 64 - b);
  endfunction

  assign to = {diffuse(y4, 7, 41), diffuse(y3 ^ y2, 10, 17), diffuse(~y2, 1, 6), diffuse(y1 ^ y0, 61, 39), diffuse(y0 ^ y4, 19, 28)};
endmodule
