// A clocked unit that has something of every kind, and whose latency depends on its operands.
`include "parts/widths.vh"

module features #(
    parameter OFFSET = 1,
    parameter MODE = "plain"
) (
    input logic clk, reset, cmd_valid, rsp_ready,
    input logic [9:0] cmd_payload_function_id,
    input logic [`WORD-1:0] cmd_payload_inputs_0, cmd_payload_inputs_1,
    output logic cmd_ready, rsp_valid,
    output logic [`WORD-1:0] rsp_payload_outputs_0,
    output logic for_debugging
);
  typedef enum logic [1:0] {IDLE, COUNT, ANSWER, REST} step_t;
  typedef struct packed {
    logic [15:0] high;
    logic [15:0] low;
  } halves_t;

  step_t step;
  halves_t halves;
  logic [3:0] left;
  logic [2:0] command;
  logic [31:0] a, b, sum, edges = 7, loaded, toggled;
  logic [7:0] constants[0:7], looked_up;
  logic [99:0] wide[5:12];
  logic [15:0] around_zero[-2:1];
  logic clear = 0, set = 0;

  initial $readmemh("parts/constants.hex", constants);
  initial for (int i = 5; i <= 12; i++) wide[i] = i;

  assign halves = a;
  assign cmd_ready = step == IDLE, rsp_valid = step == ANSWER, for_debugging = ^a;
  ripple #(`WORD) adder (.a, .b, .sum);

  always_ff @(posedge clk, posedge reset)
    if (reset) step <= IDLE;
    else
      case (step)
        IDLE: if (cmd_valid) step <= COUNT;
        COUNT: if (left == 0) step <= ANSWER;
        ANSWER: if (rsp_ready) step <= b[4] ? REST : IDLE;
        default: step <= IDLE;
      endcase

  always_ff @(posedge clk) begin
    edges <= edges + 1;
    left <= step == IDLE ? cmd_payload_inputs_1[3:0] : left - 1;
    if (step == IDLE) {command, a, b} <= {cmd_payload_function_id[2:0], cmd_payload_inputs_0, cmd_payload_inputs_1};
    if (rsp_valid) begin
      wide[a[3:0]] <= {a, b, a, b[3:0]};
      if (b[0]) wide[b[4:1]][71:56] <= halves.high;  // the later port wins
      around_zero[$signed(a[1:0])] <= halves.low;
    end
    clear <= step == COUNT && left == 2;
    set <= step == COUNT && left == 0 && b[5];
  end

  always_ff @(posedge clk, posedge clear)
    if (clear) loaded <= a;
    else loaded <= loaded + 1;

  always_ff @(posedge clk, posedge reset, posedge set)
    if (reset) toggled <= 0;
    else if (set) toggled <= '1;
    else toggled <= toggled ^ a;

  always_comb
    case (a[3:0])
      0: looked_up = 8'h3a;  1: looked_up = 8'h11;  2: looked_up = 8'hf0;  3: looked_up = 8'h07;
      4: looked_up = 8'h92;  5: looked_up = 8'h45;  6: looked_up = 8'hcd;  7: looked_up = 8'h6e;
      8: looked_up = 8'h58;  9: looked_up = 8'hb1;  default: looked_up = 8'h24;
    endcase

  wire [99:0] row = wide[5+b[2:0]];
  wire [31:0] choices[0:7];
  assign choices[0] = sum, choices[1] = edges, choices[2] = {constants[a[2:0]], looked_up};
  assign choices[3] = row[99:68] ^ row[67:36], choices[4] = around_zero[$signed(b[1:0])], choices[5] = loaded, choices[6] = toggled;
  assign choices[7] = MODE == "plain" ? a : a + (OFFSET < 0) + (a === 32'bx);
  assign rsp_payload_outputs_0 = choices[command];
endmodule
