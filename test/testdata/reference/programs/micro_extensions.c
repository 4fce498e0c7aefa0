// Each program here isolates a timing rule of floating point, atomics, fences, CSRs or bit manipulation.
#include "rt.h"

// LOOP runs 4 copies of body, 100 times. a1 points at data; fa0 to fa5 start as doubles, and ft0 to ft5 as singles.
#define LOOP(body) ({ \
    register u64 a0 asm("a0") = 3, a1 asm("a1") = (u64)data; u64 n = 100; \
    asm volatile("li a2,5\nli a3,7\nli a4,11\nli a5,13\n" \
                 ".irp r,0,1,2,3,4,5\naddi t1,a2,\\r\nfcvt.d.l fa\\r,t1\nfcvt.s.l ft\\r,t1\n.endr\n" \
                 ".balign 64\n9:\n.rept 4\n" body "\n.endr\naddi %2,%2,-1\nbnez %2,9b\n" \
                 "fmv.x.d a2,fa0\nfmv.x.w a3,ft0\nxor a0,a0,a2\nadd a0,a0,a3" \
                 : "+r"(a0), "+r"(a1), "+r"(n) :: "a2", "a3", "a4", "a5", "t1", "t2", "memory", \
                   "fa0", "fa1", "fa2", "fa3", "fa4", "fa5", "ft0", "ft1", "ft2", "ft3", "ft4", "ft5"); a0; })

static u64 data[1 << 13] __attribute__((aligned(4096)));

KERNEL(double_chain) { return LOOP("fadd.d fa2,fa0,fa1\nfmul.d fa3,fa2,fa1\nfmsub.d fa4,fa2,fa1,fa3\nfsub.d fa0,fa2,fa4"); }
KERNEL(single_chain) { return LOOP("fadd.s ft2,ft0,ft1\nfmul.s ft3,ft2,ft1\nfmsub.s ft4,ft2,ft1,ft3\nfsub.s ft0,ft2,ft4"); }
KERNEL(double_independent) { return LOOP("fadd.d fa0,fa0,fa1\nfmul.d fa2,fa1,fa1\nfmadd.d fa3,fa1,fa1,fa3\nfsub.d fa4,fa4,fa1\nfadd.d fa5,fa1,fa1"); }
KERNEL(single_independent) { return LOOP("fadd.s ft0,ft0,ft1\nfmul.s ft2,ft1,ft1\nfmadd.s ft3,ft1,ft1,ft3\nfsub.s ft4,ft4,ft1\nfadd.s ft5,ft1,ft1"); }
KERNEL(double_divide) { return LOOP("fdiv.d fa2,fa0,fa1\nfdiv.d fa0,fa3,fa2"); }
KERNEL(single_divide) { return LOOP("fdiv.s ft2,ft0,ft1\nfdiv.s ft0,ft3,ft2"); }
KERNEL(double_root) { return LOOP("fsqrt.d fa2,fa0\nfadd.d fa0,fa2,fa1"); }
KERNEL(single_root) { return LOOP("fsqrt.s ft2,ft0\nfadd.s ft0,ft2,ft1"); }
KERNEL(divide_independent) { return LOOP("fdiv.d fa0,fa2,fa1\nfsqrt.d fa3,fa1\nfdiv.s ft0,ft2,ft1\nfsqrt.s ft3,ft1"); }
KERNEL(divide_overlapped) { return LOOP("fdiv.d fa0,fa2,fa1\nfadd.d fa3,fa3,fa1\nfdiv.s ft0,ft2,ft1\nfmul.s ft3,ft1,ft1\nadd a0,a0,a2\nfeq.d a3,fa3,fa1"); }
KERNEL(float_compare) { return LOOP("fmin.d fa2,fa0,fa1\nfsgnjx.d fa0,fa2,fa3\nflt.d a2,fa0,fa1\nfmax.s ft2,ft0,ft1\nfclass.s a3,ft2\nadd a0,a3,a2"); }
KERNEL(float_move) { return LOOP("fmv.d.x fa2,a0\nfmv.x.d a2,fa2\nfmv.w.x ft2,a2\nfmv.x.w a0,ft2"); }
KERNEL(float_convert) { return LOOP("fcvt.d.l fa2,a0\nfcvt.s.d ft2,fa2\nfcvt.w.s a2,ft2\nfcvt.s.wu ft3,a2\nfcvt.d.s fa3,ft3\nfcvt.lu.d a0,fa3"); }
KERNEL(float_contention) { return LOOP("fadd.d fa0,fa0,fa1\nfadd.s ft0,ft0,ft1\nfsgnj.d fa2,fa1,fa1\nfcvt.l.d a2,fa1\nfle.s a3,ft1,ft2\nfmul.d fa3,fa1,fa1\nfcvt.s.w ft3,a4"); }
KERNEL(float_memory) { return LOOP("fld fa2,0(a1)\nfadd.d fa0,fa2,fa1\nfsd fa0,8(a1)\nflw ft2,16(a1)\nfadd.s ft0,ft2,ft1\nfsw ft0,20(a1)\naddi a1,a1,8"); }

KERNEL(atomic_add) { return LOOP("amoadd.d a3,a2,(a1)\nadd a0,a0,a3"); }
KERNEL(atomic_mixed) { return LOOP("sd a0,8(a1)\namoswap.w.aq a3,a0,(a1)\nld a4,64(a1)\namomaxu.d.rl a5,a4,(a1)\nld a2,8(a1)\nadd a0,a2,a3"); }
KERNEL(atomic_reserved) { return LOOP("1: lr.d a3,(a1)\naddi a0,a3,1\nsc.d a4,a0,(a1)\nbnez a4,1b"); }
KERNEL(spin_lock) { return LOOP("1: amoswap.w.aq a3,a2,(a1)\nbnez a3,1b\nld a4,32(a1)\nadd a0,a4,a2\nsd a0,32(a1)\nfence rw,w\nsw zero,0(a1)"); }
KERNEL(fence_alone) { return LOOP("fence\naddi a0,a0,1"); }
KERNEL(fence_stores) { return LOOP("sd a0,0(a1)\nsw a0,72(a1)\nfence\naddi a0,a0,1"); }
KERNEL(fence_loads) { return LOOP("sd a0,0(a1)\nfence\nld a2,64(a1)\naddi a1,a1,16\nadd a0,a0,a2"); }
KERNEL(fence_code) { return LOOP("addi a0,a0,1\n.ifndef once\n.set once,1\nfence.i\n.endif\nxori a2,a0,77\nadd a3,a3,a2"); }
KERNEL(csr_read) { return LOOP("frflags a2\nadd a0,a0,a2\nfdiv.s ft0,ft2,ft1\nfrrm a3\nld a4,0(a1)\nfrcsr a5"); }
KERNEL(csr_write) { return LOOP("fsrmi a2,1\nfadd.d fa0,fa0,fa1\nfsrm a2\nfsflags a3,zero\ncsrsi fflags,1\nadd a0,a0,a3"); }
KERNEL(counter_read) { return LOOP("rdinstret a2\nld a3,0(a1)\nsd a0,8(a1)\nrdinstret a4\nsub a5,a4,a2\nadd a0,a0,a5"); }

KERNEL(bit_chain) { return LOOP("sh2add a2,a0,a3\nrori a4,a2,7\nandn a5,a4,a3\ncpop t1,a5\nbset t2,a4,t1\nrev8 a2,t2\nmaxu a4,a2,a3\npack a0,a4,t1"); }
KERNEL(carryless) { return LOOP("clmul a2,a0,a3\nclmulh a4,a2,a5\nxor t1,a4,a2\nclmulr t2,t1,a3\naddi a0,t1,1"); }

// Zeros, infinities, NaNs, negative and subnormal numbers among ordinary ones.
static double operands[64];
SETUP(divide_special) {
    static const double special[] = {0, -0.0, __builtin_inf(), __builtin_nan(""), -2, 0x1p-1060, 0x1p-140, 1};
    for (int i = 0; i < 64; i++) operands[i] = next() & 64 ? special[next() >> 20 & 7] : (double)(next() >> 40);
}
KERNEL(divide_special) {
    u64 classes = 0, class;
    for (int i = 0; i < 300; i++) {
        double a = operands[i % 64], b = operands[i / 5];
        asm("fdiv.d ft0,%1,%2\nfclass.d %0,ft0" : "=r"(class) : "f"(a), "f"(b) : "ft0");
        classes += class;
        asm("fsqrt.s ft0,%1\nfclass.s %0,ft0" : "=r"(class) : "f"((float)a) : "ft0");
        classes += class;
    }
    return classes;
}
