// The Keccak-f[1600] unit as a circuit, with one state. funct3 picks the command, as for the unit in Go,
// and funct7 is the lane or the round.
//
//   0  shatr   run that round               3  shatrd  read that lane
//   1  shatw   write rs1 to that lane       6  shatp   run that round and all after it
//   2  shatx   XOR rs1 into that lane
module keccak #(
    parameter REGISTER = "none"  // or "theta" or "pi": the step after which a register cuts the round in two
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
  localparam SHATR = 0, SHATW = 1, SHATX = 2, SHATP = 6;
  localparam CUT = REGISTER != "none";

  wire [2:0] command = cmd_payload_function_id[2:0];
  wire [4:0] index = cmd_payload_function_id[7:3];

  reg busy, to_the_end;
  reg  [4:0] next_round;
  reg        second_half;
  wire       accepted = cmd_valid && cmd_ready;
  wire       running = busy || accepted && (command == SHATR || command == SHATP);
  wire [4:0] round = busy ? next_round : index;
  // A cut round ends a cycle after its command at the soonest, so its control comes straight from registers.
  wire       round_ends = CUT ? second_half : running;
  wire       finished = round_ends && (round == 23 || !(busy ? to_the_end : command == SHATP));

  assign cmd_ready = !busy && rsp_ready;
  assign rsp_valid = running ? finished : accepted;

  always @(posedge clk) begin
    busy <= !reset && running && !finished;
    second_half <= !reset && running && !second_half;
    next_round <= round + round_ends;
    if (!busy) to_the_end <= command == SHATP;
  end

  wire [1599:0] state, next;
  keccak_round #(REGISTER) logic_of_a_round (clk, state, CUT ? next_round : round, next);

  wire [63:0] lanes[0:31];
  assign rsp_payload_outputs_0 = lanes[index];

  genvar i;
  generate
    for (i = 0; i < 25; i = i + 1) begin : lane
      reg [63:0] value;
      wire chosen = accepted && index == i;
      always @(posedge clk)
        if (reset) value <= 0;
        else if (round_ends) value <= next[64*i+:64];
        else if (chosen && command == SHATW) value <= cmd_payload_inputs_0;
        else if (chosen && command == SHATX) value <= value ^ cmd_payload_inputs_0;
      assign state[64*i+:64] = value;
      assign lanes[i] = value;
    end
    for (i = 25; i < 32; i = i + 1) begin : no_lane
      assign lanes[i] = 0;
    end
  endgenerate
endmodule

// One round (FIPS 202, section 3.3), with lane (x, y) at bits 64(x + 5y) and up.
module keccak_round #(
    parameter REGISTER = "none"
) (
    input           clk,
    input  [1599:0] a,
    input  [   4:0] round,
    output [1599:0] result
);
  // Algorithm 2: the lanes lie on one walk from (1, 0), and each turns further than the one before.
  function integer rotation(input integer lane);
    integer t, at;
    begin
      rotation = 0;
      at = 1;
      for (t = 0; t < 24; t = t + 1) begin
        if (at == lane) rotation = (t + 1) * (t + 2) / 2 % 64;
        at = destination(at);
      end
    end
  endfunction

  function integer destination(input integer lane);
    destination = lane / 5 + 5 * ((2 * (lane % 5) + 3 * (lane / 5)) % 5);
  endfunction

  // Algorithm 5. Bit j of a round's seven goes to bit 2^j - 1 of its constant, and the others are zero.
  function [31:0] constant_bit_by_round(input integer j);
    integer t;
    reg [7:0] lfsr;
    begin
      constant_bit_by_round = 0;
      lfsr = 1;
      for (t = 0; t < 7 * 24; t = t + 1) begin
        if (t % 7 == j) constant_bit_by_round[t/7] = lfsr[0];
        lfsr = {lfsr[6:0], 1'b0} ^ (lfsr[7] ? 8'h71 : 8'h00);
      end
    end
  endfunction

  wire [63:0] parity[0:4], b[0:24], constant;

  genvar i;
  generate
    for (i = 0; i < 64; i = i + 1) begin : iota
      if ((i & (i + 1)) == 0) begin : stored
        localparam [31:0] BY_ROUND = constant_bit_by_round($clog2(i + 1));
        assign constant[i] = BY_ROUND[round];
      end else begin : zero
        assign constant[i] = 0;
      end
    end

    for (i = 0; i < 5; i = i + 1) begin : column
      assign parity[i] = a[64*i+:64] ^ a[64*(i+5)+:64] ^ a[64*(i+10)+:64] ^ a[64*(i+15)+:64] ^ a[64*(i+20)+:64];
    end

    for (i = 0; i < 25; i = i + 1) begin : lane
      localparam TURN = rotation(i), TO = destination(i), ROW = i - i % 5;
      reg [63:0] held;
      wire [63:0] right = parity[(i+1)%5];
      wire [63:0] theta = a[64*i+:64] ^ (parity[(i+4)%5] ^ {right[62:0], right[63]});
      wire [127:0] twice = {2{REGISTER == "theta" ? held : theta}};
      wire [63:0] rho = twice[64-TURN+:64];
      always @(posedge clk) held <= REGISTER == "theta" ? theta : rho;
      assign b[TO] = REGISTER == "pi" ? held : rho;
      assign result[64*i+:64] = b[i] ^ (~b[ROW+(i+1)%5] & b[ROW+(i+2)%5]) ^ (i == 0 ? constant : 64'd0);
    end
  endgenerate
endmodule
