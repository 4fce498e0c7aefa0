// The bus of carries feeds its own later bits, which is no loop.
(* keep_hierarchy *)
module ripple #(parameter WIDTH = 8) (input [WIDTH-1:0] a, b, output [WIDTH-1:0] sum);
  wire [WIDTH:0] carry;
  assign carry = {a & b | (a ^ b) & carry[WIDTH-1:0], 1'b0};
  assign sum = a ^ b ^ carry[WIDTH-1:0];
endmodule
