package engine

// Cause is what a cycle is charged to.
type Cause uint8

// The causes. docs/architecture.md defines each.
const (
	Base Cause = iota
	Dependency
	Multiply
	Divide
	Float
	Load
	DataMiss
	Store
	Fetch
	FetchMiss
	Mispredict
	Serialize
	UnitCompute
	UnitTransfer
	ContextSwitch
	Idle
	FastForward

	Causes = iota
)

var causeNames = [Causes]string{
	"base", "dependency", "multiply", "divide", "float", "load", "dcache_miss", "store", "fetch", "icache_miss",
	"branch_mispredict", "serialize", "unit_compute", "unit_transfer", "context_switch", "idle", "fast_forward",
}

func (c Cause) String() string { return causeNames[c] }
