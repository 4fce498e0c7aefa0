package decode

// Op names a behaviour. Instructions share one if they differ only in their width, their register file, or in
// taking an immediate for rs2.
type Op uint8

// The behaviours, named after their plainest instruction. The hart finds an Op by the range that it lies in, so
// kin stay together, with the commonest first.
const (
	ADD Op = iota
	XOR
	AND
	OR
	SLL
	SRL
	SRA
	SUB
	ADDW
	SLLW
	SRLW
	SRAW
	SUBW
	MUL
	SLTU
	SLT
	ROR
	ANDN
	ORN
	XNOR
	ROL
	RORW
	MULW
	MULHU
	ADDUW
	SH1ADD
	SH2ADD
	SH3ADD
	SH1ADDUW
	SH2ADDUW
	SH3ADDUW
	SLLUW

	LD
	LW
	LBU
	LWU
	LHU
	LH
	LB
	FLW
	SD
	SW
	SB
	SH

	BNE
	BEQ
	BLT
	BGE
	BLTU
	BGEU
	JAL
	JALR

	AUIPC
	FENCE
	DIV
	DIVU
	REM
	REMU

	MULH
	MULHSU
	ROLW
	MAX
	MAXU
	MIN
	MINU
	CLZ
	CLZW
	CTZ
	CTZW
	CPOP
	CPOPW
	SEXTB
	SEXTH
	ORCB
	REV8
	BCLR
	BEXT
	BINV
	BSET
	CZEROEQZ
	CZERONEZ
	PACK
	PACKH
	PACKW
	BREV8
	XPERM4
	XPERM8

	CLMUL
	CLMULH
	CLMULR
	AES64DS
	AES64DSM
	AES64ES
	AES64ESM
	AES64IM
	AES64KS1I
	AES64KS2
	SHA256SIG0
	SHA256SIG1
	SHA256SUM0
	SHA256SUM1
	SHA512SIG0
	SHA512SIG1
	SHA512SUM0
	SHA512SUM1

	LR
	SC
	AMOSWAP
	AMOADD
	AMOXOR
	AMOAND
	AMOOR
	AMOMIN
	AMOMAX
	AMOMINU
	AMOMAXU

	FMADD
	FMSUB
	FNMSUB
	FNMADD
	FADD
	FSUB
	FMUL
	FDIV
	FSQRT
	FSGNJ
	FSGNJN
	FSGNJX
	FMIN
	FMAX
	FEQ
	FLT
	FLE
	FCLASS
	FCVTW  // to a signed word
	FCVTWU // to an unsigned word
	FCVTL
	FCVTLU
	FCVTFW // from a signed word
	FCVTFWU
	FCVTFL
	FCVTFLU
	FCVTFF // from the other format
	FMVWX

	CSRRW
	CSRRS
	CSRRC
	ECALL
	EBREAK
	FENCEI
	RegionBegin
	RegionEnd
	M5Op

	Illegal

	Ops // the number of them
)
