// The split-adder SHA-256 engine as a circuit: a round in each cycle, and then the feed-forward.
// With BITS under 32 the digest is not SHA-256. funct3 picks the command, as for the unit in Go,
// and funct7 is the doubleword.
//
//   1  shaehw  write rs1 to the hash        3  shaebw  write rs1 to the block
//   2  shaehr  read the hash                5  shaec   compress the block, which uses it up
module splitadd #(
    parameter BITS = 32  // the width of each independent addition: 32, 16, 8, 4, 2 or 1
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
  localparam SHAEHW = 1, SHAEBW = 3, SHAEC = 5;

  // FIPS 180-4, section 4.2.2, with round 0's at the top.
  localparam [2047:0] K = {
    256'h428a2f98_71374491_b5c0fbcf_e9b5dba5_3956c25b_59f111f1_923f82a4_ab1c5ed5,
    256'hd807aa98_12835b01_243185be_550c7dc3_72be5d74_80deb1fe_9bdc06a7_c19bf174,
    256'he49b69c1_efbe4786_0fc19dc6_240ca1cc_2de92c6f_4a7484aa_5cb0a9dc_76f988da,
    256'h983e5152_a831c66d_b00327c8_bf597fc7_c6e00bf3_d5a79147_06ca6351_14292967,
    256'h27b70a85_2e1b2138_4d2c6dfc_53380d13_650a7354_766a0abb_81c2c92e_92722c85,
    256'ha2bfe8a1_a81a664b_c24b8b70_c76c51a3_d192e819_d6990624_f40e3585_106aa070,
    256'h19a4c116_1e376c08_2748774c_34b0bcb5_391c0cb3_4ed8aa4a_5b9cca4f_682e6ff3,
    256'h748f82ee_78a5636f_84c87814_8cc70208_90befffa_a4506ceb_bef9a3f7_c67178f2
  };

  function [31:0] rotr(input [31:0] x, input integer n);
    rotr = x >> n | x << 32 - n;
  endfunction

  function [31:0] big_endian(input [31:0] x);
    big_endian = {x[7:0], x[15:8], x[23:16], x[31:24]};
  endfunction

  wire [2:0] command = cmd_payload_function_id[2:0];
  wire [2:0] index = cmd_payload_function_id[5:3];

  reg [6:0] round;  // 64 is the feed-forward
  reg [31:0] k;  // fetched a cycle ahead, to keep the table off the adders' path
  wire accepted = cmd_valid && cmd_ready;
  wire finishing = round[6];
  wire running = round[5:0] != 0 || accepted && command == SHAEC;
  wire [6:0] next_round = reset || !running ? 7'd0 : round + 7'd1;

  assign cmd_ready = round == 0 && rsp_ready;
  assign rsp_valid = finishing || accepted && command != SHAEC;

  always @(posedge clk) begin
    round <= next_round;
    k <= K[{~next_round[5:0], 5'd0}+:32];
  end

  // Between blocks the working variables v equal the hash, so that a round can start at once.
  wire [31:0] hash[0:7], v[0:7], w[0:16];
  wire [31:0] a = v[0], b = v[1], c = v[2], d = v[3], e = v[4], f = v[5], g = v[6], h = v[7];
  wire [31:0] sum0 = rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22), sum1 = rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25);
  wire [31:0] choice = e & f ^ ~e & g, majority = a & b ^ a & c ^ b & c;
  wire [31:0] sigma0 = rotr(w[1], 7) ^ rotr(w[1], 18) ^ w[1] >> 3, sigma1 = rotr(w[14], 17) ^ rotr(w[14], 19) ^ w[14] >> 10;
  wire [31:0] w0 = w[0], w9 = w[9];
  wire [31:0] t1, new_a, new_e, new_w;
  assign w[16] = new_w;

  assign rsp_payload_outputs_0 = {hash[{index[1:0], 1'b1}], hash[{index[1:0], 1'b0}]};

  genvar i, at;
  generate
    // No carry leaves a group.
    for (at = 0; at < 32; at = at + BITS) begin : group
      assign t1[at+:BITS] = h[at+:BITS] + sum1[at+:BITS] + choice[at+:BITS] + k[at+:BITS] + w0[at+:BITS];
      assign new_a[at+:BITS] = t1[at+:BITS] + sum0[at+:BITS] + majority[at+:BITS];
      assign new_e[at+:BITS] = t1[at+:BITS] + d[at+:BITS];
      assign new_w[at+:BITS] = w0[at+:BITS] + sigma0[at+:BITS] + w9[at+:BITS] + sigma1[at+:BITS];
    end

    for (i = 0; i < 8; i = i + 1) begin : word
      reg [31:0] kept, working;
      wire [31:0] total;
      for (at = 0; at < 32; at = at + BITS) begin : group
        assign total[at+:BITS] = kept[at+:BITS] + working[at+:BITS];
      end
      always @(posedge clk)
        if (running) working <= i == 0 ? new_a : i == 4 ? new_e : v[(i+7)%8];
        else if (finishing) {kept, working} <= {2{total}};
        else if (accepted && command == SHAEHW && index == i / 2) {kept, working} <= {2{cmd_payload_inputs_0[32*(i%2)+:32]}};
      initial {kept, working} = 0;
      assign hash[i] = kept;
      assign v[i] = working;
    end

    for (i = 0; i < 16; i = i + 1) begin : schedule
      reg [31:0] value = 0;
      always @(posedge clk)
        if (running) value <= w[i+1];
        else if (accepted && command == SHAEBW && index == i / 2) value <= big_endian(cmd_payload_inputs_0[32*(i%2)+:32]);
      assign w[i] = value;
    end
  endgenerate
endmodule
